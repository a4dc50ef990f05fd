import { splitEnglishClauses } from './english-clauses.ts'
import { splitKoreanClauses } from './korean-clauses.ts'
import { markNumbers } from './spoken-numbers.ts'

/** Matches three or more consecutive English words with their punctuation. */
const ENGLISH_SPAN = /((?:[a-z][a-z']*[ ,]+){2}[a-z][^가-힣]*(?:[.?!]|$))/

/** Returns the clauses of `speech` in lowercase, with a key as `<1>`, a number as `{1234}` and Korean unspaced. */
export function splitClauses(speech: string): string[] {
  return markNumbers(speech)
    .toLowerCase()
    .split('\n')
    .flatMap((line) => (/[가-힣]/.test(line) ? line.split(ENGLISH_SPAN) : line))
    .flatMap((span) => (/[가-힣]/.test(span) ? splitKoreanClauses(span) : splitEnglishClauses(span.trim())))
}

/** Returns only the letters, digits and key symbols of `text`, in lowercase, for comparisons of recognized speech. */
export function stripPunctuation(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\d#*]/gu, '')
}
