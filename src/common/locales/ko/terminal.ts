import type { Translation } from '../catalog.ts'

export const terminalCatalog: Translation['terminal'] = {
  bar: {
    windowTitle: '보리 터미널',
    title: 'Claude Code 터미널',
    inputLabel: '터미널 입력. F6을 누르면 버튼으로 이동해요.',
    starting: 'Claude Code를 시작하는 중…',
    waitingForReply: '답변이 끝나면 터미널이 열려요.',
    stop: '답변 멈추기',
    signIn: '로그인',
    servers: '서버 관리',
    backToChat: '대화로 돌아가기',
    screenReaderMode: '화면 낭독기 모드',
    failed: 'Claude Code가 코드 {code}번으로 끝났어요. 대화는 대화 창으로 돌아갔어요.',
    conversationChanged: '대화가 이 터미널을 떠났어요.',
  },
  checks: {
    ready: '“터미널에서 열기”를 쓸 수 있어요.',
  },
  handoff: {
    continued: '터미널에서 이어 간 대화예요',
    inUse: '다른 대화가 터미널에 열려 있어요. 그 터미널을 먼저 닫아 주세요.',
  },
  load: {
    loadFailed: '터미널에 필요한 node-pty를 불러오지 못했어요({cause}).',
    install:
      '보리를 다시 설치해 주세요. 미리 빌드된 파일이 없는 시스템이라면 python3, make, g++를 먼저 설치해야 해요. 그동안은 쓰던 터미널에서 `claude`를 실행하면 돼요.',
  },
}
