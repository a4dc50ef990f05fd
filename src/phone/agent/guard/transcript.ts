import { splitClauses, stripPunctuation } from '../rules/clauses.ts'

export interface Transcript {
  /** The text as the model received it. */
  maskedText: string
  clauses: string[]
  /** `clauses`, grouped by the long pauses between the repetitions of a prompt. */
  readings: string[][]
  /** The words of the call that may name the business or its ads. */
  context: string
}

const MIN_QUOTE_LENGTH = 3

/** Returns the sentences of `maskedText` around the last occurrence of `quote`, or undefined if there is none. */
export function locateQuote(quote: string, { maskedText }: Transcript) {
  const sentences = maskedText.split(/(?<=[.?!])\s+|\n/)
  const quoteText = stripPunctuation(quote)
  const start = stripPunctuation(maskedText).lastIndexOf(quoteText)
  if (quoteText.length < MIN_QUOTE_LENGTH || start < 0) return undefined
  const parts = { before: '', quoted: '', after: '' }
  let offset = 0
  for (const sentence of sentences) {
    const end = offset + stripPunctuation(sentence).length
    parts[end <= start ? 'before' : offset < start + quoteText.length ? 'quoted' : 'after'] += ` ${sentence}`
    offset = end
  }
  return {
    before: splitMaskedClauses(parts.before),
    quoted: splitMaskedClauses(parts.quoted),
    after: splitMaskedClauses(parts.after),
  }
}

export function splitMaskedClauses(maskedText: string): string[] {
  return splitClauses(maskedText.replaceAll('[number]', '0000'))
}
