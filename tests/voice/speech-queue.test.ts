import { once } from 'node:events'
import { mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as settle } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { dispose } from '../../src/common/disposable.ts'
import { AudioOutput } from '../../src/host/features/voice/audio-output.ts'
import { DictationController } from '../../src/host/features/voice/dictation-controller.ts'
import { Narrator } from '../../src/host/features/voice/narrator.ts'
import { SpeechQueue } from '../../src/host/features/voice/speech-queue.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'

/**
 * Creates a queue whose playback lasts until `finishPlayback` or `stop`. Synthesis throws for text that contains
 * "broken".
 */
function createFixture() {
  const synthesized: string[] = []
  const played: string[] = []
  const errors: string[] = []
  const activePlaybacks = new Set<AbortController>()
  const queue = new SpeechQueue(
    {
      async create(text) {
        if (text.includes('broken')) throw new Error('no voice')
        synthesized.push(text)
        return { file: text, text, language: 'en' }
      },
    },
    {
      async play(file, signal) {
        const endController = new AbortController()
        played.push(file)
        activePlaybacks.add(endController)
        await Promise.race([once(signal, 'abort'), once(endController.signal, 'abort')])
        activePlaybacks.delete(endController)
      },
    },
  )
  const narrator = new Narrator({
    queue,
    isEnabled: () => true,
    preloadSynthesizer: async () => {},
    onError: (error) => errors.push(String(error)),
  })
  const finishPlayback = () => {
    for (const playback of activePlaybacks) playback.abort()
    return settle()
  }
  const streamReply = (text: string, id = 'reply') => {
    narrator.handleChatChange({ type: 'put', item: { kind: 'reply', id, text, streaming: true } })
    return settle()
  }
  return { queue, narrator, synthesized, played, errors, activePlaybacks, finishPlayback, streamReply }
}

test('only the next sentence is prepared while one plays', async () => {
  const { synthesized, played, finishPlayback, streamReply } = createFixture()
  await streamReply('One. Two. Three. Four. ')
  expect({ synthesized, played }).toEqual({ synthesized: ['One.', 'Two.'], played: ['One.'] })
  await finishPlayback()
  expect({ synthesized, played }).toEqual({ synthesized: ['One.', 'Two.', 'Three.'], played: ['One.', 'Two.'] })
})

test('stop suppresses the rest of the turn, and the next turn is narrated', async () => {
  const { queue, narrator, played, streamReply } = createFixture()
  await streamReply('One. Two. ')
  queue.stop()
  narrator.handleChatChange({ type: 'append', id: 'reply', text: 'Three. ' })
  narrator.endTurn(false)
  await streamReply('Next. ', 'other')
  expect(played).toEqual(['One.', 'Next.'])
})

test('nothing plays until every mute handle is disposed', async () => {
  const { queue, played } = createFixture()
  const [callMute, listeningMute] = [queue.mute(), queue.mute()]
  dispose(callMute)
  await queue.enqueue('Held.')
  dispose(listeningMute)
  void queue.enqueue('Free.')
  await settle()
  expect(played).toEqual(['Free.'])
})

test('a synthesis error is reported once per turn', async () => {
  const { queue, errors, streamReply } = createFixture()
  await streamReply('It is broken. Still broken. ')
  await streamReply('It is broken. Still broken. And broken. ')
  expect(errors).toHaveLength(1)
  expect(queue.isBusy).toBe(false)
})

test('in any order of events, utterances play one at a time in order, and the queue becomes idle', async () => {
  const steps = fc.array(fc.constantFrom('say', 'say', 'fail', 'stop', 'finish', 'wait'), { maxLength: 14 })
  await fc.assert(
    fc.property(steps, async (sequence) => {
      const { queue, played, activePlaybacks, finishPlayback } = createFixture()
      for (const [index, step] of sequence.entries()) {
        if (step === 'say' || step === 'fail') queue.enqueue(step === 'say' ? `${index}` : 'broken').catch(() => {})
        else if (step === 'stop') queue.stop()
        else await (step === 'finish' ? finishPlayback() : settle())
        expect(activePlaybacks.size).toBeLessThan(2)
      }
      for (const _ of [0, ...sequence]) await finishPlayback()
      expect(played).toEqual(played.toSorted((a, b) => Number(a) - Number(b)))
      const expectedTexts = sequence.flatMap((step, index) =>
        step === 'say' && index > sequence.lastIndexOf('stop') ? `${index}` : [],
      )
      expect(played).toEqual(expect.arrayContaining(expectedTexts))
      expect([queue.isBusy, queue.isPlaying]).toEqual([false, false])
    }),
    { seed: 4, numRuns: 150 },
  )
})

test('playback in a page that never responds fails after the audio duration plus a grace period', async () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'bori-playback-'))
  const file = join(directory.path, 'speech.wav')
  writeFileSync(file, encodeWav({ samples: new Float32Array(100_000), sampleRate: 1000 }))
  const events: string[] = []
  const audioOutput = new AudioOutput(
    (name) => void events.push(name),
    () => expect.unreachable(),
  )
  audioOutput.registerPage({ signal: new AbortController().signal } as any)
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  const playback = audioOutput.play(file, new AbortController().signal)
  vi.runAllTimers().useRealTimers()
  await expect(playback).rejects.toThrow('no result after 130 s')
  expect(events).toEqual(['play', 'stopPlayback'])
})

test('a cancelled transcription yields null, and the next one runs', async () => {
  const dictation = new DictationController()
  const pending = dictation.transcribe((signal) => once(signal, 'abort').then(() => Promise.reject(signal.reason)))
  dictation.cancelTranscription()
  expect(await pending).toBeNull()
  expect(await dictation.transcribe(async () => 'hello')).toBe('hello')
})
