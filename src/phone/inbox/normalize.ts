// Unicode classifies Hangul fillers as letters, but senders use them as spaces to evade filters.
const INVISIBLE = /\p{Default_Ignorable_Code_Point}|\u20e3|\ufffc|\u2800/gu
const DASHES = /[\p{Pd}\u2212\u2500\u2501\u30fc\u1173\u119e]/gu
const LINE_BREAKS = /\r\n?|[\v\f\u0085\u2028\u2029]/g
/** Circled digits that NFKC does not decompose, in runs of 1 to 9. */
const DINGBATS = '❶❷❸❹❺❻❼❽❾➀➁➂➃➄➅➆➇➈➊➋➌➍➎➏➐➑➒⓵⓶⓷⓸⓹⓺⓻⓼⓽'
const DINGBAT = new RegExp(`[⓿${DINGBATS}]`, 'g')

const SPOKEN_DIGITS = '공일이삼사오육칠팔구'
const SPOKEN_NUMBER = /[공영][ .-]?팔[ .-]?[공영](?:[ .-]{0,3}[공영일이삼사오육륙칠팔구\d]){7,8}/g
/** Matches a phone number with letters substituted for 0 and 1. */
const OBFUSCATED_NUMBER = /(?<![A-Za-z\d])[0OoОоΟο]8[0OoОоΟο](?:[ .)-]{0,3}[\dOoОоΟοlI]){7,8}(?![A-Za-z\d])/g

/** "080무료거부 500-0157": the 080 belongs to both the label and the number. */
const SPLIT_NUMBER = /(?<!\d)080 ?((?:무료|수신| )*거부[^\p{L}\d]{0,3})(?=[1-9]\d{2,3}[ .-]\d{4}(?!\d))(?!1[5-8]\d\d)/gu

function parseHangulDigit(syllable: string): string {
  return String(SPOKEN_DIGITS.indexOf(syllable === '영' ? '공' : syllable === '륙' ? '육' : syllable))
}

/** Unicode encodes the digits 0 to 9 of each script at consecutive code points. */
function toAsciiDigit(digit: string): string {
  const codePoint = digit.codePointAt(0) ?? 0
  let zeroCodePoint = codePoint
  while (/\p{Nd}/u.test(String.fromCodePoint(zeroCodePoint - 1))) zeroCodePoint--
  return String((codePoint - zeroCodePoint) % 10)
}

function normalizeCharacters(text: string): string {
  return text
    .replace(INVISIBLE, '')
    .normalize('NFKC')
    .replace(LINE_BREAKS, '\n')
    .replace(DASHES, '-')
    .replace(/[^\P{Nd}0-9]/gu, toAsciiDigit)
    .replace(DINGBAT, (digit) => String((DINGBATS.indexOf(digit) % 9) + 1))
}

/** Returns `text` with composed Hangul, ASCII digits and dashes, and no invisible characters. */
export function normalizeMessageText(text: string): string {
  return (/[^\n -~가-힣]/.test(text) ? normalizeCharacters(text) : text)
    .replace(/\t[ \t]*| [ \t]+/g, ' ')
    .replace(SPLIT_NUMBER, (_, label) => `${label}080-`)
    .replace(SPOKEN_NUMBER, (number) => number.replace(/[가-힣]/g, parseHangulDigit))
    .replace(OBFUSCATED_NUMBER, (number) => number.replace(/[OoОоΟο]/g, '0').replace(/[lI]/g, '1'))
}
