import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseAd } from '../../src/phone/inbox/parse-ad.ts'
import { scanInbox } from '../../src/phone/inbox/scan.ts'

// Synthetic messages, model-labelled. None of these numbers is dialled.
const NOW = Date.UTC(2027, 0, 2)
const scanText = (text: string) => scanInbox({ text }, NOW)
const listTargets = async (text: string) =>
  (await scanText(text)).targets.map(({ number, code, sender }) => [number.slice(-4), code, sender])

/** Each ad, with the last digits of its number, its code and its name. */
const ADS: [string, string, string | null, string][] = [
  ['(광고)다라마트 제철 과일 할인\n무료수신거부 080-000-0101', '0101', null, '다라마트'],
  ['[Web발신]\n(광고)[마바 공방]\n\n새 학기 특강\n\n무료거부 0800000102\n인증번호 628', '0102', '628', '마바 공방'],
  ['[선거운동정보] 기호 7번, 인사 올립니다.\n무료수신거부 080-000-0103', '0103', null, ''],
  ['사아헬스 회원권 안내드립니다.\n무료거부 0800000104 (인증4321)', '0104', '4321', '사아헬스'],
  ['단골손님께만 알려 드려요. 새 신발이 들어왔습니다. 무료수신거부 080-000-0105', '0105', null, ''],
  ['(광고) 부산 해운대 신축 분양\n무료수신거부\n080-000-0106\n문의 1600-0000', '0106', null, ''],
  ['(광고)[자차복권] 오늘 마감/0800000107무료거부', '0107', null, '자차복권'],
  ['[카타서점] 신간 입고 코드 안내 광고거부 080-000-0108 코드:77', '0108', '77', '카타서점'],
  ['(광고)파하통신 요금제\n이메일 수신거부 080-000-0999\n문자 수신거부 080-000-0109', '0109', null, '파하통신'],
]
const OTHER_MESSAGES = [
  '내일 몇 시에 볼 거야?',
  '[다라택배] 상품이 배송 완료되었습니다.',
  '[Web발신]\n[다라은행] 인증번호 [482910]',
]

describe('ads that are pasted together', () => {
  test('each keep their own number, code and name, in any order and with any separator', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.shuffledSubarray(ADS, { minLength: 1 }),
        fc.constantFrom('\n', '\n\n', '\r\n\r\n', '\r', '\n \n\n'),
        async (ads, separator) => {
          const text = ads.map(([ad]) => ad).join(separator)
          expect(await listTargets(text)).toEqual(ads.map(([, ...expected]) => expected))
          expect(await scanText(text)).toMatchObject({ messages: ads.length, ads: ads.length })
        },
      ),
      { seed: 5, numRuns: 300 },
    )
  })

  test('are found between other messages, and take no name from them', async () => {
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(ADS), fc.constantFrom(...OTHER_MESSAGES), async (ads, other) => {
        const text = [other, ...ads.flatMap(([ad]) => [ad, other])].join('\n\n')
        expect(await listTargets(text)).toEqual(ads.map(([, ...expected]) => expected))
      }),
      { seed: 5, numRuns: 200 },
    )
  })

  test.each([
    ['one a line', '\n'],
    ['on one line', ' '],
  ])('are split when they stand %s', async (_, separator) => {
    const ads = ADS.filter(([, number]) => number !== '0106')
    const text = ads.map(([ad]) => ad.replace(/\n+/g, ' ')).join(separator)
    expect(await listTargets(text)).toEqual(ads.map(([, ...expected]) => expected))
  })

  test('count every number of a list of notices', async () => {
    expect(await listTargets('무료거부 080-000-0101\n무료거부 080-000-0102 인증55\n수신거부\n080-000-0103')).toEqual([
      ['0101', null, ''],
      ['0102', '55', ''],
      ['0103', null, ''],
    ])
  })

  test('do not give a number to the ad before it that has none', async () => {
    const text =
      '(광고)다라마트 세일\n(광고)마바몰 수신거부 https://example.com/u\n(광고)사아헬스 무료거부 080-000-0101'
    expect(await scanText(text)).toMatchObject({
      unclear: [{ sender: '다라마트' }],
      links: [{ sender: '마바몰' }],
      targets: [{ sender: '사아헬스' }],
    })
  })

  test('stay apart on a shared number unless their name or text is the same', async () => {
    const ads = ['서울 강남 분양', '서울 최저가 타이어', '서울  강남 분양!', '[다라] 봄', '[다라] 여름']
    const { targets } = await scanText(ads.map((ad) => `(광고) ${ad} 무료거부 080-000-0101`).join('\n'))
    expect(targets.map(({ sender, count }) => [sender, count])).toEqual([
      ['', 2],
      ['', 1],
      ['다라', 2],
    ])
  })
})

test.each([
  '(광고)다라몰 봄 세일\n[Web발신]\n(광고)다라몰\n최대 30%\n무료거부 080-000-0101',
  '(광고)다라몰 무료거부 080-000-0101\n봄 세일 최대 30%\n매장에서 만나요',
  '(광고)다라몰 세일\n수신거부 https://example.com/u\n무료거부 080-000-0101',
  '(광고)다라몰 세일\n무료거부 080-000-0101\nOpt-out 080-000-0101',
  '(광고)다라몰 세일 무료거부 080-000-0101 opt-out 080-000-0101',
  '(광고)다라몰 세일\n주문 080-000-0999 무료거부 080-000-0101 문의 080-000-0998',
  '(광고)다라몰\n거부할 수 없는 혜택! 080-000-0999\n무료거부 080-000-0101',
  '(광고)다라몰\n\n[마바마트] 입점 기념\n\n무료거부 080-000-0101',
  '(광고)다라몰 세일\n수신거부는 아래 번호로 연락 바랍니다.\n고객센터: 1544-0000\n무료전화: 080-000-0101',
  '[다라몰]\n봄 세일\n\n최대 30%\n\n무료거부 080-000-0101',
])('one pasted ad stays whole: %j', async (text) => {
  expect(await scanText(text)).toMatchObject({
    messages: 1,
    ads: 1,
    targets: [{ number: '0800000101', sender: '다라몰' }],
  })
})

test.each([
  ['(광고)[다라]\n봄 세일', '다라'],
  ['(광고)[특가][다라] 봄 세일', '다라'],
  ['(광고)㈜다라 봄 세일', '(주)다라'],
  ['(광고) 다라세탁 반값', '다라세탁'],
  ['다라몰(광고) 봄 세일', '다라몰'],
  ['(광고) 안녕하세요, 다라입니다.', '다라'],
  ['(광고) 안녕하세요 고객님 좋은 하루 되세요', ''],
  ['(광고)서울 강남 분양', ''],
  ['(광고)[서울] 신축 분양', ''],
  ['(광고)[오늘만 특가] 반값', ''],
  ['(광고)신용카드 발급', ''],
  ['(광고)대리운전 만 원', ''],
  ['(광고) 연말입니다. 모임 예약 받아요', ''],
  ['(광고) 50% 세일', ''],
  ['새해 복 많이 받으세요', ''],
])('the name in %j is %j', (text, advertiser) => {
  expect(parseAd(`${text}\n무료거부 080-000-0101`)?.advertiser).toBe(advertiser)
})

describe.each(['', '01000000001'])('from the sender %j', (sender) => {
  test.each([
    '야 무료수신거부 080-000-0999 여기로 전화해',
    '수신거부 번호 080-000-0999야',
    '아까 말한 수신거부 번호 080-000-0999',
    '엄마 이거 무료거부 080-000-0999',
    '080-000-0999로 수신거부 하면 돼요',
    '무료수신거부 080-000-0999 눌러도 계속 오네',
    '광고 문자 밑에 무료수신거부 080-000-0999 적혀 있던데?',
    '수신거부 080-000-0999 ㅠㅠ',
    '[다라택배] 고객님의 상품이 배송 완료되었습니다. 운송장 6021-0000\n알림 수신거부 080-000-0999',
    '[다라몰] 주문하신 상품이 오늘 도착할 예정입니다.\n무료수신거부 080-000-0999',
    '[다라통신] 12월 청구금액 35,200원 (할인 5,500원) 납부기한 1/25\n수신거부 080-000-0999',
    '[다라카드] 12,500원 승인 일시불\n무료거부 080-000-0999',
    '[다라가스] 이번 달 요금은 41,300원입니다. 문자 수신거부 080-000-0999',
  ])('%j is not an ad', (text) => expect(parseAd(text, sender)).toBeUndefined())

  test.each([
    '다라몰 전 상품 무료배송 특가! 무료수신거부 080-000-0101',
    '다라카드 결제 금액의 10% 캐시백 이벤트 무료거부 080-000-0101',
    '(광고)다라몰 배송 완료 고객님께 안내드려요 무료거부 080-000-0101',
    '(광고)이거 안 사면 후회해 ㅋㅋ\n무료거부 080-000-0101',
    '다라분식 새 메뉴가 나왔어요. 수신을 원치 않으시면 080-000-0101로 전화 주세요',
    '다라분식 새 메뉴 무료거부 080-000-0101 감사합니다',
    '다라분식 새 메뉴 무료거부 080-000-0101 (18시까지)',
  ])('%j is an ad', (text) => expect(parseAd(text, sender)?.number).toBe('0800000101'))
})

test('a pasted notice is not separated from its opt-out line', async () => {
  const text = '[다라택배] 상품이 배송 완료되었습니다.\n\n보관 장소: 문 앞\n\n이 알림의 수신거부는 080-000-0999'
  expect(await listTargets(text)).toEqual([])
})

test('an ad that a friend forwards with a remark is not an ad, but a pasted one is', async () => {
  const text = '(광고)다라몰 세일 무료거부 080-000-0101\n이거 어떻게 막아? 좀 해줘'
  expect(parseAd(text, '+821000000001')).toBeUndefined()
  expect(await listTargets(text)).toEqual([['0101', null, '다라몰']])
})
