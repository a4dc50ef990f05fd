import { numberToHangul, susa } from 'es-hangul'
import type { SpeechLanguage } from '../../protocol/speech-language.ts'

const KOREAN_DIGITS = '공일이삼사오육칠팔구'
/** Matches phone numbers and codes, which are pronounced digit by digit. */
const DIGIT_STRING = /(?<![\d.,])(?:\d{2,4}-\d{3,4}-\d{4}|1[568]\d\d-\d{4}|0\d{2,}|\d{8,})(?!\d)/g
/** Matches a number before a counter that requires native Korean numerals: 세 개, not 삼 개. */
const NATIVE_COUNT = /(?<![\d.,])([1-9]\d?) ?(?=개(?!월)|명|시간|시(?![가-힣])|시[에부까]|살|마리|가지|줄|자리)/g
const KOREAN_SYMBOL_NAMES: Record<string, string> = { '#': ' 우물정자', '*': ' 별표', '%': ' 퍼센트' }

/** Separates the digits with spaces; otherwise TTS models pronounce them as one word. */
function spellDigits(digits: string): string {
  return [...digits]
    .map((digit) => KOREAN_DIGITS[Number(digit)] ?? ',')
    .join(' ')
    .replaceAll(' ,', ',')
}

/**
 * Expands the parts of `text` that TTS models mispronounce: phone numbers (read as amounts), and digits and symbols in
 * Korean.
 */
export function normalizeForSpeech(text: string, language: SpeechLanguage): string {
  const composed = text.normalize('NFC')
  if (language === 'en') return composed.replace(DIGIT_STRING, (digits) => [...digits].join(' ').replaceAll(' -', ','))
  return composed
    .replace(DIGIT_STRING, spellDigits)
    .replace(NATIVE_COUNT, (_, count: string) => `${susa(Number(count), true)} `)
    .replace(/\d+(?:\.\d+)+/g, (number) =>
      number.replace(/\.(\d+)/g, (_, fraction: string) => ` 점 ${spellDigits(fraction)}`),
    )
    .replace(/\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15}/g, (number) => numberToHangul(Number(number.replaceAll(',', ''))))
    .replace(/[#*%]/g, (symbol) => KOREAN_SYMBOL_NAMES[symbol] ?? '')
}
