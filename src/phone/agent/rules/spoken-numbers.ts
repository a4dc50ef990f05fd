const KOREAN_DIGITS = ['공영빵', '일', '이', '삼', '사', '오', '육륙', '칠', '팔', '구']
export const ENGLISH_DIGITS = 'zero one two three four five six seven eight nine'.split(' ')
export const DIGIT = `[\\d${KOREAN_DIGITS.join('')}]`
const UNITS: Record<string, number> = { 십: 10, 백: 100, 천: 1000 }

const ENGLISH_DIGIT = `\\b(?:(?:double|triple) )?(?:${ENGLISH_DIGITS.join('|')}|oh?|\\d+)\\b`
const ENGLISH_RUN = new RegExp(`(?<!press )${ENGLISH_DIGIT}(?:[\\s,.-]+${ENGLISH_DIGIT})+`, 'gi')
const SEPARATOR = '(?:[\\s,.()-]|다시|국에|국|에|의)*'
const DIGIT_RUN = new RegExp(
  `(?<!press (?=\\d\\D)|[$\\d])(?:[\\d공]|(?<![가-힣])${DIGIT}|(?<=[는은])${DIGIT})(?:${SEPARATOR}${DIGIT}){2,}`,
  'gi',
)
const KOREAN_CARDINAL = /[일이삼사오육칠팔구]?천\s?(?:[일이삼사오육칠팔구]?[백십]\s?){1,2}[일이삼사오육칠팔구]?/g
const UNIT_SUFFIX = /^\s?(원|명|년|일(?!치)|시간|분|개|건|만|포인트|퍼센트|%|days|hours|dollars|points|percent)/

/** Returns the digit that `character` is or names in Korean, or '' if there is none. */
export function toDigit(character: string): string {
  const index = KOREAN_DIGITS.findIndex((names) => names.includes(character))
  return index >= 0 ? String(index) : character.replace(/\D/, '')
}

/** Converts a Sino-Korean cardinal to digits: 천이백삼십사 becomes 1234. */
export function parseKoreanCardinal(cardinal: string): string {
  const terms = [...cardinal.matchAll(/([^십백천\s])?([십백천])|([^십백천\s])$/g)]
  return String(
    terms.reduce(
      (sum, [, digit, unit = '', last]) => sum + Number(toDigit(digit ?? last ?? '1')) * (UNITS[unit] ?? 1),
      0,
    ),
  )
}

function parseEnglishDigits(run: string): string {
  const digits = run
    .toLowerCase()
    .replace(/\b(?!double|triple)[a-z]+/g, (name) => String(Math.max(0, ENGLISH_DIGITS.indexOf(name))))
    .replace(/(double|triple) (\d)/g, (_, factor, digit: string) => digit.repeat(factor === 'double' ? 2 : 3))
  return digits.replace(/\D/g, '').length < 3 ? run : digits
}

/** Marks `run` as a number, excluding a trailing menu key and trailing syllables that are homophones of digits. */
function markDigitRun(run: string, suffix: string): string {
  const [, number, key] =
    (/^\s?번(?!\s?(호|입니다|이|으로))/.test(suffix) && run.match(/^(.*\S[^\s,.])([\s,.]+\S)$/)) || []
  if (number) return markDigitRun(number, '') + key
  const digits = [...run].map(toDigit).join('')
  // 이 is also a demonstrative and a particle: 일이삼사이 맞으면, 1234이며.
  if (run.endsWith('이') && (/\d[\s.,]*이$/.test(run) || digits.length === 12 || digits.length === 5))
    return run.replace(/^(.*?)([\s.,]*이)$/, (_, head, tail) => markDigitRun(head, '') + tail)
  const isQuantity = digits.length < 7 && (UNIT_SUFFIX.test(suffix) || /^\d{1,3}\s?일/.test(run))
  const minLength = /\d/.test(run) || suffix.startsWith('입니다') ? 3 : 4
  return digits.length < minLength || isQuantity || /^0[18]0$/.test(digits) ? run : `{${digits}}`
}

/** Replaces each phone number or code in `text`, in digits or in number words, with `{DIGITS}`. */
export function markNumbers(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[{}<>]/g, ' ')
    .replace(ENGLISH_RUN, parseEnglishDigits)
    .replace(KOREAN_CARDINAL, parseKoreanCardinal)
    .replace(/01\d[\s-]*(?:[*x○]{3,4}|별별별별?)[\s-]*(?=\d{4})/g, '끝자리 ')
    .replace(DIGIT_RUN, (run, index: number, input: string) => markDigitRun(run, input.slice(index + run.length)))
}

/** Replaces each phone number or code in `text` with `[number]`. */
export function maskNumbers(text: string): string {
  return markNumbers(text).replace(/\{\d+\}/g, '[number]')
}
