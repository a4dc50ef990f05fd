import { expect, test } from 'vitest'
import { createTime, parseTestSentence } from './parse-helpers.ts'

// Written after the grammar was finished and not used to tune it; the labels are model-labelled. A row is the sentence,
// then its trigger, kind and a substring of its text. A row without them is ambiguous or outside the grammar, so any
// parse is wrong.
const time = createTime('2027-04-15T13:20') // A Thursday.
const CASES = [
  ['Remind me in 45 minutes to move the car', '+45', 'reminder', 'move the car'],
  ['remind me to take the bread out in 12 min', '+12', 'reminder', 'take the bread out'],
  ['Remind me at 4:45pm to leave for the airport', '04-15T16:45', 'reminder', 'leave for the airport'],
  ['remind me tomorrow at 8am to email Priya', '04-16T08:00', 'reminder', 'email Priya'],
  ['Please remind me to submit the timesheet tomorrow at 4pm.', '04-16T16:00', 'reminder', 'submit the timesheet'],
  ['remind me on Monday morning to renew the domain', '04-19T09:00', 'reminder', 'renew the domain'],
  ['remind me every Tuesday at 7pm to put the bins out', '0 19 * * 2', 'reminder', 'put the bins out'],
  ['Remind me to drink water every 2 hours', 'every 120', 'reminder', 'drink water'],
  ['remind me tonight at 10 to charge my phone', '04-15T22:00', 'reminder', 'charge my phone'],
  ['remind me on May 3 at 11am about the visa appointment', '05-03T11:00', 'reminder', 'the visa appointment'],
  ['in two hours remind me to check on the deploy', '+120', 'reminder', 'check on the deploy'],
  ['ping me at noon tomorrow about the invoice', '04-16T12:00', 'reminder', 'the invoice'],
  ['remind me next Tuesday at 2pm to call the plumber', '04-20T14:00', 'reminder', 'call the plumber'],
  ['remind me on the 25th of every month to pay the card', '0 9 25 * *', 'reminder', 'pay the card'],
  ['remind me weekdays at 5:30pm to commit my work', '30 17 * * 1,2,3,4,5', 'reminder', 'commit my work'],
  ['set a timer for 8 minutes', '+8', 'reminder', ''],
  ['wake me up at 6:30am', '04-16T06:30', 'reminder', 'wake me'],
  ['Every Monday at 9am, review the open pull requests', '0 9 * * 1', 'prompt', 'review the open pull requests'],
  ['every 15 minutes check whether the site is up', 'every 15', 'prompt', 'check whether the site is up'],
  ['tomorrow at 7am write a summary of my inbox', '04-16T07:00', 'prompt', 'write a summary of my inbox'],
  ['run the test suite every night at 11', '0 23 * * *', 'prompt', 'run the test suite'],
  ['remind me to buy a Sunday paper on Saturday at 10am', '04-17T10:00', 'reminder', 'buy a Sunday paper'],
  ['remind me to call May at 3pm', '04-15T15:00', 'reminder', 'call May'],
  ['remind me to read the monthly at 6pm', '04-15T18:00', 'reminder', 'read the monthly'],
  ['remind me to watch 60 Minutes at 7pm', '04-15T19:00', 'reminder', 'watch 60 Minutes'],
  ['remind me at 2 to move the 3 o’clock to Friday', '04-15T14:00', 'reminder', 'move the 3 o’clock to Friday'],
  ['remind me at quarter to six to start dinner', '04-15T17:45', 'reminder', 'start dinner'],
  ['remind me in a couple of hours to call back', '+120', 'reminder', 'call back'],
  ['don’t let me forget the oven in 20 minutes', '+20', 'reminder', 'the oven'],
  ['remind me to feed the cat the day after tomorrow at 8am', '04-17T08:00', 'reminder', 'feed the cat'],
  ['remind me next Saturday at 11am to wash the car'],
  ['remind me 10 minutes before 3pm to dial in', '04-15T14:50', 'reminder', 'dial in'],
  ['remind me every day at 8am for a week to take the antibiotic'],
  ['remind me to stretch every hour from 9 to 5', '0 9-17 * * *', 'reminder', 'stretch'],
  ['remind me to water the cactus every second Sunday at 10am'],
  ['remind me to call Berlin at 9am their time'],
  ['remind me to send flowers on Mother’s Day at 9am'],
  ['remind me to stand up every 30 minutes at the office', 'every 30', 'reminder', 'stand up'],
  ['remind me to pay the bill end of month at 9am', '04-30T09:00', 'reminder', 'pay the bill'],
  ['cancel my reminder at 5pm'],
  ['15분 뒤에 세탁기 확인하라고 알려줘', '+15', 'reminder', '세탁기 확인'],
  ['한 시간 후에 엄마한테 전화하라고 알려 줘', '+60', 'reminder', '엄마한테 전화'],
  ['오후 4시에 택배 보내라고 알려줘', '04-15T16:00', 'reminder', '택배 보내'],
  ['내일 오전 10시에 보고서 제출 리마인드 해줘', '04-16T10:00', 'reminder', '보고서 제출'],
  ['오늘 저녁 8시 반에 쓰레기 버리라고 말해줘', '04-15T20:30', 'reminder', '쓰레기 버리'],
  ['매일 밤 10시에 영양제 먹으라고 알려줘', '0 22 * * *', 'reminder', '영양제 먹'],
  ['매주 화요일 오전 11시에 팀 미팅 알려줘', '0 11 * * 2', 'reminder', '팀 미팅'],
  ['다음 주 월요일 오후 2시에 면접이라고 알려줘', '04-19T14:00', 'reminder', '면접'],
  ['5월 8일 아침 9시에 꽃 주문하라고 알려주세요', '05-08T09:00', 'reminder', '꽃 주문'],
  ['매달 25일에 월세 내라고 알려줘', '0 9 25 * *', 'reminder', '월세 내'],
  ['50분마다 일어나라고 알려줘', 'every 50', 'reminder', '일어나'],
  ['화목 저녁 7시에 수영 가라고 알려줘', '0 19 * * 2,4', 'reminder', '수영 가'],
  ['내일 아침 7시에 깨워줘', '04-16T07:00', 'reminder', '깨워'],
  ['3분 타이머 맞춰줘', '+3', 'reminder', ''],
  ['가스 끄라고 10분 뒤에 알려줘', '+10', 'reminder', '가스 끄'],
  ['토요일 낮 1시에 결혼식 알림 해줘', '04-17T13:00', 'reminder', '결혼식'],
  ['모레 새벽 5시에 공항 출발', '04-17T05:00', 'reminder', '공항 출발'],
  ['평일 오후 6시에 커밋 내역 정리해줘', '0 18 * * 1,2,3,4,5', 'prompt', '커밋 내역 정리해줘'],
  ['매일 아침 7시에 뉴스 요약해 줘', '0 7 * * *', 'prompt', '뉴스 요약해 줘'],
  ['2시간마다 서버 상태 확인해줘', 'every 120', 'prompt', '서버 상태 확인해줘'],
  ['4시에 내일 발표 자료 보내라고 알려줘', '04-15T16:00', 'reminder', '내일 발표 자료 보내'],
  ['30분 뒤에 콜라라고 알려줘', '+30', 'reminder', '콜라'],
  ['밤 12시 반에 자라고 알려줘', '04-16T00:30', 'reminder', '자'],
  ['내일 8시에 영화 예매하라고 알려줘'],
  ['매일 10시에 자라고 알려줘', '0 22 * * *', 'reminder', '자'],
  ['이틀에 한 번 화분에 물 주라고 알려줘', 'every 2880', 'reminder', '화분에 물 주'],
  ['매달 마지막 금요일 5시에 정산하라고 알려줘', '0 17 * * 5L', 'reminder', '정산'],
  ['6시 10분 전에 나가라고 알려줘', '04-15T17:50', 'reminder', '나가'],
  ['이번 주만 매일 9시에 약 먹으라고 알려줘'],
  ['매일 오후 3시에 공휴일 빼고 간식 알림 해줘'],
  ['비 오면 5시에 우산 챙기라고 알려줘'],
  ['내일 3시 알림 취소해줘'],
]

test('no held-out sentence is parsed incorrectly, and the simple ones need no model', () => {
  const results = Object.groupBy(CASES, ([sentence, trigger, kind, text]) => {
    const parsed = parseTestSentence(sentence!, time)
    if (!parsed) return 'unparsed'
    return parsed[0] === trigger && parsed[1] === kind && parsed[2].includes(text) ? 'correct' : 'wrong'
  })
  expect(results.wrong).toBeUndefined()
  expect(results.correct!.length).toBeGreaterThanOrEqual(43)
})
