import { Tokenizer } from '@huggingface/tokenizers'
import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import { SPEECH_LANGUAGES } from '../../protocol/speech-language.ts'
import {
  detectActiveFrames,
  detectSpeechSegments,
  FRAMES_PER_SECOND,
  hasSpeechInFrames,
  splitAtPause,
} from '../audio/activity.ts'
import { SPEECH_SAMPLE_RATE } from '../audio/pcm-audio.ts'
import {
  INAUDIBLE_MARKER,
  type LocalModel,
  type SpeechRecognizer,
  type SpeedMeasurement,
  type TranscriptionHints,
} from '../engine/contract.ts'
import {
  type AlignedToken,
  type AlignedTranscript,
  type CoverageGap,
  findGaps,
  findPeakFrame,
  findRepeatStart,
  MIN_BISECTION_FRAMES,
  selectSplitRange,
} from './alignment.ts'
import { measureWhisper } from './benchmark.ts'
import { readModelJson, readWhisperConfig, type WhisperConfig } from './config.ts'
import { loadDecoder, type WhisperDecoder } from './decoder.ts'
import { ClipDecoder } from './decoder-state.ts'
import { loadEncoder, type Padding, type WhisperEncoder } from './encoder.ts'
import { extractAlphanumeric, isHallucination, isPromptEcho } from './hallucination.ts'
import { Lexicon } from './lexicon.ts'
import { getTokenProbability } from './logits.ts'
import { runBeamSearch, type TokenVocabulary } from './search.ts'

const MAX_SPLIT_DEPTH = 4
/** A shorter segment inherits the language of the clip that it was split from. */
const MIN_DETECTION_SECONDS = 2
const MIN_GAINED_BYTES = 3
/** A shorter gap that remains after splitting is treated as a cough or filler and gets no marker. */
const MIN_MARKED_FRAMES = FRAMES_PER_SECOND
const MAX_HINT_TOKENS = 100
const MAX_TOKENS_PER_SECOND = 14
/** The prior odds of Korean over English if a Korean lexicon is given. Offsets the model's bias toward English. */
const KOREAN_PRIOR_ODDS = 20
/** Ġ encodes a space in the tokenizer's alphabet. */
const NON_LETTER_PATTERN = /[Ġ.,?!-]/g

class WhisperRecognizer implements SpeechRecognizer {
  readonly #tokenVocabulary: TokenVocabulary
  readonly #config: WhisperConfig
  readonly #tokenizer: Tokenizer
  readonly #encode: WhisperEncoder
  readonly #decoder: WhisperDecoder

  constructor(config: WhisperConfig, tokenizer: Tokenizer, encode: WhisperEncoder, decoder: WhisperDecoder) {
    this.#config = config
    this.#tokenizer = tokenizer
    this.#encode = encode
    this.#decoder = decoder
    this.#tokenVocabulary = {
      endToken: config.eos_token_id,
      suppressedTokens: new Set(config.suppress_tokens),
      getLetters: (token) => tokenizer.id_to_token(token)?.replace(NON_LETTER_PATTERN, '') ?? '',
    }
  }

  async recognize(samples: Float32Array, hints: TranscriptionHints, splitDepth = 0): Promise<string> {
    // Sparse padding is several times faster, and makes loops more likely.
    let result = await this.#transcribeClip(samples, 'sparse', hints)
    if (isPromptEcho(result.text, hints.vocabulary ?? []))
      return this.recognize(samples, { ...hints, vocabulary: [] }, splitDepth)
    if (!result.isComplete && result.frameCount <= MIN_BISECTION_FRAMES) {
      result = await this.#transcribeClip(samples, 'full', { ...hints, vocabulary: [] })
    }
    const { tokens, gaps, isComplete } = result
    const text = this.#decodeWithMarkers(tokens, gaps)
    const splitRange = selectSplitRange(result)
    if (!splitRange || splitDepth === MAX_SPLIT_DEPTH) return text

    const texts: string[] = []
    for (const segment of splitAtPause(samples, ...splitRange).flatMap(detectSpeechSegments)) {
      const language = segment.length < MIN_DETECTION_SECONDS * SPEECH_SAMPLE_RATE ? result.language : hints.language
      texts.push(await this.recognize(segment, { ...hints, language }, splitDepth + 1))
    }
    const splitText = texts.filter(Boolean).join(' ')
    // If splitting yields no additional text, the gap was not speech, and the unsplit text had more context.
    const gainedBytes = Buffer.byteLength(extractAlphanumeric(splitText)) - Buffer.byteLength(extractAlphanumeric(text))
    return !isComplete || gainedBytes >= MIN_GAINED_BYTES ? splitText : text
  }

  measureSpeed(): Promise<SpeedMeasurement> {
    return measureWhisper(this.#encode, this.#decoder)
  }

  #decode(tokens: readonly AlignedToken[]): string {
    return tokens.length === 0
      ? ''
      : this.#tokenizer
          .decode(tokens.map(({ id }) => id))
          .replaceAll('\uFFFD', '')
          .trim()
  }

  #decodeWithMarkers(tokens: readonly AlignedToken[], gaps: readonly CoverageGap[]): string {
    const texts: string[] = []
    let remaining = tokens
    for (const gap of gaps.filter(({ activeFrameCount }) => activeFrameCount >= MIN_MARKED_FRAMES)) {
      const index = remaining.findLastIndex(({ frame, letters }) => letters && frame < gap.startFrame) + 1
      // The marker goes before the next word, since a token may end in mid-character.
      const wordIndex =
        index === 0
          ? 0
          : remaining.findIndex(
              ({ id }, tokenIndex) => tokenIndex >= index && this.#tokenizer.id_to_token(id)?.startsWith('Ġ'),
            )
      const end = wordIndex < 0 ? remaining.length : wordIndex
      texts.push(this.#decode(remaining.slice(0, end)), INAUDIBLE_MARKER)
      remaining = remaining.slice(end)
    }
    return [...texts, this.#decode(remaining)].filter(Boolean).join(' ')
  }

  async #transcribeClip(
    samples: Float32Array,
    padding: Padding,
    hints: TranscriptionHints,
  ): Promise<AlignedTranscript & { text: string; language?: SpeechLanguage }> {
    const config = this.#config
    const tokenizer = this.#tokenizer
    const { language, vocabulary = [], lexicon } = hints
    const decoder = new ClipDecoder(this.#decoder, await this.#encode(samples, padding))

    // Language and no-speech probabilities are computed without the prompt, which would bias both.
    const { logits } = await decoder.decodePrompt([config.decoder_start_token_id])
    const noSpeechProbability = getTokenProbability(logits, config.no_timestamps_token_id - 1)
    const languageToken =
      config.lang_to_id[`<|${language}|>`] ?? this.#detectLanguageToken(logits, lexicon ? KOREAN_PRIOR_ODDS : 1)
    const isKorean = languageToken === config.lang_to_id['<|ko|>']

    // A Korean prompt makes Whisper translate English speech into Korean.
    const promptTerms = isKorean ? vocabulary : vocabulary.filter((word) => !/[가-힣]/.test(word))
    const hintTokens = promptTerms.length === 0 ? [] : [config.prev_sot_token_id, ...this.#encodeHint(promptTerms)]
    const taskTokens = [config.decoder_start_token_id, languageToken, config.task_to_id.transcribe]
    const promptTokens = [...hintTokens, ...taskTokens, config.no_timestamps_token_id]
    const remainingPositions = config.max_target_positions - promptTokens.length
    const maxTokens = Math.min(remainingPositions, 10 + (samples.length / SPEECH_SAMPLE_RATE) * MAX_TOKENS_PER_SECOND)
    const tokenLexicon =
      isKorean && lexicon ? new Lexicon(lexicon.map((word) => tokenizer.tokenize(word).join(''))) : undefined
    const {
      tokens: ids,
      attention,
      confidence,
      isComplete,
      hasLoop,
    } = await runBeamSearch(await decoder.decodePrompt(promptTokens), this.#tokenVocabulary, maxTokens, tokenLexicon)
    const aligned = ids.map((id, index) => ({
      id,
      letters: this.#tokenVocabulary.getLetters(id),
      frame: findPeakFrame(attention[index] as Float32Array),
    }))
    const isActive = detectActiveFrames(samples)
    const frameCount = isActive.length
    const unique = aligned.slice(0, findRepeatStart(aligned, frameCount))
    const text = this.#decode(unique)
    const tokens = isHallucination({ text, noSpeechProbability, confidence }) ? [] : unique
    const gaps = findGaps(tokens, isActive).filter((gap) => hasSpeechInFrames(samples, gap.startFrame, gap.endFrame))
    const hasRepeat = hasLoop || unique.length < aligned.length
    const detectedLanguage = SPEECH_LANGUAGES.find((code) => config.lang_to_id[`<|${code}|>`] === languageToken)
    return {
      text,
      language: detectedLanguage,
      tokens,
      gaps,
      frameCount,
      isComplete: isComplete || (hasRepeat && gaps.length === 0),
    }
  }

  #encodeHint(terms: readonly string[]): number[] {
    const { ids } = this.#tokenizer.encode(` ${terms.join(' ')}.`, { add_special_tokens: false })
    return ids.filter((id) => id < this.#config.eos_token_id).slice(0, MAX_HINT_TOKENS)
  }

  /**
   * Returns the Korean or English token unless another language has probability above 0.9: short clips are often
   * misclassified.
   */
  #detectLanguageToken(logits: Float32Array, koreanOdds: number): number {
    const compareByLogit = (a: number, b: number): number => (logits[b] as number) - (logits[a] as number)
    const languages = this.#config.lang_to_id
    const [bestToken = 0] = Object.values(languages).sort(compareByLogit)
    if (getTokenProbability(logits, bestToken) > 0.9) return bestToken
    const [koreanToken, englishToken] = [languages['<|ko|>'] ?? bestToken, languages['<|en|>'] ?? bestToken]
    return koreanOdds * getTokenProbability(logits, koreanToken) > getTokenProbability(logits, englishToken)
      ? koreanToken
      : englishToken
  }
}

export async function loadWhisper({ directory, accelerator }: LocalModel): Promise<SpeechRecognizer> {
  const config = readWhisperConfig(directory)
  return new WhisperRecognizer(
    config,
    new Tokenizer(readModelJson(directory, 'tokenizer.json'), {}),
    await loadEncoder(directory, config, accelerator),
    await loadDecoder(directory, config),
  )
}
