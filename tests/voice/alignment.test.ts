import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitAtPauses } from '../../src/voice/audio/activity.ts'
import { findGaps, findRepeatStart, selectSplitRange } from '../../src/voice/whisper/alignment.ts'

const SENTENCE = 'please open the window and water the garden'.split(' ')
const FRAMES_PER_TOKEN = 15
const SENTENCE_FRAMES = SENTENCE.length * FRAMES_PER_TOKEN

function alignWords(words: string[], startFrame: number) {
  return words.map((letters, index) => ({
    id: SENTENCE.indexOf(letters),
    letters,
    frame: startFrame + index * FRAMES_PER_TOKEN,
  }))
}

const firstSentence = alignWords(SENTENCE, 5)

test.each([
  ['exactly', alignWords(SENTENCE, 5)],
  ['with other words in it', alignWords(['police', ...SENTENCE.slice(1, 5), 'walker', 'the', 'garden'], 7)],
  ['while attending to the padding', alignWords(SENTENCE, 400)],
  ['only in its last words', firstSentence.slice(-2)],
])('text that repeats the same speech %s is cut', (_, repeat) => {
  expect(findRepeatStart([...firstSentence, ...repeat], SENTENCE_FRAMES)).toBe(firstSentence.length)
})

test('a sentence spoken twice, repeated digits and one misaligned token are kept', async () => {
  const repeatedTokens = [...firstSentence, ...alignWords(SENTENCE, SENTENCE_FRAMES + 5)]
  const property = fc.property(fc.nat(repeatedTokens.length - 1), fc.nat(500), (index, frame) => {
    const tokens = repeatedTokens.with(index, { ...repeatedTokens[index]!, frame })
    expect(findRepeatStart(tokens, 2 * SENTENCE_FRAMES)).toBe(tokens.length)
  })
  await fc.assert(property, { seed: 3, numRuns: 500 })
  const zeros = Array.from({ length: 12 }, () => ({ id: 99, letters: '0', frame: 20 }))
  expect(findRepeatStart(zeros, 100)).toBe(12)
})

test('a skipped sentence is a gap, and the split range contains the pause next to it', async () => {
  const property = fc.property(
    fc.integer({ min: 0, max: 2 }),
    fc.integer({ min: 5, max: 100 }),
    (skippedIndex, pauseFrames) => {
      const period = SENTENCE_FRAMES + pauseFrames
      const isActive = Array.from({ length: 3 * period - pauseFrames }, (_, frame) => frame % period < SENTENCE_FRAMES)
      const sentences = [0, 1, 2].map((index) => alignWords(SENTENCE, index * period + 5))
      expect(findGaps(sentences.flat(), isActive)).toEqual([])

      // A punctuation token attends to later audio and covers no frames.
      const tokens = [
        ...sentences.toSpliced(skippedIndex, 1).flat(),
        { id: 98, letters: '', frame: skippedIndex * period + 60 },
      ]
      const gaps = findGaps(tokens, isActive)
      expect(gaps).toHaveLength(1)
      const [fromFrame, toFrame] = selectSplitRange({ tokens, gaps, isComplete: true, frameCount: isActive.length })!
      expect(isActive.slice(fromFrame, toFrame)).toContain(false)
    },
  )
  await fc.assert(property, { seed: 3 })
})

test('a long upload is split inside a pause, and no sample is lost', () => {
  const samples = Float32Array.from({ length: 30 * 16_000 + 7 }, (_, index) =>
    Math.floor(index / 16_000) === 12 ? 0 : Math.sin(index),
  )
  const [head, tail] = splitAtPauses(samples, 20)
  expect(Math.floor(head!.length / 16_000)).toBe(12)
  expect(head!.length + tail!.length).toBe(samples.length)
})
