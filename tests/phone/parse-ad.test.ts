import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseAd } from '../../src/phone/inbox/parse-ad.ts'

// Synthetic messages, model-labelled. None of these numbers is dialled.
const OPT_OUT_NUMBER = '0800000101'
const createAdText = (footer: string) => `(광고)다라상회 봄맞이 30% 할인\n${footer}`

describe('finds the opt-out number', () => {
  test.each([
    '무료수신거부 080-000-0101',
    '무료 수신 거부 : 080 000 0101',
    '무료거부)080)000-0101',
    '[수신거부] (080) 000-0101',
    '▶무료수신거부☎080·000·0101',
    '무.료.거.부 080~000~0101',
    '무료수신거부\n080-000-0101',
    '무료수신거부 080-000-\n0101',
    '무료거부 080 - 000 - 0101',
    '무료거부 080–000—0101',
    '무료거부 080ㅡ000ㅡ0101',
    '무료거부 080/000/0101',
    '무료거부 080ㆍ000ㆍ0101',
    '무료거부 ٠٨٠٠٠٠٠١٠١',
    '지금 바로 예약하세요 0800000101무료거부',
    '예약 080-000-0101(무료수신거부)',
    '지금 주문!\n080-000-0101 무료거부',
    '수신거부 완료까지 3일 소요 080-000-0101',
    '무료거부 0800000101 비밀번호 1234 입력',
    '무료거부 0800000101 입장코드 1234 입력',
    '무료거부 080_000_0101',
    '무료거부 080-0000101',
    '무료거부 080000-0101',
    '무료거부 0800-000-101',
    '무료거부 0 8 0 0 0 0 0 1 0 1',
    '무료거부 O8O-OOO-O1O1',
    '무료거부 공팔공-공공공-공일공일',
    '무료거부 ⓪⑧⓪-⓪⓪⓪-⓪①⓪①',
    '무료거부 𝟎𝟖𝟎-𝟎𝟎𝟎-𝟎𝟏𝟎𝟏',
    '무료거부 0️⃣8️⃣0️⃣0000101',
    '무료수신거부 +82-80-000-0101',
    '무료수신거부 +82 (0)80 000 0101',
    '무료수신거부 tel:0800000101',
    '무료수신거부 080-000-0101 24시간',
    '무료수신거부 0800000101 1번',
    '무료수신거부 080-000-0101 (09:00~18:00)',
    '수신거부(무료) 080-000-0101',
    '수신거부번호080-000-0101',
    '무료수신차단 080-000-0101',
    '수신동의 철회: 080-000-0101',
    '수신을 원치 않으시면 080-000-0101로 전화 주세요',
    '수신거부를 원하시면 고객센터 080-000-0101로 연락 바랍니다',
    '수신거부 및 문의 080-000-0101',
    '수신거부 신청 080-000-0101',
    '거부0800000101',
    '무료 080-000-0101',
    'Opt-out: 080-000-0101',
    '080-000-0101 무료수신거부',
    '080-000-0101(수신거부)',
    '080-000-0101\n무료수신거부',
    '080-000-0101로 전화하시면 수신거부 됩니다',
    'go.example/a/0800000101무료거부',
    '주문 080-000-0999 무료거부 080-000-0101',
    '080-000-0999\n무료거부 080-000-0101',
    '무료거부 080-000-0101 문의 080-000-0999',
    '무료거부 080-000-0101\n080-000-0999',
    '0800000101 무료거부 문의 0800000999',
    '0800000101 무료거부\n고객센터 080-000-0999',
    '문의 080-000-0999 / 080-000-0101 무료거부',
    '문의 1588-0000 080-000-0101 무료거부',
    '무료수신거부 1588-0000 또는 080-000-0101',
    '무료수신거부 https://example.com/u 또는 080-000-0101',
    'https://example.com/e?id=0800000999 무료거부0800000101',
    '이메일 수신거부 080-000-0999\n문자 수신거부 080-000-0101\n전화 수신거부 080-000-0998',
    '거부할 수 없는 혜택! 080-000-0999\n무료거부 080-000-0101',
    '이미 수신거부 하셨다면 죄송합니다. 상담 080-000-0999\n무료거부 080-000-0101',
    '수신거부는 아래 번호로 연락 바랍니다.\n고객센터: 1544-0000\n무료전화: 080-000-0101',
    '수신거부는 dara.example/stop 또는 080-000-0101',
    '수신거부 1588-0000(유료), 080-000-0101(무료)',
    '그만받기 080-000-0101',
    '수신X 080-000-0101',
    '무료수신거뷰 080-000-0101',
    '문자를 받고 싶지 않으시면 080-000-0101',
    '무료거부 080-000-0101,0800000999',
    '입장코드 7788 무료거부 080-000-0101',
    '무료거부 080-000-0101 암호1133',
    '무료거부 080-000-0101 키:9970',
    '무료거부 080-000-0101\n쿠폰코드 5566',
    '무료거부 080-000-0101 할인 코드: 5566',
    '인증번호 5555 입력 시 할인\n무료거부 080-000-0101',
  ])('in %j', (footer) => {
    expect(parseAd(createAdText(footer))).toMatchObject({ number: OPT_OUT_NUMBER, code: null, link: null })
  })

  test.each(['080-0000-0101', '08000000101', '080.0000.0101', '0 8 0 0 0 0 0 0 1 0 1'])(
    'of eleven digits, %s',
    (number) => {
      expect(parseAd(createAdText(`무료거부 ${number}`))?.number).toBe('08000000101')
    },
  )

  test.each([
    '다라치킨 오늘만 반값 무료거부 080-000-0101',
    '[다라마트] 주말 특가\n수신거부 0800000101',
    '(선거운동정보) 기호 9번입니다\n무료수신거부 080-000-0101',
    '다라대리 거부0800000101',
    '먹어 보니 맛있더라 다라치킨 무료거부 080-000-0101',
  ])('with no marker, in %j', (text) => {
    expect(parseAd(text)?.number).toBe(OPT_OUT_NUMBER)
  })

  test('whose 080 is part of the label', () => {
    expect(parseAd(createAdText('080무료거부 500-0101'))?.number).toBe('0805000101')
  })

  test('in the sender, when the ad is sent from its opt-out number', () => {
    expect(parseAd(createAdText('무료수신거부는 발신번호로'), '+82800000101')?.number).toBe(OPT_OUT_NUMBER)
    expect(parseAd(createAdText('무료수신거부 080-000'), '0800000101')?.number).toBeNull()
  })
})

test.each([
  '무료거부 0800000101 인증4321',
  '무료거부0800000101인증4321',
  '무료거부 0800000101 (인증4321)',
  '무료거부 080-000-0101 코드:4321',
  '무료거부 080-000-0101\n인증번호 4321',
  '무료거부 080-000-0101 인증 번호 : [4321]',
  '무료거부 080-000-0101/인증코드 ４３２１',
  '무료거부 080-000-0101 업체번호 4321번',
  '무료거부 080-000-0101(4321)',
  '무료거부 080-000-0101 #4321',
  '무료거부 080-000-0101 연결 후 4321 입력',
  '무료거부(코드 4321) 080-000-0101',
  '무료거부 080-000-0101 [ID:4321]',
  '무료거부 080-000-0101\n(매장번호 4321 입력)',
  '인증4321 무료거부 080-000-0101',
  '수신거부코드 4321\n무료거부 080-000-0101',
  '080-000-0101 무료거부 인증4321',
  '080-000-0101 인증4321 무료거부',
  '코드:1111 입력 시 적립\n무료거부 0800000101 인증4321',
  '무료거부 0800000101 암호1133 인증4321',
])('finds the code in %j', (footer) => {
  expect(parseAd(createAdText(footer))).toMatchObject({ number: OPT_OUT_NUMBER, code: '4321' })
})

test.each([
  '',
  '무료거부 080-000-01',
  '무료거부 08000001 24시간',
  '무료거부 080-000-01 10% 적립',
  '무료거부 080000010123',
  '무료거부 080-***-0101',
  '무료거부 010-0000-0101',
  '무료거부 060-000-0101',
  '무료거부 02-080-0000101',
  '무료거부 +81 080-0000-0101',
  '무료거부 1588-0000\n주문 080-000-0999',
  '무료거부 080-000\n고객센터 080-000-0999',
  '문의 080-000-0999\n무료거부 08000001',
  '문의 080-000-0999 무료거부',
  '주문전화 080-000-0999',
  '080-000-0999 무료거부 060-000-0101',
  '수신거부는 앱 설정에서 할 수 있어요. 문의 080-000-0999',
  '신상품 https://example.com/new\n무료거부 08000001',
])('returns neither number nor link for %j', (footer) => {
  expect(parseAd(createAdText(footer))).toMatchObject({ number: null, code: null, link: null })
})

test.each([
  ['무료수신거부 https://example.com/u/0800000999', 'https://example.com/u/0800000999'],
  ['구매 https://example.com/buy\n수신거부: example.com/stop', 'example.com/stop'],
  ['고객센터 080-000-0999\n수신거부 www.example.com', 'www.example.com'],
  ['무료수신거부\nhttps://example.com/u\n문의 080-000-0999', 'https://example.com/u'],
  ['https://example.com/u 에서 수신거부', 'https://example.com/u'],
])('returns only the link of %j', (footer, link) => {
  expect(parseAd(createAdText(footer))).toMatchObject({ number: null, link })
})

test.each([
  '[광고]',
  '(광 고)',
  '(광/고)',
  '<광고>',
  '【광고】',
  '("광고")',
  '(대출광고)',
  '광고)',
  '[Web발신] (광고)',
  '[국외발신]\n★(광고)',
  '다라몰(광고)',
])('recognizes the marker %j', (marker) => {
  expect(parseAd(`${marker}다라상회 세일`)).toMatchObject({ advertiser: '다라상회' })
})

test.each([
  '[다라몰] 수신거부 요청이 정상적으로 처리되었습니다. 고객센터 080-000-0999',
  '080 무료수신거부 등록이 완료되었습니다 080-000-0999',
  '[다라몰] 마케팅 수신동의 철회 완료. 080-000-0999',
  '[다라몰] 요청하신 수신거부 건은 처리되었습니다. 080-000-0999',
  '[다라몰] 수신거부 처리해 드렸습니다 080-000-0999',
  '수신거부 번호가 080-000-0999 맞나요?',
  '[다라카드] 승인거부 35,000원 한도초과 080-000-0999',
  '[다라택배] 수취 거부 080-000-0999',
  '[다라은행] 이체가 거부되었습니다. 080-000-0999',
  '[다라은행] 인증번호 [080123] 입니다',
  '[다라몰] 주문 안내는 수신거부 고객에게도 발송됩니다. 고객센터 080-000-0999',
  '[다라우체국] 등기 수신거부 건은 반송됩니다. 배달 문의 080-000-0999',
  '[다라전자] 기사 방문 예정\n(무료) 080-000-0999',
  '[다라은행] 의심되면 수신 차단 후 080-000-0999로 신고해 주세요',
  '[다라전자] 수리 접수 안내 080-000-0999',
  '[다라광고] 주문하신 현수막을 보냈습니다',
  '그 광고 봤어? 재밌더라',
  '요즘 (광고) 문자 너무 많이 와',
  '(광고)라고 붙은 건 다 지워',
  '수신거부 어떻게 하는지 아세요',
  '엄마 그거 수신거부 080-000-0999 로 걸어봐',
  'Your code is 1234. Reply STOP to opt out',
])('returns undefined for %j', (text) => {
  expect(parseAd(text)).toBeUndefined()
})

test('width, Unicode form and invisible characters do not affect the result', async () => {
  const createDigitsArbitrary = (length: number) => fc.stringMatching(new RegExp(`^\\d{${length}}$`))
  const toFullWidth = (text: string) =>
    text.replace(/[!-~]/g, (character) => String.fromCharCode(character.charCodeAt(0) + 0xfee0))
  const transforms = fc.constantFrom(
    (text: string) => text,
    toFullWidth,
    (text: string) => text.normalize('NFD'),
    (text: string) => [...text].join('\u200b'),
    (text: string) => text.replaceAll(' ', '\u00a0').replaceAll('\n', '\r\n'),
  )
  const keyword = fc.constantFrom('무료수신거부', '무료 수신거부', '무료거부', '수신거부', '광고거부')
  const gap = fc.constantFrom('', ' ', ':', ') ', '*', '\n')
  const dash = fc.constantFrom('', '-', '.', ' ')
  await fc.assert(
    fc.property(
      fc.oneof(createDigitsArbitrary(3), createDigitsArbitrary(4)),
      createDigitsArbitrary(4),
      createDigitsArbitrary(5),
      keyword,
      gap,
      dash,
      transforms,
      (middle, last, code, keywordText, keywordGap, separator, transform) => {
        const text = createAdText(
          `문의 080-000-0999\n${keywordText}${keywordGap}${['080', middle, last].join(separator)} 인증${code}`,
        )
        expect(parseAd(transform(text))).toMatchObject({ number: `080${middle}${last}`, code })
      },
    ),
    { seed: 5, numRuns: 1000 },
  )
})

test('for any message, the number is toll-free and the code is digits', async () => {
  const token = fc.constantFrom(
    '(광고)',
    '무료거부',
    '080',
    '060',
    '0',
    '12',
    '3456',
    '-',
    ' ',
    '\n',
    '인증',
    '+82',
    '(',
    'a.com/',
    '😀',
  )
  await fc.assert(
    fc.property(fc.array(token, { maxLength: 30, size: 'max' }), (tokens) => {
      const parsed = parseAd(tokens.join(''))
      expect(parsed?.number ?? OPT_OUT_NUMBER).toMatch(/^080\d{7,8}$/)
      expect(parsed?.code ?? '00').toMatch(/^\d{2,10}$/)
    }),
    { seed: 5, numRuns: 2000 },
  )
})
