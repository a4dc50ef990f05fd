import { getFirstSentenceLength, hasAlphanumeric } from './sentences.ts'

const FENCE_PATTERN = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})/
const LINE_PREFIX_PATTERN = /^[\s>]*(?:#{1,6}\s+|(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?)?/
const TABLE_OR_INDENTED_CODE = /^(?:\s*\||(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)])\s))/
/** Matches an incomplete line that could still match any of the patterns above. */
const AMBIGUOUS_PREFIX_PATTERN = /^(?:[\s>#*+\-\d.)`~[\]x]*$|[\s>*+\-\d.)]*(?:```|~~~))/
const INLINE_CODE = /`+([^`\n]*)(`+|$)/g
/** Greater than the maximum sentence length. */
const LOOKAHEAD_CHARACTERS = 256

/** Converts `markdown` to plain text for synthesis. Short identifiers in backticks are kept; other code is removed. */
function stripMarkdown(markdown: string): string {
  return markdown
    .replace(INLINE_CODE, (_, code: string) => (/^[\p{L}\p{N} ._-]{1,30}$/u.test(code) ? code : ''))
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/https?:\/\/\S*[^\s.,!?)]|<\/?[a-z][^>]*>|\*+|~~|\p{Extended_Pictographic}|\u200d|\ufe0f/gu, '')
    .replace(/[\s_]+/g, ' ')
    .trim()
}

/** Splits streamed Markdown chunks into plain-text sentences. Code blocks and tables are skipped. */
export class SentenceStream {
  #pending = ''
  #isInProse = false
  #fence?: string

  /** Appends `chunk` and returns the sentences that it completes. */
  push(chunk: string): string[] {
    // A long skipped line is not rescanned until its newline arrives.
    const isSkipping = !this.#isInProse && this.#pending.length > LOOKAHEAD_CHARACTERS && !chunk.includes('\n')
    this.#pending += chunk
    if (isSkipping) return []
    const sentences: string[] = []
    while (this.#isInProse || this.#startLine()) {
      if (!this.#isInProse) continue
      const masked = this.#pending
        .slice(0, LOOKAHEAD_CHARACTERS)
        .replace(INLINE_CODE, (code) => 'x'.repeat(code.length))
      const length = getFirstSentenceLength(masked)
      if (length === undefined) break
      const sentence = this.#consume(length)
      this.#isInProse = !sentence.endsWith('\n')
      sentences.push(stripMarkdown(sentence))
    }
    return sentences.filter(hasAlphanumeric)
  }

  /** Returns the remaining sentences and resets the stream for the next text block. */
  flush(): string[] {
    const sentences = this.push('\n')
    this.#fence = undefined
    return sentences
  }

  /**
   * Consumes a skipped line or the prefix of a prose line. Returns false if more input is needed to classify the line.
   */
  #startLine(): boolean {
    const newlineIndex = this.#pending.indexOf('\n')
    const line = newlineIndex < 0 ? this.#pending : this.#pending.slice(0, newlineIndex)
    const fence = FENCE_PATTERN.exec(line)?.[1]
    const isSkipped = this.#fence !== undefined || fence !== undefined || TABLE_OR_INDENTED_CODE.test(line)
    if (newlineIndex < 0 && (isSkipped || AMBIGUOUS_PREFIX_PATTERN.test(line))) return false
    if (this.#fence === undefined) this.#fence = fence
    else if (fence?.startsWith(this.#fence) && line.trimEnd().endsWith(fence)) this.#fence = undefined
    this.#consume(isSkipped ? newlineIndex + 1 : (LINE_PREFIX_PATTERN.exec(line)?.[0].length ?? 0))
    this.#isInProse = !isSkipped
    return true
  }

  #consume(length: number): string {
    const consumed = this.#pending.slice(0, length)
    this.#pending = this.#pending.slice(length)
    return consumed
  }
}
