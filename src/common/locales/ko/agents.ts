import type { Translation } from '../catalog.ts'

export const agentsCatalog: Translation['agents'] = {
  checks: {
    version: '{name} {version} (테스트한 버전 {testedVersion})',
    noVersion: '{name} (테스트한 버전 {testedVersion})',
    noIntegration: '파일에서 세션을 읽어요.',
    notConnected: '연결되지 않아서 세션이 기다리는 것을 놓칠 수 있어요.',
    otherHome: '{home}의 보리에 연결되어 있어요.',
    outdated: '{path}에 넣은 내용이 다른 버전이나 다른 홈의 보리 것이에요.',
    connect: '`bori connect`를 실행해 주세요.',
    connectAfterward: '그다음 `bori connect`를 실행해 주세요.',
    unknownFormat: '최근 대화가 보리가 모르는 형식이라 세션 정보가 일부 빠지거나 안 보일 수 있어요.',
    unreadable: '대화를 읽을 수 없어서({cause}) 세션 정보가 일부 빠지거나 안 보일 수 있어요.',
    updateBori: '보리를 업데이트해 주세요.',
  },
  codex: {
    nextStep: 'Codex를 다음에 켜면 보리의 훅을 신뢰할지 물어요. 이 훅은 세션이 기다린다는 것만 알려요.',
    untrusted: '보리의 훅을 아직 신뢰하지 않아서, Codex 데몬 밖의 세션은 기다릴 때도 작업 중으로 보여요.',
    trust: '`codex`를 켜고 훅을 신뢰해 주세요.',
    daemonFailed: '데몬이 제대로 응답하지 않아서({cause}) 요청은 터미널에만 떠요.',
    restartDaemon: '`codex app-server daemon restart`를 실행하거나 보리를 업데이트해 주세요.',
  },
  copilot: {
    nextStep: '펫에서 Copilot CLI에 답하려면 `copilot --experimental`로 켜고 “bori-pet” 확장을 허용해 주세요.',
    notExperimental: '실험 모드에서만 확장을 불러오기 때문에 요청은 터미널에만 떠요.',
    enableExperimental: '`copilot --experimental`로 한 번 켜 주세요.',
  },
  gemini: {
    nextStep: 'Gemini CLI가 열려 있으면 다시 켜 주세요. 기다릴 때 보리가 알려 주고, 답은 터미널에서 해요.',
    disabled: '{path}에서 보리의 훅이 꺼져 있어서, 세션이 기다릴 때도 작업 중으로 보여요.',
    enable: '“hooksConfig”에서 훅을 켜 주세요.',
  },
  integration: {
    invalidFile: '{path} 파일을 쓸 수 없어서 그대로 두었어요: {cause}. 파일을 고친 뒤 다시 시도해 주세요.',
    notObject: '“{key}” 값이 객체가 아니에요',
    notList: '“{key}” 값이 목록이 아니에요',
    foreignFile: '{path} 파일은 보리가 만든 것이 아니라서 그대로 두었어요. 다른 곳으로 옮긴 뒤 다시 시도해 주세요.',
    unwritable: '{path} 파일을 바꿀 수 없어요({cause}). 쓰기 권한을 준 뒤 다시 시도해 주세요.',
  },
  opencode: {
    nextStep: 'opencode가 열려 있으면 보리의 플러그인을 불러오도록 다시 켜 주세요.',
    alwaysScope: 'opencode를 다시 켤 때까지',
  },
  program: {
    notFound: 'PATH에 `{program}` 명령이 없어요. {name} 프로그램을 설치하거나 그 폴더를 PATH에 추가해 주세요.',
  },
}
