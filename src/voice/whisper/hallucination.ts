export interface TranscriptCandidate {
  text: string
  /** The mean log probability of the tokens. */
  confidence: number
  /** The probability of the no-speech token. Always 0 for the turbo model. */
  noSpeechProbability: number
}

// Phrases that accompany closing music in the subtitles of Whisper's training data.
const SUBTITLE_OUTRO_PATTERN =
  /^(you|thanks?(you)?forwatching|시청해주셔서(감사|고맙)[가-힣]*|구독과좋아요[가-힣]*|다음영상에서만나요|이시각세계였습니다|mbc뉴스[가-힣]*)$/

export function extractAlphanumeric(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}

/** Returns whether `text` was probably generated from audio without speech. */
export function isHallucination({ text, confidence, noSpeechProbability }: TranscriptCandidate): boolean {
  const letters = extractAlphanumeric(text)
  return (
    letters === '' ||
    SUBTITLE_OUTRO_PATTERN.test(letters) ||
    confidence < -2 ||
    (noSpeechProbability > 0.6 && confidence < -1)
  )
}

/**
 * Returns whether `text` repeats consecutive `vocabulary` terms. Whisper may echo its prompt for unintelligible audio.
 */
export function isPromptEcho(text: string, vocabulary: readonly string[]): boolean {
  const letters = extractAlphanumeric(text)
  return vocabulary.slice(1).some((_, index) => {
    const terms = vocabulary.slice(index, index + 3)
    return terms.length >= Math.min(3, vocabulary.length) && letters.includes(extractAlphanumeric(terms.join('')))
  })
}
