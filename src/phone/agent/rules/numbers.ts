import { combinePatterns } from './patterns.ts'

/** `close` has one digit missing or a miscounted repetition, a typical recognition error for 공공공공. */
export type ReadBackMatch = 'mine' | 'close' | 'other'

/** Returns `number` in national format: digits only, with the country code 82 replaced by a leading zero. */
export function toNationalDigits(number: string): string {
  return number
    .normalize('NFKC')
    .replace(/\D/g, '')
    .replace(/^820?(?=1\d{8,9}$)/, '0')
}

function isSubsequence(short: string, long: string): boolean {
  let matchedCount = 0
  for (const digit of long) if (digit === short[matchedCount]) matchedCount++
  return matchedCount === short.length
}

export function compareNumbers(recognized: string, expected: string): ReadBackMatch {
  const digits = toNationalDigits(recognized)
  if (digits === expected || digits === `1${expected}`) return 'mine'
  // The 이 of 입니다 may be recognized as a trailing digit 2.
  if (
    digits.endsWith('2') &&
    digits.length > expected.length &&
    compareNumbers(digits.slice(0, -1), expected) !== 'other'
  ) {
    return 'close'
  }
  const [short, long] = digits.length < expected.length ? [digits, expected] : [expected, digits]
  const collapseRepeats = (number: string): string => number.replace(/(\d)\1+/g, '$1')
  const isRecognitionError =
    isSubsequence(short, long) &&
    (long.length - short.length <= 1 || collapseRepeats(digits) === collapseRepeats(expected))
  return isRecognitionError && digits.endsWith(expected.slice(-4)) ? 'close' : 'other'
}

/** Matches toll-free and nationwide service numbers, which cannot be a caller's number. */
const SERVICE_NUMBER = /^(080\d{7,8}|1[568]\d{6}|1?8(00|88|77|66|55|44|33)\d{7})$/

/** Matches the context of a number that is the advertiser's, an example or a reference. */
const UNRELATED_NUMBER = combinePatterns(
  /고객센터|콜센터|문의(?!하신|주신)|상담|대표(번호|전화)|예를들|예시|[와과]같이|처럼|접수번호|처리번호|발신된광고|에서(보낸|발송)/,
  /\}[을를은는]?(제외|빼|뺀|포함|부터)|\}번?으?로(다시|(전화|연락)(주세|주십|주시|해주|하세|하십|하시|바랍))/,
  /\b(call us|contact us|reach us|questions|customer (service|care|support)|for example|such as|reached|(confirmation|reference|ticket|case) number|please call|messages from)\b/,
)
const NUMBER_SUFFIX = /끝|뒷|뒤|마지막|\b(ending|ends|last)\b/
const CODE_CONTEXT = /(인증|업체|고유|식별|승인)번호|코드|(?<!area )\bcode\b/
const READ_BACK_CONTEXT =
  /(전화|휴대폰|핸드폰|발신|[하거으르]신|님의?)번호[는가,]|\b(number (is|as)|calling from|you entered)\b/

/** Compares each number in `clauses` with the user's number or the code. A field is undefined if none was read back. */
export function matchReadBacks(clauses: string[], myNumber: string, code: string | null | undefined) {
  const readBacks: { number?: ReadBackMatch; code?: ReadBackMatch } = {}
  for (const clause of clauses) {
    for (const { 1: digits = '', index } of clause.matchAll(/\{(\d+)\}/g)) {
      // Only the text between the adjacent keys is context for the number.
      const context = `${clause.slice(0, index).split('>').at(-1)?.slice(-40)}${clause.slice(index, index + digits.length + 14).split('<')[0]}`
      const isSuffix = digits.length < 9 && NUMBER_SUFFIX.test(context)
      let match: ReadBackMatch | undefined
      if (digits === myNumber) match = 'mine'
      else if (SERVICE_NUMBER.test(digits) || UNRELATED_NUMBER.test(context)) continue
      else if (code && (digits === code || (digits.length < 9 && CODE_CONTEXT.test(context))))
        readBacks.code = compareNumbers(digits, code)
      else if (isSuffix) match = myNumber.endsWith(digits) ? 'mine' : 'other'
      else if (digits.length >= 7) match = compareNumbers(digits, myNumber)
      else if (READ_BACK_CONTEXT.test(clause)) match = myNumber.endsWith(digits) ? 'close' : 'other'
      if (match && readBacks.number !== 'other') readBacks.number = match
    }
  }
  return readBacks
}
