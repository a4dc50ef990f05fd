import { expect, test } from 'vitest'
import { Lexicon } from '../../../src/voice/whisper/lexicon.ts'
import { runBeamSearch } from '../../../src/voice/whisper/search.ts'

const toByteString = (text: string) => Buffer.from(text).toString('latin1')

/** Runs the search on a stub decoder with one token per syllable, where each text has its probability from `weights`. */
async function decodeWithWeights(weights: Record<string, number>, lexiconWords?: string[]) {
  const tokens = [...new Set(Object.keys(weights).join('')), '$']
  const getPrefixWeight = (prefix: string) =>
    Object.entries(weights).reduce((sum, [text, weight]) => sum + (`${text}$`.startsWith(prefix) ? weight : 0), 0)
  const createState = (text: string) => ({
    logits: Float32Array.from(tokens, (token) => Math.log(getPrefixWeight(text + token))),
    appendToken: async (token: number) => createState(text + tokens[token]),
  })
  const vocabulary = {
    endToken: tokens.length - 1,
    suppressedTokens: new Set<number>(),
    getLetters: (token) => toByteString(tokens[token]),
  }
  const result = await runBeamSearch(
    createState(''),
    vocabulary,
    20,
    lexiconWords && new Lexicon(lexiconWords.map(toByteString)),
  )
  return result.tokens.map((token) => tokens[token]).join('')
}

test('a lexicon word is preferred over a phonetically similar word', async () => {
  expect(await decodeWithWeights({ 수신커브: 3, 수신거부: 1 })).toBe('수신커브')
  expect(await decodeWithWeights({ 수신커브: 3, 수신거부: 1 }, ['수신', '거부'])).toBe('수신거부')
})

test('a high-probability word is kept even if it is not in the lexicon', async () => {
  expect(await decodeWithWeights({ 수신커브: 1000, 수신거부: 1 }, ['수신', '거부'])).toBe('수신커브')
})

test('words outside the lexicon are neither skipped nor truncated', async () => {
  expect(await decodeWithWeights({ 하늘안경1번: 2, '1번': 1 }, ['번'])).toBe('하늘안경1번')
  expect(await decodeWithWeights({ 완료못함: 2, 완료: 1 }, ['완료'])).toBe('완료못함')
})
