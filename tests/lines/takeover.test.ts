import { setImmediate } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { decodeG711, encodeG711 } from '../../src/phone/sip/g711.ts'
import { MAX_BUFFERED_SAMPLES, SendBuffer } from '../../src/phone/sip/send-buffer.ts'
import { TAKEOVER_TIMEOUTS_MS, TakeoverCall } from '../../src/phone/takeover/takeover-call.ts'

const CHUNK_MS = 20

/** Creates a `TakeoverCall` with a scripted agent, line, clock and recognizer. */
async function createFixture({ talkMode = 'relay', isUserPresent = true } = {}) {
  let now = 0
  const timers = new Set<{ dueMs: number; callback(): void }>()
  const clock = {
    now: () => now,
    schedule(delayMs: number, callback: () => void) {
      const timer = { dueMs: now + delayMs, callback }
      timers.add(timer)
      return { [Symbol.dispose]: () => void timers.delete(timer) }
    },
  }
  const advance = async (durationMs: number) => {
    await setImmediate()
    now += durationMs
    for (const timer of [...timers]) if (timer.dueMs <= now && timers.delete(timer)) timer.callback()
    await setImmediate()
  }
  const termination = Promise.withResolvers<any>()
  const connection = {
    ended: termination.promise,
    press: vi.fn(async () => {}),
    sendAudio: vi.fn(),
    unmute: vi.fn(async () => {}),
    hangUp: vi.fn(async () => termination.resolve({ reason: 'local' })),
  }
  const agentResult = Promise.withResolvers<any>()
  const agentController = new AbortController()
  const finishAgent = (outcome: string, cause: string) => {
    agentController.abort()
    agentResult.resolve({ outcome, cause, keys: '2', transcript: [], detail: '', isLineFault: false, durationMs: 0 })
    return advance(0)
  }
  const [onAgentAudio, playAudio, entries] = [vi.fn(), vi.fn(), [] as any[]]
  let emitRemoteAudio: any
  let emitAgentEntry: any
  // The recognizer identifies an utterance by its amplitude.
  const transcribe = vi.fn(async ({ samples }) => `level ${Math.round(Math.max(...samples) * 10)}`)
  const call = new TakeoverCall({
    clock,
    transcribe,
    talkMode: talkMode as any,
    line: {
      presentsCallerId: true,
      async dial(_, onAudio) {
        emitRemoteAudio = onAudio
        return connection
      },
    },
    startAgent(line, onEntry) {
      emitAgentEntry = onEntry
      void line
        .dial('0800000001', onAgentAudio, agentController.signal)
        .then(({ ended }) => ended)
        .then(() => finishAgent('failed', 'hung-up'))
      return { result: agentResult.promise, press: vi.fn(), hangUp: () => void finishAgent('unconfirmed', 'stopped') }
    },
    isUserPresent: () => isUserPresent,
    onEntry: (entry) => entries.push(entry),
  })
  await advance(0)

  /** Plays 0.6 s of modulated tone at each side's level, between silences. */
  async function speak({ remote = 0, user = 0 }) {
    for (let index = 0; index < 90; index++) {
      const envelope = index < 20 || index >= 50 ? 0 : index % 4 < 2 ? 1 : 0.5
      const createChunk = (level: number) =>
        Float32Array.from({ length: 160 }, (_, sample) => (level / 10) * envelope * Math.sin((sample * Math.PI) / 10))
      emitRemoteAudio(createChunk(remote), 8000)
      call.sendUserAudio(createChunk(user))
      await advance(CHUNK_MS)
    }
  }
  const getLines = () => entries.map(({ kind, text, keys }) => `${kind}: ${text ?? keys}`)
  const mocks = { connection, onAgentAudio, playAudio, transcribe }
  return { call, ...mocks, termination, advance, finishAgent, speak, getLines, emitAgentEntry }
}

test('a call that reached a person stays open, and the user’s conversation is transcribed by speaker', async () => {
  const { call, connection, onAgentAudio, playAudio, finishAgent, speak, getLines } = await createFixture()
  await finishAgent('needs-you', 'person')
  await speak({ remote: 2, user: 9 })
  expect(call.view?.phase).toBe('offered')
  for (const mock of [connection.hangUp, connection.sendAudio, playAudio]) expect(mock).not.toHaveBeenCalled()

  expect([call.take(playAudio), call.take(playAudio)]).toEqual([true, false])
  onAgentAudio.mockClear()
  await speak({ user: 3 })
  await speak({ remote: 4 })
  call.press('5')
  call.endConversation()
  call.reportOutcome(true)
  const result = await call.result
  expect(getLines()).toEqual(['heard: level 2', 'user-speech: level 3', 'heard: level 4', 'keys: 5'])
  expect(result).toMatchObject({ outcome: 'self-reported', keys: '25', transcript: { length: 4 } })
  for (const mock of [connection.hangUp, connection.sendAudio, playAudio]) expect(mock).toHaveBeenCalled()
  expect(onAgentAudio).not.toHaveBeenCalled()
})

test('an offer that is not accepted ends the call with the agent’s result', async () => {
  const { call, connection, advance, finishAgent } = await createFixture()
  await finishAgent('needs-you', 'person')
  await advance(TAKEOVER_TIMEOUTS_MS.offer)
  expect(await call.result).toMatchObject({ outcome: 'needs-you', cause: 'person' })
  expect(connection.hangUp).toHaveBeenCalled()
})

test.each([
  ['no page is open', false, 'person'],
  ['no person answered', true, 'not-understood'],
])('the call is not offered if %s', async (_, isUserPresent, cause) => {
  const { call, playAudio, finishAgent } = await createFixture({ isUserPresent })
  await finishAgent('needs-you', cause)
  expect(await call.result).toMatchObject({ cause })
  expect(call.take(playAudio)).toBe(false)
})

test('taking a call from the agent transcribes only the utterances that the agent had not', async () => {
  const { call, playAudio, advance, speak, getLines, emitAgentEntry } = await createFixture()
  await speak({ remote: 2 })
  emitAgentEntry({ kind: 'heard', at: 450, text: 'by the agent' })
  await speak({ remote: 3 })
  call.take(playAudio)
  await advance(0)
  expect(getLines()).toEqual(['heard: by the agent', 'heard: level 3'])
})

test('on a device the call is unmuted, no audio is relayed, and loudspeaker echo is not attributed to the user', async () => {
  const { call, connection, playAudio, speak, getLines } = await createFixture({ talkMode: 'device' })
  connection.unmute.mockRejectedValue(new Error('still muted'))
  call.take(playAudio)
  await speak({ remote: 4, user: 2 })
  await speak({ user: 3 })
  expect(getLines()).toEqual(['heard: level 4', 'user-speech: level 3'])
  expect(call.view).toMatchObject({ phase: 'talking', warning: 'still muted' })
  for (const mock of [connection.sendAudio, playAudio]) expect(mock).not.toHaveBeenCalled()
})

test('a recognizer failure is reported and does not end the conversation', async () => {
  const { call, playAudio, transcribe, speak, getLines } = await createFixture()
  transcribe.mockRejectedValueOnce(new Error('engine exited'))
  call.take(playAudio)
  await speak({ user: 2 })
  await speak({ user: 3 })
  expect(call.view).toMatchObject({ phase: 'talking', warning: expect.stringContaining('engine exited') })
  expect(getLines()).toEqual(['user-speech: level 3'])
})

test('for any actions, the line is hung up, the microphone is sent only while talking, and only Yes is a success', async () => {
  const actionNames = ['person', 'take', 'end', 'yes', 'no', 'remote', 'stop', 'timeout'] as const
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...actionNames), { maxLength: 8 }), async (names) => {
    const { call, connection, playAudio, termination, advance, finishAgent } = await createFixture()
    let isConfirmed = false
    const actions = {
      person: () => finishAgent('needs-you', 'person'),
      take: () => call.take(playAudio),
      end: () => call.endConversation(),
      yes: () => {
        isConfirmed ||= call.view?.phase === 'reporting'
        call.reportOutcome(true)
      },
      no: () => call.reportOutcome(false),
      remote: () => termination.resolve({ reason: 'remote' }),
      stop: () => call.hangUp(),
      timeout: () => advance(TAKEOVER_TIMEOUTS_MS.conversation),
    }
    for (const name of [...names, 'stop'] as const) {
      await actions[name]()
      await advance(0)
      connection.sendAudio.mockClear()
      call.sendUserAudio(new Float32Array(160))
      expect(connection.sendAudio.mock.calls.length > 0).toBe(call.view?.phase === 'talking')
    }
    expect((await call.result).outcome === 'self-reported').toBe(isConfirmed)
    expect(connection.hangUp).toHaveBeenCalledOnce()
    expect(call.view).toBeUndefined()
  })
  await fc.assert(property, { seed: 14, numRuns: 300 })
})

test('the send buffer delivers samples in order for any chunk sizes, and drops the oldest when full', async () => {
  const property = fc.property(fc.array(fc.integer({ min: 0, max: 900 })), (sizes) => {
    const buffer = new SendBuffer()
    const sent: number[] = []
    let sampleCount = 0
    for (const length of sizes) {
      buffer.push(Float32Array.from({ length }, () => sampleCount++))
      for (let frame = buffer.takeFrame(); frame; frame = buffer.takeFrame()) sent.push(...frame)
    }
    expect(sent.every((value, index) => value === index)).toBe(true)
    expect(sampleCount - sent.length).toBeLessThan(800)
  })
  await fc.assert(property, { seed: 14 })
  const buffer = new SendBuffer()
  buffer.push(Float32Array.from({ length: MAX_BUFFERED_SAMPLES + 7 }, (_, index) => index))
  expect(buffer.takeFrame()?.[0]).toBe(7)
})

test.each(['PCMU', 'PCMA'] as const)('%s encodes a sample as the nearest level', async (codec) => {
  const levels = [...decodeG711(codec, Uint8Array.from(Array(256).keys()))]
  const property = fc.property(fc.integer({ min: -40_000, max: 40_000 }), (value) => {
    const sample = value / 32_768
    const [level] = decodeG711(codec, encodeG711(codec, Float32Array.of(sample)))
    expect(Math.abs(level! - sample)).toBe(Math.min(...levels.map((other) => Math.abs(other - sample))))
  })
  await fc.assert(property, { seed: 14, numRuns: 500 })
})
