import { z } from 'zod'

/** Claude Code rejects a tool result of more than 25,000 tokens, and Hangul can take one token per syllable. */
const PAGE_LENGTH = 16_000

export const pageNumberSchema = z.int().min(1).max(1_000_000).default(1)

/** Returns the 1-based `page` of `text`, with a footer for the model if there are more pages. */
export function getTextPage(text: string, page: number): string {
  const pageCount = Math.max(1, Math.ceil(text.length / PAGE_LENGTH))
  if (page > pageCount) throw new Error(`There are only ${pageCount} pages.`)
  // The API rejects half of a surrogate pair, so a pair that spans two pages goes to the first.
  const alignOffset = (offset: number): number => offset + Number((text.codePointAt(offset - 1) ?? 0) > 0xffff)
  const pageText = text.slice(alignOffset((page - 1) * PAGE_LENGTH), alignOffset(page * PAGE_LENGTH)).toWellFormed()
  return pageCount > 1 ? `${pageText}\n\n(Page ${page} of ${pageCount}. Ask for another with \`page\`.)` : pageText
}
