import { afterAll, describe, expect, test, vi } from 'vitest'
import { startCall } from '../../../src/phone/agent/start-call.ts'
import type { Line } from '../../../src/phone/line.ts'
import { createBackgroundGenerator, LINE_SAMPLE_RATE } from '../../../src/phone/practice/background.ts'
import { builtInFlows } from '../../../src/phone/practice/built-in.ts'
import { SimulatedClock } from '../../../src/phone/practice/simulated-clock.ts'
import { concatSamples, getLevelDb, resampleAudio } from '../../../src/voice/audio/pcm-audio.ts'
import { UtteranceSplitter } from '../../../src/voice/audio/utterance-splitter.ts'
import { SpeechEngine } from '../../../src/voice/engine/engine.ts'
import { ensureTestModel, synthesizeTestSpeech } from '../../voice/models.ts'
import { runAudioCall } from './audio-call.ts'
import { createCallCase, USER_PHONE_NUMBER } from './flows/script.ts'

const engine = new SpeechEngine()
afterAll(() => engine[Symbol.asyncDispose]())

const createSilence = (seconds: number) => new Float32Array(seconds * LINE_SAMPLE_RATE)

async function synthesizePrompt(levelDb = -20) {
  const { samples } = resampleAudio(
    await synthesizeTestSpeech(engine, 'To unsubscribe, press 2.', 'en'),
    LINE_SAMPLE_RATE,
  )
  const gain = 10 ** ((levelDb - getLevelDb(samples)) / 20)
  return samples.map((sample) => sample * gain)
}

function getUtteranceDurations(audio: Float32Array, chunkLength = 333) {
  const seconds = []
  const onEnd = ({ samples }) => samples && seconds.push(samples.length / LINE_SAMPLE_RATE)
  const splitter = new UtteranceSplitter(LINE_SAMPLE_RATE, { onStart() {}, onPause() {}, onEnd })
  for (let at = 0; at < audio.length; at += chunkLength) splitter.push(audio.subarray(at, at + chunkLength))
  return seconds
}

describe('splitting', () => {
  test.each([
    ['digital silence', -200, false, 1],
    ['hiss', -35, false, 1],
    ['music', -50, true, 1],
    ['music, on a quiet line', -50, true, 0.1],
  ])('finds each utterance over %s', async (_, noiseDb, music, volume) => {
    const speech = await synthesizePrompt()
    const nextBackgroundSample = createBackgroundGenerator(noiseDb, music)
    const audio = concatSamples([createSilence(1), speech, createSilence(1), speech, createSilence(30)])
    const durations = getUtteranceDurations(audio.map((sample) => volume * (sample + nextBackgroundSample())))
    expect(durations).toHaveLength(2)
    for (const seconds of durations) expect(Math.abs(seconds - speech.length / LINE_SAMPLE_RATE)).toBeLessThan(1)
  })

  test('does not depend on the chunk size', async () => {
    const audio = concatSamples([createSilence(1), await synthesizePrompt(), createSilence(2)])
    expect(getUtteranceDurations(audio, 7)).toEqual(getUtteranceDurations(audio, 8000))
  })

  test('ignores ringback tones', () => {
    const ring = createSilence(1).map((_, index) => 0.1 * (Math.sin(index * 0.3456) + Math.sin(index * 0.377)))
    expect(
      getUtteranceDurations(concatSamples([createSilence(1), ring, createSilence(2), ring, createSilence(2)])),
    ).toEqual([])
  })
})

describe('a line', () => {
  /** Runs a call that receives `audio` in 100 ms packets. The remote party then hangs up if `shouldHangUp` is true. */
  function runCallWithAudio(audio: Float32Array, transcribe, shouldHangUp = false) {
    const clock = new SimulatedClock()
    const line: Line = {
      presentsCallerId: true,
      noAudioHint: 'Allow audio capture.',
      async dial(_, onAudio) {
        const send = (at: number, done) => {
          onAudio(audio.subarray(at, at + 800), LINE_SAMPLE_RATE)
          if (at + 800 < audio.length) clock.schedule(100, () => send(at + 800, done))
          else if (shouldHangUp) done({ reason: 'remote' })
        }
        return { press: async () => {}, hangUp: async () => {}, ended: new Promise((done) => send(0, done)) }
      },
    }
    return startCall({ line, clock, transcribe, number: '0800000001', myNumber: USER_PHONE_NUMBER }).result
  }
  const transcribeAsConfirmation = async () => '수신거부가 완료되었습니다.'

  test.each([
    [60, false],
    [5, true],
    [0, false],
  ])('with %d s of digital silence fails as dead-capture with the remediation', async (seconds, shouldHangUp) => {
    expect(await runCallWithAudio(createSilence(seconds), transcribeAsConfirmation, shouldHangUp)).toMatchObject({
      outcome: 'failed',
      cause: 'dead-capture',
      detail: 'Allow audio capture.',
      isLineFault: true,
      transcript: [],
    })
  })

  test('with only noise fails as no-speech and is not a line fault', async () => {
    const result = await runCallWithAudio(
      createSilence(60).map(createBackgroundGenerator(-55, false)),
      transcribeAsConfirmation,
    )
    expect(result).toMatchObject({ outcome: 'failed', cause: 'no-speech', isLineFault: false })
  })

  test.each([true, false])('is transcribed completely when its audio stops (hanging up: %s)', async (shouldHangUp) => {
    const speech = await synthesizePrompt()
    const truncated = speech.subarray(
      0,
      speech.findLastIndex((sample) => sample > 0.05),
    )
    expect((await runCallWithAudio(truncated, transcribeAsConfirmation, shouldHangUp)).outcome).toBe('unsubscribed')
  })

  test('is transcribed speculatively during a pause, and again only if speech resumes', async () => {
    const speech = (await synthesizePrompt()).filter((_, index, all) =>
      all.subarray(index, index + 400).some((at) => at > 0.02),
    )
    const sampleCounts = []
    const transcribe = async (samples: Float32Array) => `Part ${sampleCounts.push(samples.length)}.`
    const audio = concatSamples([createSilence(1), speech, createSilence(0.4), speech, createSilence(2)])
    const { transcript } = await runCallWithAudio(audio, transcribe, true)
    expect(sampleCounts).toHaveLength(2)
    expect(sampleCounts[1]).toBeGreaterThan(1.5 * sampleCounts[0])
    expect(transcript).toMatchObject([{ text: 'Part 2.' }])
  })

  test('is transcribed with the vocabulary hints and the lexicon', async () => {
    const transcribe = vi.fn(transcribeAsConfirmation)
    await runCallWithAudio(await synthesizePrompt(), transcribe, true)
    expect(transcribe).toHaveBeenCalledWith(expect.anything(), {
      vocabulary: expect.arrayContaining(['별표,']),
      lexicon: expect.arrayContaining(['수신거부']),
    })
  })

  test('is retranscribed as Korean if the transcript is in another script', async () => {
    const transcribe = async (_, { language }) => (language === 'ko' ? transcribeAsConfirmation() : 'スシンコブ')
    expect((await runCallWithAudio(await synthesizePrompt(), transcribe, true)).outcome).toBe('unsubscribed')
  })

  test("ends with the recogniser's own error when that fails", async () => {
    const result = await runCallWithAudio(await synthesizePrompt(), () =>
      Promise.reject(new Error('The model is missing.')),
    )
    expect(result).toMatchObject({ outcome: 'failed', isLineFault: true, detail: 'The model is missing.' })
  })
})

describe('as noisy 8 kHz speech through the real recogniser', () => {
  async function runWithModel(id: string, callCase) {
    const model = await ensureTestModel(id)
    return runAudioCall(callCase, {
      synthesize: (text, language) => synthesizeTestSpeech(engine, text, language),
      transcribe: (samples, hints) => engine.transcribe(model, { samples, sampleRate: 16_000 }, hints),
      transcribeMs: 600,
    })
  }

  test('the English practice call opts out', async () => {
    const result = await runWithModel('whisper-base', { flow: builtInFlows.english(USER_PHONE_NUMBER) })
    expect(result).toMatchObject({
      outcome: 'unsubscribed',
      keys: `2${USER_PHONE_NUMBER}#`,
      simulatedOutcome: 'registered',
    })
  })

  test('a Korean call over music opts out', async () => {
    const prompts = ['수신거부를 원하시면 3번을 눌러 주세요. => 3', '수신거부 처리가 완료되었습니다.']
    const result = await runWithModel(
      'whisper-large-v3-turbo',
      createCallCase('', 'unsubscribed', prompts, { music: true }),
    )
    expect(result).toMatchObject({ outcome: 'unsubscribed', keys: '3', simulatedOutcome: 'registered' })
  })
})
