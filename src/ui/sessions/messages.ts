import { defineMessages } from '../../common/localization.ts'

export const messages = defineMessages({
  title: { en: 'Sessions', ko: '세션' },
  focusTerminal: { en: 'Go to its terminal', ko: '터미널로 가기' },
  dismiss: { en: 'Dismiss {title}', ko: '{title} 카드 닫기' },
  unread: { en: 'Unread', ko: '읽지 않음' },
  headless: { en: 'Script', ko: '스크립트' },
  thinking: { en: 'Thinking…', ko: '생각하는 중…' },
  ready: { en: 'Ready for a prompt', ko: '입력을 기다리고 있어요' },
  contextShare: { en: '{share}% of the context used', ko: '컨텍스트 {share}% 사용' },
  contextTokens: { en: '{tokens, number} tokens in the context', ko: '컨텍스트에 토큰 {tokens, number}개' },
  needsReload: { en: 'No hooks yet. Run', ko: '훅을 쓰려면 입력해 주세요:' },
  unreachable: {
    en: 'Bori cannot bring its terminal forward. To continue it in another:',
    ko: '터미널을 앞으로 가져오지 못했어요. 다른 터미널에서 이어 가려면:',
  },
  ended: { en: 'It has no open terminal. To continue it:', ko: '열려 있는 터미널이 없어요. 이어 가려면:' },
  copy: { en: 'Copy {command}', ko: '{command} 복사' },
  more: { en: '{count} more', ko: '{count}개 더 보기' },
  markAllRead: { en: 'Mark all read', ko: '모두 읽음으로 표시' },
  active: { en: 'In progress', ko: '진행 중' },
  recent: { en: 'Recent', ko: '최근' },
  emptyTitle: { en: 'No sessions yet', ko: '아직 세션이 없어요' },
  emptyHint: {
    en: 'Run claude in any terminal. Open sessions appear here, with those of the last 24 hours.',
    ko: '터미널에서 claude를 실행해 보세요. 열려 있는 세션과 24시간 안에 쓴 세션이 여기에 나타나요.',
  },
  otherHome: {
    en: 'The Bori in {home} has the hooks now. Connecting takes them from it.',
    ko: '지금은 {home}의 보리가 훅을 쓰고 있어요. 연결하면 이 보리로 가져와요.',
  },
  offerTitle: { en: 'Answer terminals here', ko: '터미널 요청에 여기서 답해요' },
  offer: {
    en: 'Adds a small plugin to Claude Code. Your settings stay as they are.',
    ko: 'Claude Code에 작은 플러그인을 추가해요. 기존 설정은 그대로 둬요.',
  },
  connect: { en: 'Connect', ko: '연결' },
  connected: {
    en: 'Connected. In sessions already open, type /reload-plugins.',
    ko: '연결했어요. 이미 열려 있는 세션에서는 /reload-plugins를 입력해 주세요.',
  },
  disconnected: {
    en: 'Disconnected. In sessions already open, type /reload-plugins.',
    ko: '연결을 끊었어요. 이미 열려 있는 세션에서는 /reload-plugins를 입력해 주세요.',
  },
})
