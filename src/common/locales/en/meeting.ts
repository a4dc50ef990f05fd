export const meetingCatalog = {
  feature: {
    menuItem: 'Hide for a meeting…',
    question: 'How long shall I hide?',
    returnByHotkey: 'No pet, bubbles or sound. {key} brings me back, and so does starting Bori again.',
    returnByCommand: 'No pet, bubbles or sound. Start Bori again to bring me back.',
    duration: '{minutes, plural, =0 {Until I say} =60 {1 hour} =120 {2 hours} other {# min}}',
  },
  settings: {
    title: 'Meetings',
    minutes: 'The Hide hotkey hides for (minutes)',
    minutesHint: '0 hides until you press it again.',
    fullScreen: 'Hide under a full-screen window',
    fullScreenHint: 'Requests are then asked in their terminals.',
  },
  summary: {
    title: 'While I was hidden',
    requests: '{count, plural, one {# request is} other {# requests are}} waiting for you',
    sessions: '{count, plural, one {# session has} other {# sessions have}} finished',
    replies: '{count, plural, one {# conversation has} other {# conversations have}} a new reply',
    messages: '{count, plural, one {# message is} other {# messages are}} below',
    openSessions: 'Sessions',
    openChat: 'Open chat',
  },
}
