import { setImmediate } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { HANDS_FREE_LIMITS_SECONDS, HandsFreeSession } from '../../src/host/features/voice/hands-free-session.ts'

const SAMPLE_RATE = 16_000

/** A harmonic sound with a gliding pitch and four syllables a second. */
function getVoicedSample(index: number) {
  const seconds = index / SAMPLE_RATE
  const phase = 2 * Math.PI * (140 * seconds + 2 * Math.sin(2 * Math.PI * 1.5 * seconds))
  const wave = [1, 2, 3, 4, 5].reduce((sum, harmonic) => sum + Math.sin(harmonic * phase) / harmonic, 0)
  return 0.2 * wave * (0.55 - 0.45 * Math.cos(2 * Math.PI * 4 * seconds))
}

function createSession(transcripts: (string | Promise<string>)[]) {
  const observed = { activity: 'idle' as any, sent: [] as string[], isEnded: false }
  const session = new HandsFreeSession({
    transcribe: async () => transcripts.shift() ?? '',
    send: (text) => void observed.sent.push(text),
    stopSpeaking: () => Object.assign(observed, { activity: 'idle' }),
    getActivity: () => observed.activity,
    getSpokenText: () => 'Shall I delete the old files? Say yes, and I will.',
    onChange: () => {},
    onEnd: () => Object.assign(observed, { isEnded: true }),
  })
  const play = async (seconds, getSample: (index: number) => number = () => 0) => {
    for (let start = 0; start < seconds * SAMPLE_RATE; start += 1600) {
      session.push(Float32Array.from({ length: 1600 }, (_, index) => getSample(start + index)))
      await setImmediate()
    }
  }
  const speak = async () => {
    await play(0.5)
    await play(1, getVoicedSample)
    await play(0.8)
  }
  return { session, observed, play, speak }
}

test('a speaker who goes on before the first part is transcribed sends one message', async () => {
  const first = Promise.withResolvers<string>()
  const { observed, speak, play } = createSession([first.promise, 'at noon.'])
  await speak()
  await play(0.6, getVoicedSample)
  first.resolve('Remind me')
  await play(0.6, getVoicedSample)
  await play(1)
  expect(observed.sent).toEqual(['Remind me at noon.'])
})

test('a voice interrupts the reply but a click does not, and an echo of the reply is not sent', async () => {
  const { observed, speak, play } = createSession(['delete the old files', 'No, stop.'])
  observed.activity = 'speaking'
  await play(0.5)
  await play(1.5, (index) => (index < 1200 ? Math.sin(index * index) : 0))
  expect(observed.activity).toBe('speaking')
  await speak()
  expect(observed).toMatchObject({ activity: 'idle', sent: [] })
  observed.activity = 'speaking'
  await speak()
  expect(observed.sent).toEqual(['No, stop.'])
})

test('it ends after the idle time, which a reply does not use up', async () => {
  const { observed, play } = createSession([])
  observed.activity = 'thinking'
  await play(HANDS_FREE_LIMITS_SECONDS.idle + 1)
  observed.activity = 'idle'
  await play(HANDS_FREE_LIMITS_SECONDS.idle - 1)
  expect(observed.isEnded).toBe(false)
  await play(2)
  expect(observed.isEnded).toBe(true)
})

test('nothing that is said while a request waits, or after the end, is sent', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom('idle', 'thinking', 'blocked'), { maxLength: 4 }), async (activities) => {
      const { session, observed, speak } = createSession(Array(5).fill('Yes, allow it.'))
      for (const activity of activities) {
        observed.activity = activity
        await speak()
      }
      session[Symbol.dispose]()
      await speak()
      expect(observed.sent).toHaveLength(activities.filter((activity) => activity !== 'blocked').length)
    }),
    { seed: 17, numRuns: 12 },
  )
})
