import type { DecoderState } from './decoder-state.ts'
import { EMPTY_SEGMENTATION, getMinCost, type Lexicon, type SegmentationCosts } from './lexicon.ts'
import { findLoopStart, getTopTokens } from './logits.ts'

export interface TokenVocabulary {
  /** The end-of-text token. Higher ids are control and timestamp tokens. */
  endToken: number
  suppressedTokens: ReadonlySet<number>
  /** Returns the bytes of `token` without spaces and punctuation. */
  getLetters(token: number): string
}

export interface SearchResult {
  tokens: number[]
  /** For each token, the attention to each frame of the clip. */
  attention: Float32Array[]
  /** The mean log probability per token, excluding lexicon cost. */
  confidence: number
  /** True if decoding produced the end token instead of stopping at a loop or at `maxTokens`. */
  isComplete: boolean
  /** True if decoding stopped at a loop. `tokens` then contains only its first cycle. */
  hasLoop: boolean
}

interface Hypothesis {
  tokens: number[]
  attention: Float32Array[]
  letters: string
  segmentation: SegmentationCosts
  logProbability: number
  /** `logProbability` minus the lexicon cost. */
  score: number
  /** True if every token had the highest logit at its step. */
  isGreedy: boolean
  /** The state before the last token. */
  decoderState: DecoderState
}

const BEAM_WIDTH = 4
/**
 * Hypotheses this far below the best score are pruned, so clear speech keeps one hypothesis and decodes at greedy
 * speed.
 */
const PRUNING_MARGIN = 4
const CANDIDATES_PER_STEP = 24
/** Two Hangul syllables. A misrecognized word is often one syllable longer than the correct one. */
const MAX_SKIPPED_BYTES = 6

/** Returns the top `BEAM_WIDTH` hypotheses with distinct `letters` by descending score, plus the greedy hypothesis. */
function pruneHypotheses(hypotheses: Hypothesis[]): Hypothesis[] {
  const ranked = hypotheses.toSorted((a, b) => b.score - a.score)
  const minScore = (ranked[0]?.score ?? 0) - PRUNING_MARGIN
  const best = ranked
    .filter(
      ({ letters, score }, index) =>
        score > minScore && ranked.findIndex((candidate) => candidate.letters === letters) === index,
    )
    .slice(0, BEAM_WIDTH)
  return [...new Set([...best, ...ranked.filter(({ isGreedy }) => isGreedy)])]
}

/**
 * Returns the most probable sequence of at most `maxTokens` tokens. With `lexicon`, runs a beam search that favors its
 * words over phonetically similar ones; without it, decodes greedily.
 */
export async function runBeamSearch(
  initialState: DecoderState,
  vocabulary: TokenVocabulary,
  maxTokens: number,
  lexicon?: Lexicon,
): Promise<SearchResult> {
  const { endToken, suppressedTokens } = vocabulary
  const extendHypothesis = (
    hypothesis: Omit<Hypothesis, 'score' | 'decoderState'>,
    decoderState: DecoderState,
  ): Hypothesis[] =>
    getTopTokens(decoderState.logits, endToken, suppressedTokens, lexicon ? CANDIDATES_PER_STEP : 1).flatMap(
      ({ token, logProbability }, index) => {
        // Ending early must not avoid the cost of unknown words: Korean negation is at the end of the sentence.
        if (token === endToken && index > 0) return []
        const letters = token === endToken ? '.' : vocabulary.getLetters(token)
        const segmentation = lexicon?.appendLetters(hypothesis.segmentation, letters) ?? hypothesis.segmentation
        return {
          tokens: [...hypothesis.tokens, token],
          attention: [...hypothesis.attention, decoderState.attention],
          letters: hypothesis.letters + letters,
          segmentation,
          logProbability: hypothesis.logProbability + logProbability,
          score: hypothesis.logProbability + logProbability - getMinCost(segmentation),
          isGreedy: hypothesis.isGreedy && index === 0,
          decoderState,
        }
      },
    )
  const hasEndToken = ({ tokens }: Hypothesis): boolean => tokens.at(-1) === endToken
  const isTerminal = (hypothesis: Hypothesis): boolean =>
    hasEndToken(hypothesis) || hypothesis.tokens.length >= maxTokens || findLoopStart(hypothesis.tokens) !== undefined

  let hypotheses = pruneHypotheses(
    extendHypothesis(
      { tokens: [], attention: [], letters: '', segmentation: EMPTY_SEGMENTATION, logProbability: 0, isGreedy: true },
      initialState,
    ),
  )
  while (hypotheses.some((hypothesis, index) => (index === 0 || hypothesis.isGreedy) && !isTerminal(hypothesis))) {
    const extensions = hypotheses.map(async (hypothesis) =>
      isTerminal(hypothesis)
        ? [hypothesis]
        : extendHypothesis(hypothesis, await hypothesis.decoderState.appendToken(hypothesis.tokens.at(-1) as number)),
    )
    hypotheses = pruneHypotheses((await Promise.all(extensions)).flat())
  }
  const best = hypotheses[0] as Hypothesis
  const greedy = hypotheses.find((hypothesis) => hypothesis.isGreedy) ?? best
  // Omitting unknown words must not win either: it would associate a menu's keys with the wrong options.
  const selected =
    hasEndToken(greedy) && best.letters.length <= greedy.letters.length - MAX_SKIPPED_BYTES ? greedy : best
  const tokens = selected.tokens.slice(0, hasEndToken(selected) ? -1 : findLoopStart(selected.tokens))
  return {
    tokens,
    attention: selected.attention.slice(0, tokens.length),
    confidence: selected.logProbability / selected.tokens.length,
    isComplete: hasEndToken(selected),
    hasLoop: !hasEndToken(selected) && tokens.length < selected.tokens.length,
  }
}
