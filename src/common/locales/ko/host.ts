import type { Translation } from '../catalog.ts'

export const hostCatalog: Translation['host'] = {
  cli: {
    about: 'Claude Code와 함께 일하는 사람을 위한 데스크톱 펫이에요.',
    help: '`bori --help`를 참고해 주세요.',
    unknown: '“{name}” 명령은 없어요.',
  },
  confirmer: {
    cancelLabel: '취소',
    declined: '취소해서 아무것도 바뀌지 않았어요.',
    noTerminal:
      '직접 확인이 필요한데 물어볼 곳이 없어요. 다른 `bori` 명령이 없을 때 터미널에서 실행하거나 `bori`로 펫을 켜 주세요.',
    noPage: '직접 확인이 필요한데 물어볼 창이 없어요. 브라우저에서 보리 주소를 연 뒤 다시 시도해 주세요.',
  },
  connectHost: {
    unresponsive: '보리(프로세스 {pid})가 응답하지 않아요. `bori quit`으로 종료한 뒤 다시 시도해 주세요.',
    locked: '다른 보리가 {home} 폴더를 쓰고 있는데 응답하지 않아요. `bori quit`을 실행한 뒤 다시 시도해 주세요.',
  },
  directories: {
    missing: '{directory} 폴더가 없어요. 설정에서 다른 폴더를 골라 주세요.',
    untrusted:
      '{directory} 폴더에서 작업하도록 아직 허용되지 않았어요. 대화 창에서 폴더를 확인하거나 다른 폴더를 골라 주세요.',
    title: '이 폴더를 신뢰할까요?',
    explanation: '여기서 Claude를 시작하면 이 폴더의 훅과 MCP 서버가 실행돼요. 믿을 수 있는 폴더일 때만 계속해 주세요.',
    confirmLabel: '신뢰하기',
    cancelLabel: '취소',
  },
  home: {
    unwritable: '{directory} 폴더에 쓸 수 없어요: {cause}.',
    diskFull: '디스크가 가득 찼어요',
    freeSpace: '공간을 비우거나 BORI_HOME을 다른 디스크의 폴더로 지정해 주세요.',
    makeWritable: '쓰기 권한이 있는 폴더로 만들거나 BORI_HOME을 다른 폴더로 지정해 주세요.',
  },
  hostChecks: {
    running: '실행 중이에요(프로세스 {pid}).',
    notRunning: '실행 중이 아니에요.',
    unresponsive: '프로세스 {pid}가 응답하지 않아요.',
    unreachable: '{path} 파일을 잡고 있는 프로세스가 응답하지 않아요.',
    quit: '계속 그러면 `bori quit`을 실행해 주세요.',
    damaged: '{path} 파일이 손상됐어요.',
    start: '보리를 시작하면 새로 만들어요.',
    inaccessible: '{path} 파일을 열 수 없어요: {cause}.',
    remove: '보리를 종료하고 그 파일을 지워 주세요.',
  },
  launchChecks: {
    useBrowser: '그동안에는 `bori start`가 브라우저용 화면을 제공해요.',
    display: '창을 열 수 있어요.',
    getDisplay: '데스크톱 세션(X11 또는 XWayland)에서 시작하거나 `bori start --no-window`를 써 주세요.',
  },
  launchCommands: {
    start: '펫을 실행해요',
    noWindow: '브라우저용 주소를 출력하고 창 없이 실행해요',
    fetchRuntime: 'npm 레지스트리에서 NW.js 0.87을 받아요(Linux x64)',
    quit: '실행 중인 펫을 종료해요',
    uninstall: '보리를 지우기 전에 종료하고 훅과 로그인 항목을 제거해요',
    notRunning: '보리는 실행 중이 아니에요.',
  },
  quit: {
    forcing: '보리(프로세스 {pid})가 응답하지 않아서 강제로 종료하고 있어요.',
    stopped: '보리를 종료했어요.',
    unidentified:
      '{path} 파일을 잡고 있는 프로세스가 있는데 어느 것인지 알 수 없어요. 그 파일을 연 `bori` 프로세스를 끝내 주세요.',
  },
  runShell: {
    neverStarted:
      'NW.js가 {seconds}초 안에 시작되지 않았어요. 보리를 다시 시작하거나 `bori start --no-window`를 써 보세요.',
    crashed: 'NW.js가 멈췄어요({cause}). 보리를 다시 시작하거나 `bori start --no-window`를 써 보세요.',
  },
  runtime: {
    invalidOverride: 'BORI_NW가 가리키는 {path} 파일이 없어요.',
    missing:
      'NW.js를 아직 내려받지 않았어요. `npm rebuild nw`로 받을 수 있고(전역 설치라면 -g 추가), Linux x64에서는 `bori start --fetch-runtime`도 돼요.',
    noDisplay: '화면이 없어요(DISPLAY가 설정되지 않았어요).',
    linuxOnly: '레지스트리에는 Linux x64용 NW.js만 있어요. `npm rebuild nw`로 받거나 BORI_NW를 지정해 주세요.',
    failed: 'NW.js를 받지 못했어요({cause}). 네트워크를 확인한 뒤 다시 시도해 주세요.',
    checksum: '체크섬이 맞지 않아요',
  },
  services: {
    unknown: '실행 중인 보리는 “{name}” 명령을 몰라요. 종료한 뒤 다시 시작해 주세요.',
    pagesOnly: '보리 창에서만 할 수 있는 일이에요.',
    invalid: '받을 수 없는 값이에요: {cause}.',
  },
  start: {
    raised: '보리는 이미 실행 중이에요. 창 없이 실행 중이라면 처음 시작한 터미널에 새 주소를 출력했어요.',
    waiting: '지금 실행 중인 `bori` 명령이 끝나면 보리를 시작해요.',
    fetching: 'NW.js를 한 번만 내려받아요…',
    browser: '{cause} 대신 브라우저에서 보리를 열 수 있어요. 이 주소는 한 번만 쓸 수 있어요:',
  },
  temporaryHost: {
    exited: '보리가 시작하다가 멈췄어요({cause}). 다시 시도해 보고, 계속되면 보리를 다시 설치해 주세요.',
  },
  terminalForm: {
    declined: '거절했어요.',
    noTerminal: '물어볼 터미널이 없어서 취소했어요.',
    start: '양식을 작성할까요? [y/N]',
    accept: '수락할까요? [y/N]',
    open: '{host} 사이트를 믿을 수 있으면 이 주소를 직접 열어 주세요. 계속할까요? [y/N]',
    send: '{server}에 보낼까요? [y/N, 고치려면 e]',
    select: '번호',
    multiselect: '번호(여러 개 가능)',
    clear: '비우려면 -',
  },
  terminalPrompt: {
    title: 'Claude가 허락을 구해요: {tool}',
    blockedPath: '경로: {path}',
    warning: '주의: {message}',
    allow: '허용할까요? [y/N]',
    allowInFull: '허용할까요? “yes”라고 끝까지 입력해 주세요 [yes/N]',
    denied: '물어볼 터미널이 없어서 거부했어요.',
    chooseOne: '번호나 직접 쓴 답:',
    chooseMany: '번호(여러 개 가능)나 직접 쓴 답:',
    onlyOne: '하나만 골라 주세요.',
    tooLong: '{limit, number}자 이하로 입력해 주세요.',
  },
  terminate: {
    stillRunning:
      '보리(프로세스 {pid})를 종료하지 못했어요. 보리를 실행한 사용자로 그 프로세스를 끝내거나 컴퓨터를 다시 시작해 주세요.',
  },
  uninstall: {
    done: '이제 로그인할 때 보리가 시작되지 않아요. 대화, 노트, 설정은 {home}에 그대로 있어요.',
    app: '이제 앱을 지워도 돼요.',
    npm: '프로그램은 `npm uninstall -g bori-pet`으로 지울 수 있어요.',
  },
}
