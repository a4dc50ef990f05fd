import * as fc from 'fast-check'
import { afterEach, describe, expect, test } from 'vitest'
import { UserError } from '../../src/common/errors.ts'
import { setUiLocale } from '../../src/common/localization.ts'
import { escapeInvisibleCharacters } from '../../src/common/visible-text.ts'
import { parseRequest } from '../../src/host/features/schedule/request.ts'
import { getNextTime, triggerSchema } from '../../src/host/features/schedule/trigger.ts'
import { createPreview } from '../../src/host/features/schedule/views.ts'
import { createTime, formatTrigger, parseTestSentence, WEDNESDAY_MORNING as time } from './parse-helpers.ts'

const parseTestPhrase = (when, now = time) => formatTrigger(parseRequest({ text: 'x', when }, now)?.when, now)

afterEach(() => setUiLocale('en'))

describe('a time phrase', () => {
  test.each(
    Object.entries({
      '+20': [
        'in 20 minutes',
        'In twenty mins.',
        'in 20m',
        '20 minutes from now',
        '20분 뒤에',

        '２０분 후',
      ],
      '+90': [
        'in 1h30m',

        'in 1.5 hours',
        'in 1 hour and 30 minutes',
        '한 시간 반 뒤',
        '1시간 30분 후에',
      ],
      '+30': ['in half an hour', '2027-01-06T02:00:00Z', '2027-01-06T11:00+09:00'],
      '01-06T15:00': ['at 3', '3pm', '3 P.M.', 'today 15:00', 'this afternoon at three', '오후 3시', '세 시에', '15시'],
      '01-06T21:00': ['at nine', 'tonight', 'tonight at 9', '오늘 밤 9시'],
      '01-06T12:00': ['at noon', '정오에', '낮 12시'],
      '01-07T00:00': ['midnight', 'tonight at midnight', '밤 12시', '오늘 자정'],
      '01-07T09:00': [
        'tomorrow',
        'tomorrow at 9',
        '9am',
        '09:00',
        'Thursday morning',
        '2027-01-07 09:00',
        '2027-01-07T09:00',
        '내일 아침 9시'.normalize('NFD'),
      ],
      '01-08T18:30': [
        'on Friday at 6:30 in the evening',
        'fri 6.30pm',
        'Jan 8 at six thirty pm',
        'in 2 days at 18:30',
        '모레 저녁 6시 반',
        '1월 8일 18시 30분',
        '이번 주 금요일 오후 6시 30분',
      ],
      '01-13T09:00': ['next Wednesday at 9', 'next week on wed', '다음 주 수요일 9시', '13일 9시'],
      '2028-01-01T09:00': ['January 1st', '1 Jan 2028 at 9', '2028년 1월 1일'],
      '0 9 * * 1,2,3,4,5': [
        'every weekday at nine',
        'weekdays 9am',
        'at 9 on weekdays',
        'mon-fri 9:00',
        'Monday to Friday at 9',
        '평일 오전 9시마다',
        '매주 월~금 아침 9시',
      ],
      '0 9 * * *': ['every day', 'daily at 9', 'every morning', '매일 아침 아홉 시에', '아침마다'],
      '30 19 * * 1,3,5': [
        'every Mon, Wed and Fri at 7:30pm',
        'mondays, wednesdays and fridays 19:30',
        '월수금 저녁 7시 반',
        '매주 월, 수, 금요일 19:30',
        '월요일, 수요일, 금요일마다 19시 30분',
      ],
      '0 10 * * 0,6': ['weekends at 10', '주말마다 10시', '매주 토요일과 일요일 10시'],
      '0 9 * * 0': ['every Sunday', '매주 일요일 9시'],
      '0 1 * * 6': ['every Friday night at 1', '매주 금요일 밤 1시'],
      '0 9 1 * *': ['on the 1st of every month at 9', '매월 1일 9시'],
      '0 18 L * *': ['the last day of every month at 6pm', '매달 말일 오후 6시'],

      '01-15T14:00': ['the 15th at 2pm', 'at 2 in the afternoon on Jan 15', '15일 오후 2시쯤'],
      '01-09T10:00': ['this Saturday at 10', 'at 10 on Saturday', '사흘 뒤 10시'],
      '01-07T12:00': ['tomorrow at noon', '내일 점심에'],

      '0-30/15 9 * * *': ['0-30/15 9 * * *'],
      'every 90': ['every 90 minutes', '1시간 30분마다'],
      'every 60': ['hourly', 'every hour', '매시간', '한 시간마다'],
      '*/15 9-17 * * mon-fri': ['*/15 9-17 * * MON-FRI'],
    }).flatMap(([expected, phrases]) => phrases.map((phrase) => [phrase, expected])),
  )('%s is %s', (phrase, expected) => expect(parseTestPhrase(phrase)).toBe(expected))

  test.each([
    ...['soon', 'at 25', '13pm', '9:75', 'Feb 30', '2027-02-30 09:00', '61 9 * * *', '* * * * * *', '4/1', 'weekly'],
    ...['every other Monday', 'every 2 days at 9', 'at 9 and at 5', 'tomorrow daily', '격주 월요일', '금일 3시'],
    ...['next Friday', 'Wednesday at 5pm', 'tomorrow at 7', 'every day at 6', 'this weekend', '오전 12시', '주말 10시'],
    ...['Monday and Friday at 9am', '낮 8시', '5시에 금요일', 'tomorrow night at 10am', '매달 말일 자정'],
  ])('“%s” has no single parse', (phrase) => expect(parseTestPhrase(phrase)).toBeUndefined())

  test.each([
    ['2027-01-06T16:00', 'at 3', undefined],
    ['2027-01-06T16:00', 'at 12', undefined],
    ['2027-01-06T22:00', 'at 7', '01-07T07:00'],
    ['2027-01-06T00:30', 'at 2', undefined],
    ['2027-01-06T00:30', '오늘 밤 1시', undefined],
    ['2027-01-06T18:00', 'Wednesday at 5pm', '01-13T17:00'],
    ['2027-01-06T10:00', 'next Monday', '01-11T09:00'],
    ['2027-01-10T10:00', 'next Monday', undefined],
    ['2027-01-10T10:00', '다음 주 월요일', undefined],
    ['2027-02-01T10:00', '말일', '02-28T09:00'],
    ['2027-01-31T10:00', '30일', undefined],
    ['2027-12-30T10:00', '금요일 자정', '2028-01-01T00:00'],
  ])('at %s, “%s” is %s', (now, phrase, expected) => {
    expect(parseTestPhrase(phrase, createTime(now))).toBe(expected)
  })
})

describe('across a change of daylight saving time', () => {
  const getUpcoming = (now, request) => {
    const time = createTime(now, 'America/New_York')
    const { when } = parseRequest({ text: 'x', ...request }, time)!
    const first = getNextTime(when, time.now, time.zone)!
    return [first, getNextTime(when, first, time.zone)!].map((at) => new Date(at).toISOString().slice(5, 16))
  }

  test.each([
    ['2027-03-13T12:00', 'tomorrow at 9am', '03-14T13:00'],
    ['2027-03-13T12:00', 'tomorrow at 2:30am', '03-14T07:30'],
    ['2027-03-13T12:00', 'in 1 day', '03-14T16:00'],
    ['2027-03-13T12:00', 'in 24 hours', '03-14T17:00'],
    ['2027-11-06T12:00', 'tomorrow at 1:30am', '11-07T05:30'],
    ['2027-11-06T23:30', 'Sunday at midnight', '11-08T05:00'],
    ['2027-11-06T12:00', 'in 1 week', '11-13T17:00'],
  ])('at %s in New York, “%s” is %s UTC', (now, when, expected) => {
    expect(getUpcoming(now, { when })[0]).toBe(expected)
  })

  test('a job every 14 days keeps its wall-clock time, and does not run before its first day', () => {
    const schedule = { type: 'days', days: 14, from: '2027-03-08T10:00' }
    const request = { when: 'every other Monday', interpretation: { kind: 'reminder', text: '', schedule } }
    expect(getUpcoming('2027-01-06T12:00', request)).toEqual(['03-08T15:00', '03-22T14:00'])
    expect(getUpcoming('2027-03-22T10:00', request)).toEqual(['04-05T14:00', '04-19T14:00'])
  })
})

describe('a sentence', () => {
  test.each([
    ['Every weekday at nine, summarise my notes', '0 9 * * 1,2,3,4,5', 'prompt', 'summarise my notes'],
    ['remind me in 20 minutes', '+20', 'reminder', 'remind me in 20 minutes'],
    ['Remind me to call Mum in 20 minutes.', '+20', 'reminder', 'call Mum'],
    ['in 20 minutes remind me that the kettle is hot', '+20', 'reminder', 'the kettle is hot'],
    ['Hey Bori,  remind me  at 3pm  to  walk ', '01-06T15:00', 'reminder', 'walk'],
    ['remind me at 3pm of the report', '01-06T15:00', 'reminder', 'the report'],
    ['remind me at 3 p.m. to test the build', '01-06T15:00', 'reminder', 'test the build'],
    ['remind me to log in at 3pm', '01-06T15:00', 'reminder', 'log in'],
    ['remind me to turn on the oven at 5', '01-06T17:00', 'reminder', 'turn on the oven'],
    ['remind me to sit in the sun at 2pm', '01-06T14:00', 'reminder', 'sit in the sun'],
    ['remind me to take 2 pills every day at 8pm', '0 20 * * *', 'reminder', 'take 2 pills'],
    ['remind me on Friday to pay rent', '01-08T09:00', 'reminder', 'pay rent'],
    ['Remind me on Fridays at 5pm to log my hours', '0 17 * * 5', 'reminder', 'log my hours'],
    ['remind me next Wednesday at 4pm to water the fern', '01-13T16:00', 'reminder', 'water the fern'],
    ['every day at 6pm summarise what happened today', '0 18 * * *', 'prompt', 'summarise what happened today'],
    ['check the build every 30 minutes', 'every 30', 'prompt', 'check the build'],
    ['0 9 * * 1 list:\n- a\n- b', '0 9 * * 1', 'prompt', 'list:\n- a\n- b'],
    ['Bori, can you remind me in 2 weeks at 4:15 to renew?', '01-20T16:15', 'reminder', 'renew'],
    ['wake me up tomorrow at 7', '01-07T07:00', 'reminder', 'wake me up'],
    ['set a timer for 25 minutes', '+25', 'reminder', 'set a timer for 25 minutes'],
    ['20분 뒤에 물 마시라고 알려 줘', '+20', 'reminder', '물 마시라고'],
    ['20분 뒤에 스트레칭하라고 알려 줘'.normalize('NFD'), '+20', 'reminder', '스트레칭'],
    ['약 먹으라고 20분 후에 알려줘', '+20', 'reminder', '약 먹으라고'],
    ['보리야 30분 뒤에 빨래 꺼내라고 해줘', '+30', 'reminder', '빨래 꺼내라고'],
    ['5분 뒤에 미팅이라고 알려줘', '+5', 'reminder', '미팅'],
    ['5분 뒤에 오페라 알림 해줘', '+5', 'reminder', '오페라'],
    ['20분 뒤에 알려줘', '+20', 'reminder', '20분 뒤에 알려줘'],
    ['모레 낮 11시에 꽃 사라고 알려줘', '01-08T11:00', 'reminder', '꽃 사라고'],
    ['모레 6시에 깨워 줘', '01-08T06:00', 'reminder', '깨워 줘'],
    ['목요일 자정에 결제하라고 알려줘', '01-08T00:00', 'reminder', '결제'],
    ['내일 3시에 치과 예약 리마인드해 줘', '01-07T15:00', 'reminder', '치과 예약'],
    ['내일 10시 반에 치과 예약 알려줘', '01-07T10:30', 'reminder', '치과 예약'],
    ['7시에 저녁 먹으라고 알려줘', '01-06T19:00', 'reminder', '저녁 먹으라고'],
    ['매주 금요일 오후 5시 주간 보고', '0 17 * * 5', 'reminder', '주간 보고'],
    ['평일 아침 9시에 내 노트를 요약해 줘', '0 9 * * 1,2,3,4,5', 'prompt', '내 노트를 요약해 줘'],
    ['매일 아침 8시에 오늘 날씨 알려줘', '0 8 * * *', 'prompt', '오늘 날씨 알려줘'],
  ])('%j needs no model', (sentence, ...expected) => expect(parseTestSentence(sentence)).toEqual(expected))

  test.each([
    'remind me to call Mum every other Monday at 9',
    'remind me to prepare the weekly at 11am',
    'remind me to pack for tomorrow at 5pm',
    'remind me tomorrow to call the bank at 3pm',
    'remind me at 3pm to call Mum tomorrow',
    'remind me at 10 to 5',
    'remind me to take pills Mon-Fri at 9am',
    'remind me to call Mum tommorow at 3pm',
    'remind me tomorrow to call Mum at five',
    'remind me to ask whether the shop opens at 9am',
    '9시에 월수금 운동하라고 알려줘',
    '3시 회의 끝나고 전화하라고 알려줘',
    'remind me that the shop closes at 5',
    'remind me every day at 10 to go to bed',
    'remind me to call Mum on her birthday at 9am',
    'every day at 9 and 5 check the mail',
    'every day at 9 except Sunday check the mail',
    'every day at 9am check the mail until Friday',
    'tomorrow at 3pm dentist',
    'remind me on the first Monday of every month to pay',
    'remind me to take my pills at 8am and 8pm',
    'remind me at 9am EST to join',
    'remind me at 9am Tokyo time to join',
    'remind me tomorrow by 5pm to send it',
    'remind me every hour during work hours to stand',
    'remind me every day at 9 but not on weekends to study',
    'remind me to pay rent on 4/1 at 9am',
    'remind me to call the bank next month at 3pm',
    '격주 월요일 9시 회의',
    '매달 첫째 주 월요일 9시 회의',
    '3시 10분 전에 회의 들어가라고 알려줘',
    '4시에 월요일 발표 연습하라고 알려줘',
    '8시에 아침 약 먹으라고 알려줘',
    '내일 7시에 회식',
    '내일 점심 예약하라고 알려줘',
    '내일 퇴근 후에 장 보라고 알려줘',
    '매일 9시에 주말은 빼고 약 먹으라고 알려줘',
    '매일 9시에 오늘 회의 알려줘',
    '평일 9시부터 5시까지 2시간마다 걸으라고 알려줘',
    'buy milk',
  ])('“%s” is left to Claude', (sentence) => expect(parseTestSentence(sentence)).toBeUndefined())

  test('needs no verb when the request names the kind', () => {
    expect(parseTestSentence('tomorrow at 3pm dentist', time, 'reminder')).toEqual([
      '01-07T15:00',
      'reminder',
      'dentist',
    ])
    expect(parseTestSentence('tidy the inbox every hour', time, 'prompt')).toEqual([
      'every 60',
      'prompt',
      'tidy the inbox',
    ])
    expect(parseTestSentence('at 9am PST standup', time, 'reminder')).toBeUndefined()
  })

  test.each([
    [{ text: 'remind me today at 8am to run' }, /has passed/],
    [{ text: ' ' }, /names no time/],
    [{ text: 'x', when: 'in 0 minutes' }, /has passed/],
    [{ text: 'x', when: '0 9 30 2 *' }, /never comes/],
    [{ text: 'x', when: 'every 5 seconds' }, /once a minute/],
    [{ text: 'x', when: 'in 9999 days' }, /10 years/],
    [{ text: 'at 3pm', kind: 'prompt' }, /what Claude should do/],
  ])('%j is rejected with its cause', (request: any, message) => {
    expect(() => parseRequest(request, time)).toThrow(message)
  })

  test('is previewed in the user’s language, with its next times', () => {
    const getPreview = (text: string) => createPreview(parseRequest({ text }, time)!, time)
    expect(getPreview('평일 9시 회의')).toMatchObject({
      text: '회의',
      when: 'Every weekday at 9:00 AM',
      next: '2027-01-07T00:00:00.000Z',
      upcoming: ['Thu, Jan 7, 9:00 AM', 'Fri, Jan 8, 9:00 AM', 'Mon, Jan 11, 9:00 AM'],
    })
    expect(getPreview('every 2 hours check').when).toBe('Every 2 hours')
    setUiLocale('ko')
    expect(getPreview('every mon and sun at 7pm check').when).toBe('매주 월, 일 오후 7:00')
    expect(getPreview('every 90 minutes check').when).toBe('90분마다')
  })

  test('for any input, a job is storable, in the future, and its text is a verbatim span', async () => {
    const word = fc.constantFrom(
      ...'remind me every at in on to 0 9 12 31 99 2027 9999-01-01 pm : * */5 L feb monday weekday last day month tomorrow minutes 매일 매월 말일 밤 9시 31일 뒤에 알려줘 , x 물 마시라고 회의라고 카메라 알림 Call ＴＷＯ check'.split(
        ' ',
      ),
    )
    const words = fc.array(word, { maxLength: 6 }).map((list) => list.join(' '))
    const anyText = fc.oneof(words, fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme', maxLength: 4 }))
    const phrase = fc.oneof(words, fc.constantFrom('in 5 minutes', 'tomorrow at 3pm', '매일 밤 9시에', '10분 뒤에'))
    const frame = fc.constantFrom(
      'remind me T to X',
      'remind me to X T',
      'T check X',
      'T X라고 알려줘',
      'T X 알림',
      'T X',
      'X',
    )
    let acceptedCount = 0
    await fc.assert(
      fc.property(
        frame,
        phrase,
        anyText,
        fc.constantFrom(undefined, 'reminder', 'prompt'),
        (frame, when, task, kind) => {
          const text = frame.replace(/[TX]/g, (slot) => (slot === 'T' ? when : task))
          try {
            const job = parseRequest({ text, kind }, time)
            if (!job) return
            acceptedCount++
            expect(text.normalize('NFC')).toContain(job.text)
            expect(triggerSchema.parse(job.when)).toEqual(job.when)
            expect(getNextTime(job.when, time.now, time.zone)).toBeGreaterThan(time.now)
            expect(escapeInvisibleCharacters(createPreview(job, time).when)).not.toContain('U+')
          } catch (error) {
            if (!(error instanceof UserError)) throw error
          }
        },
      ),
      { seed: 6, numRuns: 1000 },
    )
    expect(acceptedCount).toBeGreaterThan(100)
  })
})
