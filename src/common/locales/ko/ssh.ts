import type { Translation } from '../catalog.ts'

export const sshCatalog: Translation['ssh'] = {
  checks: {
    online: '{host}에 연결되어 있어요.',
    ready: '{host} 설정이 끝났어요. 보리를 시작하면 연결돼요.',
    offline: '{host}에 로그인은 되지만 보리로 이어지는 터널이 없어요.',
    notInstalled: '{host}에 보리 플러그인이 없어요.',
    reconnect: '`bori connect --ssh {host}` 명령을 실행해 주세요.',
  },
  commands: {
    option: 'SSH 호스트의 Claude Code에 적용해요',
    connected:
      '{host}에 연결했어요. 보리가 켜져 있는 동안 그곳의 Claude Code 세션이 보여요. 이미 열린 세션에서는 /reload-plugins를 입력해 주세요.',
    disconnected: '{host} 연결을 끊고 그곳의 보리 파일을 지웠어요.',
  },
  errors: {
    invalidHost:
      '“{host}”: SSH 호스트가 아니에요. 이름이나 user@이름을 쓰고, 포트와 옵션은 ~/.ssh/config에 적어 주세요.',
    missingSsh: 'PATH에 `ssh`가 없어요. {host}에 연결하려면 OpenSSH를 설치해 주세요.',
    loginPrompt:
      '{host}에서 비밀번호나 인증 코드를 요구하거나 키를 거부했어요. 보리는 대신 입력할 수 없어요. `ssh-copy-id {host}` 명령으로 키를 등록하고 `ssh-add`로 불러와 주세요.',
    unknownHostKey: '{host}의 호스트 키가 처음이거나 바뀌었어요. 터미널에서 `ssh {host}` 명령으로 확인해 주세요.',
    unreachable: '{host}에 연결할 수 없어요({cause}). `ssh {host}` 명령이 되는지 확인해 주세요.',
    connectionLost: '{host}에서 응답이 끊겼어요. 네트워크를 확인해 주세요.',
    forwardingDenied:
      '{host}에서 소켓 포워딩을 막고 있어요. sshd_config에서 AllowStreamLocalForwarding과 AllowTcpForwarding을 허용하고, 키에 제한이 없는지 확인해 주세요.',
    missingCurl: '{host}에 `curl`이 없어요. 그곳에 설치해 주세요.',
    missingClaude: '{host}에 Claude Code 폴더가 없어요. 그곳에서 `claude`를 한 번 실행해 주세요.',
    pluginInUse: '{host}에 이미 다른 bori-pet 플러그인이 있어요. 그곳에서 `bori disconnect`를 먼저 실행해 주세요.',
    unwritable: '{host}의 ~/.bori-ssh 또는 Claude Code skills 폴더를 바꿀 수 없어요. 쓰기 권한을 주세요.',
    unsupportedHome: '{host}의 “{cause}” 경로로는 소켓을 포워딩할 수 없어요. 홈 경로가 단순한 계정을 써 주세요.',
    notInstalled: '{host}에서 보리 플러그인이 지워졌어요. 다시 연결해 주세요.',
    replaced: '다른 보리가 {host}에 연결했어요. 되찾으려면 다시 연결해 주세요.',
    notRemoved:
      '이제 {host}에 연결하지 않지만 그곳의 파일은 지우지 못했어요. {cause} 그런 다음 `bori disconnect --ssh {host}` 명령을 실행해 주세요.',
  },
  settings: {
    title: 'SSH 호스트',
    hint: '다른 컴퓨터의 Claude Code를 보고 답해요. 내 ssh와 그 설정을 쓰며, 입력 없이 로그인할 수 있어야 해요.',
    connect: '연결',
    disconnect: '연결 끊기',
    retry: '다시 시도',
    online: '연결됨',
    connecting: '연결하는 중…',
    connected: '{host}에 연결했어요. 열려 있는 세션에서는 /reload-plugins를 입력해 주세요.',
    disconnected: '{host} 연결을 끊었어요.',
  },
}
