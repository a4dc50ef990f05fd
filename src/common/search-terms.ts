import { toSingleLine } from './single-line.ts'

export function parseSearchTerms(query: string): string[] {
  return [...new Set(query.normalize('NFC').split(/[\s\p{Cc}]+/u))].filter((term) => term !== '')
}

/**
 * Returns a case-insensitive pattern that matches any of `terms` literally. `split` puts its matches at odd indexes.
 */
export function createTermPattern(terms: readonly string[]): RegExp {
  const literals = terms
    .toSorted((a, b) => b.length - a.length)
    .map((term) => term.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'))
  return new RegExp(`(${literals.join('|') || '(?!)'})`, 'iu')
}

const SNIPPET_PREFIX_LENGTH = 24
const SNIPPET_LENGTH = 140

/** Returns the text around the first match of `pattern`, or undefined if there is no match. */
export function extractSnippet(text: string, pattern: RegExp): string | undefined {
  const matchIndex = text.search(pattern)
  if (matchIndex < 0) return undefined
  if (matchIndex <= SNIPPET_PREFIX_LENGTH) return toSingleLine(text, SNIPPET_LENGTH)
  const prefix = text.slice(matchIndex - SNIPPET_PREFIX_LENGTH, matchIndex).replace(/^\S*\s+/, '')
  return `…${toSingleLine(prefix + text.slice(matchIndex, matchIndex + SNIPPET_LENGTH * 4), SNIPPET_LENGTH)}`
}
