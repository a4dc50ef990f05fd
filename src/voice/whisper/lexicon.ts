/** The candidate word segmentations of the text so far: maps the incomplete last word to the accumulated cost. */
export type SegmentationCosts = ReadonlyMap<string, number>

// Costs are in log-probability units. The per-word cost favors one long word over a sequence of particles.
const WORD_COST = 0.3
/** A Hangul syllable is three bytes. */
const UNKNOWN_BYTE_COST = 2 / 3

export const EMPTY_SEGMENTATION: SegmentationCosts = new Map([['', 0]])

export function getMinCost(segmentation: SegmentationCosts): number {
  return Math.min(...segmentation.values())
}

/**
 * Scores a text by how many of its bytes are outside a word list. Both use the tokenizer's byte-level alphabet, since a
 * token may end in mid-syllable. Spaces are ignored, and digits and Latin letters cost 0.
 */
export class Lexicon {
  readonly #words: Set<string>
  readonly #prefixes: Set<string>

  constructor(words: readonly string[]) {
    this.#words = new Set(words)
    this.#prefixes = new Set(words.flatMap((word) => [...word].map((_, index) => word.slice(0, index + 1))))
  }

  appendLetters(previous: SegmentationCosts, letters: string): SegmentationCosts {
    return [...letters].reduce((segmentation, letter) => this.#appendLetter(segmentation, letter), previous)
  }

  #appendLetter(previous: SegmentationCosts, letter: string): SegmentationCosts {
    const next = new Map<string, number>()
    const updateCost = (prefix: string, cost: number): void =>
      void next.set(prefix, Math.min(cost, next.get(prefix) ?? cost))
    for (const [prefix, cost] of previous) {
      const word = prefix + letter
      const wordCost = prefix === '' ? cost + WORD_COST : cost
      if (prefix === '') updateCost('', letter <= '~' ? cost : cost + UNKNOWN_BYTE_COST)
      if (this.#prefixes.has(word)) updateCost(word, wordCost)
      if (this.#words.has(word)) updateCost('', wordCost)
    }
    return next
  }
}
