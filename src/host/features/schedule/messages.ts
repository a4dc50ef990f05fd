import { defineMessages } from '../../../common/localization.ts'

export const messages = defineMessages({
  unparsed: {
    en: 'Bori cannot tell when from “{wording}”. {cause} Write the time like “in 20 minutes”, “tomorrow at 3pm”, “every weekday at 9am” or “0 9 * * 1-5”.',
    ko: '“{wording}”에서 언제인지 알 수 없어요. {cause} 시각을 “20분 뒤”, “내일 오후 3시”, “평일 아침 9시”, “0 9 * * 1-5”처럼 적어 주세요.',
  },
  no_time: { en: 'It names no time.', ko: '시각이 적혀 있지 않아요.' },
  ambiguous: { en: 'It can mean more than one time.', ko: '여러 시각으로 읽힐 수 있어요.' },
  unsupported: {
    en: 'Bori cannot keep a schedule with an end, a condition or more than one rule.',
    ko: '종료일이나 조건이 있거나 규칙이 여러 개인 일정은 만들 수 없어요.',
  },
  invalidAnswer: { en: 'Claude gave no usable answer either.', ko: 'Claude도 쓸 수 있는 답을 주지 않았어요.' },
  timedOut: { en: 'No answer came within {seconds} seconds.', ko: '{seconds}초 안에 답이 오지 않았어요.' },
  claudeFailed: { en: 'Claude could not be asked: {cause}', ko: 'Claude에게도 물어보지 못했어요: {cause}' },
  interpreting: { en: 'Asking Claude to read that…', ko: 'Claude에게 읽어 달라고 하는 중…' },
  tooFrequent: {
    en: 'A job repeats at most once a minute. Choose a longer interval.',
    ko: '반복 간격은 1분 이상이어야 해요. 더 길게 정해 주세요.',
  },
  tooFar: {
    en: 'That is more than {years} years away. Choose an earlier time.',
    ko: '{years}년보다 먼 시각이에요. 더 가깝게 정해 주세요.',
  },
  noChange: {
    en: 'Nothing to change. Give a new text, time, kind or folder.',
    ko: '바꿀 내용이 없어요. 내용, 시각, 종류, 폴더 중 하나를 새로 적어 주세요.',
  },
  editConflict: {
    en: 'The job was edited while the question was open, so nothing was done. Look at it and try again.',
    ko: '확인을 기다리는 동안 일정이 수정돼서 아무것도 하지 않았어요. 일정을 확인하고 다시 시도해 주세요.',
  },
  noDirectory: {
    en: 'The folder {directory} does not exist. Check the path.',
    ko: '{directory} 폴더가 없어요. 경로를 확인해 주세요.',
  },
  reminderDirectory: {
    en: 'A reminder has no folder. Leave the folder out, or make the job a Claude task.',
    ko: '알림에는 폴더가 없어요. 폴더를 빼거나 Claude 작업으로 바꿔 주세요.',
  },
  directoryMoved: {
    en: 'The folder {directory} was moved or deleted. Edit the job to choose another.',
    ko: '{directory} 폴더가 옮겨졌거나 삭제됐어요. 일정을 수정해서 다른 폴더를 골라 주세요.',
  },
  untrusted: {
    en: 'Claude was not allowed to work in {directory}. Trust that folder when Bori asks, or choose another.',
    ko: '{directory} 폴더에서 작업하도록 허용되지 않았어요. 보리가 물어볼 때 신뢰하거나 다른 폴더를 골라 주세요.',
  },
  timeInPast: {
    en: 'That time has passed ({when}). Choose a later one.',
    ko: '이미 지난 시각이에요({when}). 더 나중으로 정해 주세요.',
  },
  cronPattern: { en: 'a cron pattern such as 0 9 * * 1-5', ko: '0 9 * * 1-5 같은 cron 패턴이' },
  neverOccurs: { en: 'That day never comes. Check the date.', ko: '그런 날짜는 오지 않아요. 날짜를 확인해 주세요.' },
  noPrompt: { en: 'Say what Claude should do then.', ko: '그때 Claude가 할 일을 적어 주세요.' },
  timeIsUp: { en: 'Time is up', ko: '시간이 됐어요' },
  tooManyJobs: {
    en: 'Bori keeps at most {limit} jobs. Remove one first.',
    ko: '일정은 {limit}개까지 둘 수 있어요. 먼저 하나를 삭제해 주세요.',
  },
  unknownJob: {
    en: 'There is no job “{id}”. `bori schedule` lists them.',
    ko: '“{id}” 일정은 없어요. `bori schedule`로 목록을 확인해 주세요.',
  },
  writeFailed: {
    en: 'The latest runs are not saved yet; Bori keeps trying. {cause}',
    ko: '최근 실행 기록을 아직 저장하지 못해서 계속 시도하고 있어요. {cause}',
  },
  alreadyRunning: { en: 'That job is running now.', ko: '지금 실행 중인 일정이에요.' },
  petOff: {
    en: 'Jobs run only while the pet does. Start it with `bori`.',
    ko: '일정은 펫이 켜져 있을 때만 실행돼요. `bori`로 켜 주세요.',
  },
  conversationUnavailable: {
    en: 'That conversation is no longer kept, or is still running.',
    ko: '그 대화는 남아 있지 않거나 아직 실행 중이에요.',
  },
  interrupted: { en: 'Bori was closed before the job finished.', ko: '작업이 끝나기 전에 보리가 종료됐어요.' },
  runTimedOut: {
    en: 'Stopped after {minutes} minutes. It may have been waiting for a permission.',
    ko: '{minutes}분이 지나 멈췄어요. 권한 요청을 기다리고 있었을 수 있어요.',
  },
  stopped: { en: 'Stopped.', ko: '멈췄어요.' },
  noReply: { en: 'Claude ended without a report.', ko: 'Claude가 결과를 남기지 않고 끝났어요.' },

  daily: { en: 'Every day at {time}', ko: '매일 {time}' },
  weekdays: { en: 'Every weekday at {time}', ko: '평일 {time}' },
  weekly: { en: 'Every {days} at {time}', ko: '매주 {days} {time}' },
  monthly: { en: 'Day {day} of every month at {time}', ko: '매월 {day}일 {time}' },
  monthEnd: { en: 'The last day of every month at {time}', ko: '매월 말일 {time}' },
  yearly: { en: 'Every {date} at {time}', ko: '매년 {date} {time}' },
  interval: {
    en: 'Every {count, plural, one {{unit}} other {# {unit}s}}',
    ko: '{count}{unit, select, day {일} hour {시간} other {분}}마다',
  },
  everyDays: { en: 'Every {count, plural, one {day} other {# days}} at {time}', ko: '{count}일마다 {time}' },
  everyWeeks: {
    en: 'Every {count, plural, one {week} other {# weeks}} on {weekday} at {time}',
    ko: '{count}주마다 {weekday} {time}',
  },
  cron: { en: 'Cron: {pattern}', ko: 'cron: {pattern}' },
  next: { en: 'Next: {time}', ko: '다음: {time}' },

  lateTitle: { en: '{title} · was due {time}', ko: '{title} · 원래 {time}' },
  failedTitle: { en: 'Could not finish: {title}', ko: '끝내지 못했어요: {title}' },
  done: { en: 'Done', ko: '확인' },
  snooze: { en: 'In {minutes} minutes', ko: '{minutes}분 뒤에 다시' },
  openChat: { en: 'Continue in chat', ko: '대화로 이어 가기' },
  openLog: { en: 'Open schedule', ko: '일정 열기' },

  addReminder: { en: 'Set this reminder?', ko: '이 알림을 예약할까요?' },
  addPrompt: { en: 'Schedule this for Claude?', ko: 'Claude에게 이 일을 예약할까요?' },
  add: { en: 'Schedule', ko: '예약하기' },
  edit: { en: 'Change this job?', ko: '이 일정을 바꿀까요?' },
  save: { en: 'Save', ko: '저장' },
  previous: { en: 'Before: {job}', ko: '바꾸기 전: {job}' },
  usageNotice: {
    en: 'Each run uses your Claude usage, and asks for permissions as usual.',
    ko: '실행할 때마다 Claude 사용량이 들고, 권한은 평소처럼 물어봐요.',
  },
  workingDirectory: { en: 'Runs in {directory}', ko: '실행 폴더: {directory}' },
  change: {
    en: '{action, select, remove {Remove this job?} pause {Pause this job?} resume {Resume this job?} other {Run this job now?}}',
    ko: '이 일정을 {action, select, remove {삭제할까요} pause {일시 중지할까요} resume {다시 켤까요} other {지금 실행할까요}}?',
  },
  changeConfirmLabel: {
    en: '{action, select, remove {Remove} pause {Pause} resume {Resume} other {Run now}}',
    ko: '{action, select, remove {삭제} pause {일시 중지} resume {다시 켜기} other {지금 실행}}',
  },
  answerInBubble: { en: 'Answer in the pet’s bubble…', ko: '펫의 말풍선에서 답해 주세요…' },
  answerInOtherTerminal: {
    en: 'Answer in the terminal where the other `bori` command is running…',
    ko: '다른 `bori` 명령이 실행 중인 터미널에서 답해 주세요…',
  },
  noJobs: {
    en: 'Nothing is scheduled. Try: bori schedule "remind me in 20 minutes to stretch"',
    ko: '예약한 일정이 없어요. 예: bori schedule "20분 뒤에 스트레칭하라고 알려 줘"',
  },
  noRuns: { en: 'Nothing has run yet.', ko: '아직 실행한 일정이 없어요.' },
  jobCount: {
    en: '{count, plural, one {# job} other {# jobs}}, in the time zone {zone}.',
    ko: '일정 {count}개, 시간대는 {zone}.',
  },
})
