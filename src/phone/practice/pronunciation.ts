import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import { normalizeForSpeech } from '../../voice/text/normalize-for-speech.ts'

const KOREAN_DIGITS = '공일이삼사오육칠팔구'
const NUMBER_PATTERN = /(?<![\d,])(?:\d{2,4}-){0,2}\d{4,}(?![\d-]|\s?[원명년])/g

/** Groups the digits of long numbers in pairs and inserts a pause before a key, as in Korean announcements. */
function insertKoreanPauses(prompt: string): string {
  return prompt
    .replace(NUMBER_PATTERN, (number) =>
      number
        .replace(/^(01\d)(\d{3,4})(\d{4})$/, '$1-$2-$3')
        .replace(/\d/g, (digit) => KOREAN_DIGITS.charAt(Number(digit)))
        .replaceAll('-', ', '),
    )
    .replace(/(?<=[공영][일이칠][공영]) (?=[공영일이삼사오육칠팔구]{3})/g, ', ')
    .replace(
      /(?<![가-힣])([공영일이삼사오육칠팔구]{2})([공영일이삼사오육칠팔구]{2})(,? ?)/g,
      (_, first, second, gap) => {
        return `${first} ${second}${gap ? ', ' : ' '}`
      },
    )
    .replace(
      /(?<![가-힣])(?<![공영일이삼사오육칠팔구] )([일이삼사오육칠팔구]) 번(?!호)/g,
      (_, key) => `${KOREAN_DIGITS.indexOf(key)}번`,
    )
    .replace(/(?<=[가-힣]) (?=\d번)/g, ', ')
}

/** Rewrites `prompt` for speech synthesis: numbers digit by digit, `#` and `*` by name. */
export function toSpokenText(prompt: string, language: SpeechLanguage): string {
  const normalized = prompt.normalize('NFC').replace(/\([#*]\)/g, '')
  if (language === 'ko') return normalizeForSpeech(insertKoreanPauses(normalized), language)
  return normalized
    .replace(NUMBER_PATTERN, (number) => [...number].join(' ').replaceAll(' -', ','))
    .replaceAll('#', 'pound')
    .replaceAll('*', 'star')
}
