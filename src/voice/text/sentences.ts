import type { SpeechLanguage } from '../../protocol/speech-language.ts'

const MAX_SENTENCE_LENGTH = 240
// A period ends a sentence only before whitespace, and not after an initial or a common abbreviation.
const SENTENCE_END = /(?<!\b(?:[A-Z]|Mrs?|Ms|Dr|vs|e\.g|i\.e))[.!?…]+["'”’)*_]*\s|[。！？]|\n/

/** Returns the length of the first sentence in `text`, or undefined if it may be incomplete. */
export function getFirstSentenceLength(text: string): number | undefined {
  const head = text.slice(0, MAX_SENTENCE_LENGTH)
  const match = SENTENCE_END.exec(head)
  if (match) return match.index + match[0].length
  if (text.length <= MAX_SENTENCE_LENGTH) return undefined
  return head.lastIndexOf(', ') + 1 || head.lastIndexOf(' ') + 1 || MAX_SENTENCE_LENGTH
}

export function hasAlphanumeric(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text)
}

export function splitSentences(text: string): string[] {
  const sentences: string[] = []
  for (let remainder = text; remainder;) {
    const length = getFirstSentenceLength(remainder) ?? remainder.length
    sentences.push(remainder.slice(0, length).trim())
    remainder = remainder.slice(length)
  }
  return sentences.filter(hasAlphanumeric)
}

/**
 * Returns `ko` if `text` contains any Hangul, since Korean often includes English terms, and `fallback` if it has no
 * letters.
 */
export function detectLanguage(text: string, fallback: SpeechLanguage): SpeechLanguage {
  if (/\p{Script=Hangul}/u.test(text)) return 'ko'
  return /[a-z]/i.test(text) ? 'en' : fallback
}
