import type { Translation } from '../catalog.ts'

export const desktopCatalog: Translation['desktop'] = {
  common: {
    cancel: '취소',
    close: '닫기',
    copy: '복사',
    copied: '복사했어요',
    dismiss: '닫기',
    loading: '불러오는 중…',
    tryAgain: '다시 시도',
  },
  controls: {
    chat: '대화',
    settings: '설정',
    doNotDisturb: '방해 금지',
    hide: '펫 숨기기',
    show: '펫 보이기',
    showWithCount: '펫 보이기({count}개 대기 중)',
    quit: '보리 종료',
  },
  disconnected: {
    ticketRejected: '이미 사용한 주소예요. “bori”를 다시 실행하면 보리가 실행 중인 터미널에 새 주소가 나와요.',
    unresponsive: '보리가 응답하지 않아요. 계속 그러면 “bori quit”으로 종료한 뒤 다시 시작해 주세요.',
    stopped: '보리가 멈췄어요. “bori”로 다시 시작해 주세요.',
  },
  hiddenNotice: {
    show: '보기',
    pending: '{count, plural, =0 {펫이 숨어 있어요.} other {펫이 숨어 있는 동안 말풍선 #개가 기다리고 있어요.}}',
  },
  messageBubble: {
    obscuredCount: '메시지 {count}개 더',
  },
  openExternal: {
    unsupportedProtocol: '웹과 메일 링크만 열 수 있어요.',
  },
  panel: {
    pages: '페이지',
    demo: '데모 · 정해진 답변',
    pin: '항상 위에 두기',
  },
  removeButton: {
    remove: '삭제',
    confirmRemove: '삭제할까요?',
  },
}
