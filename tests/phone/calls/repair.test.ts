import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parsePrompt } from '../../../src/phone/agent/parse-prompt.ts'
import { COMPLETION_VERBS, KOREAN_LEXICON } from '../../../src/phone/agent/rules/korean-lexicon.ts'
import { correctKoreanTranscript } from '../../../src/phone/agent/rules/repair.ts'
import { USER_PHONE_NUMBER } from './flows/script.ts'

const hasConfirmation = (speech: string) =>
  /done|already/.test(parsePrompt(speech, { caller: { myNumber: USER_PHONE_NUMBER } }).result?.status ?? '')

test.each([
  ['수신커브가완뇨되었습니다', '수신거부가완료되었습니다'],
  ['이미스싱커부처리가', '이미수신거부처리가'],
  ['수신거부철이가끝났습니다', '수신거부처리가끝났습니다'],
  ['수신거부몽녹에', '수신거부목록에'],
  ['광고가4단되었습니다', '광고가차단되었습니다'],
  ['번호풀러주세요', '번호불러주세요'],
  ['수신거부를회제하시려면', '수신거부를해제하시려면'],
])('%s is corrected to %s', (recognized, expected) => expect(correctKoreanTranscript(recognized)).toBe(expected))

test('known words are unchanged, in any order', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...KOREAN_LEXICON), { maxLength: 8 }), (words) => {
      expect(correctKoreanTranscript(words.join(''))).toBe(words.join(''))
    }),
    { seed: 80 },
  )
})

test('unrelated verbs are not corrected to an opt-out confirmation', () => {
  const verbs =
    `개편 검토 결정 경과 공개 공지 교체 구분 기각 누락 만료 말소 무시 반송 반납 발급 발생 배정 변동 보관 분류 상실
    생략 선정 설명 설치 소멸 수정 수집 시작 시행 신고 신설 심사 약정 연기 연장 예고 오픈 완화 이관 이동 인정 작성 전환 점검
    접촉 정리 정산 정정 제공 제한 조사 조정 종결 증가 지급 지정 차감 착오 처분 철수 철거 청구 초기화 추천 측정 통보 통합 파기
    판정 폐기 폐지 포함 해소 해약 확대 확보 환불 회수 적립 적발 등재 동결 신축 요약 진단 차용 반대 반복`.split(/\s+/)
  expect(verbs.filter((verb) => hasConfirmation(`수신거부가 ${verb}되었습니다.`))).toEqual([])
  expect(
    verbs.filter((verb) =>
      COMPLETION_VERBS.includes(correctKoreanTranscript(`수신거부${verb}을완료했습니다`).slice(4, 6)),
    ),
  ).toEqual([])
})

test('one misrecognized phoneme never turns a rejection, a reversal or a future statement into a confirmation', () => {
  const sentences = [
    ...['해제', '철회', '취소', '해지', '보류'].flatMap((verb) => [
      `수신거부가 [${verb}]되었습니다`,
      `수신거부 [${verb}]가 완료되었습니다`,
    ]),
    '수신거부가 완료되[지않았]습니다',
    '수신거부가 완료[됩니]다',
    '수신[동의]가 완료되었습니다',
  ]
  // A syllable's code is (initial × 21 + vowel) × 28 + final.
  const listPhoneticNeighbors = (syllable: string) => {
    const code = syllable.charCodeAt(0) - 0xac00
    return [
      [588, 19],
      [28, 21],
      [1, 28],
    ]
      .flatMap(([unit, count]) =>
        Array.from({ length: count }, (_, phoneme) => code + (phoneme - (Math.floor(code / unit) % count)) * unit),
      )
      .map((other) => String.fromCharCode(0xac00 + other))
  }
  const misrecognized = sentences.flatMap((sentence) => {
    const [before, word, after] = sentence.split(/[[\]]/)
    return [...word].flatMap((syllable, position) =>
      listPhoneticNeighbors(syllable).map((other) => before + [...word].with(position, other).join('') + after),
    )
  })
  expect(misrecognized.filter(hasConfirmation)).toEqual([])
})
