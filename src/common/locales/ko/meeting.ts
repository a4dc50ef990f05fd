import type { Translation } from '../catalog.ts'

export const meetingCatalog: Translation['meeting'] = {
  feature: {
    menuItem: '회의하는 동안 숨기…',
    question: '얼마나 숨어 있을까요?',
    returnByHotkey: '펫도 말풍선도 소리도 없이 있을게요. {key} 키를 누르거나 보리를 다시 실행하면 돌아와요.',
    returnByCommand: '펫도 말풍선도 소리도 없이 있을게요. 보리를 다시 실행하면 돌아와요.',
    duration: '{minutes, plural, =0 {부를 때까지} =60 {1시간} =120 {2시간} other {#분}}',
  },
  settings: {
    title: '회의',
    minutes: '숨기 단축키로 숨는 시간(분)',
    minutesHint: '0이면 다시 누를 때까지 숨어요.',
    fullScreen: '전체 화면 창이 있으면 숨기',
    fullScreenHint: '그동안 요청은 터미널에서 물어봐요.',
  },
  summary: {
    title: '숨어 있는 동안',
    requests: '요청 {count}개가 기다리고 있어요',
    sessions: '세션 {count}개가 끝났어요',
    replies: '대화 {count}개에 답이 왔어요',
    messages: '알림 {count}개가 아래에 있어요',
    openSessions: '세션',
    openChat: '대화 열기',
  },
}
