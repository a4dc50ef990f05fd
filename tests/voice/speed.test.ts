import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { measureModel } from '../../src/voice/speed/measure-model.ts'
import { RecognizerSelector } from '../../src/voice/speed/recognizer-selector.ts'
import { recommendModel, selectCandidate } from '../../src/voice/speed/selection.ts'
import { createSpeedFile, SpeedStore } from '../../src/voice/speed/speed-store.ts'

const createFactors = (factor: number) => ({ dictation: factor, calls: factor })

/** Returns a selector over fake recognizers whose measurements give `speeds`, and the keys that it has measured. */
function createSelector(speeds: Record<string, object>, isBusy = false) {
  const directory = mkdtempSync(join(tmpdir(), 'bori-speed-'))
  onTestFinished(() => rmSync(directory, { recursive: true }))
  const measuredKeys: string[] = []
  const candidates = Object.entries(speeds).map(([key, speed]) => {
    const measureSpeed = async () => {
      measuredKeys.push(key)
      return speed
    }
    return { ok: true, detail: key, fix: '', timing: { key, measureSpeed } }
  })
  const engine = { failedAccelerators: new Set() }
  const selector = new RecognizerSelector(
    new SpeedStore(directory),
    engine,
    () => candidates,
    async () => isBusy,
  )
  return { selector, measuredKeys, engine, file: createSpeedFile(directory) }
}

test('the selected candidate is the first within the budget, or else the fastest', async () => {
  const factorsArbitrary = fc.array(fc.double({ min: 0.01, max: 2, noNaN: true }), { minLength: 1, maxLength: 5 })
  const property = fc.property(factorsArbitrary, (factors) => {
    const selectedIndex = selectCandidate([...factors.keys()], (index) => factors[index], 'calls')!
    expect(factors.slice(0, selectedIndex).every((factor) => factor > 0.25)).toBe(true)
    expect(factors[selectedIndex]).toBeLessThanOrEqual(Math.max(0.25, Math.min(...factors)))
  })
  await fc.assert(property, { seed: 1 })
})

test.each([
  [{}, 'whisper-large-v3-turbo', 'whisper-large-v3-turbo'],
  [{ reference: 0.04 }, 'whisper-large-v3-turbo', 'whisper-large-v3-turbo'],
  [{ reference: 0.12 }, 'whisper-large-v3-turbo', 'whisper-small'],
  [{ reference: 0.12, 'whisper-large-v3-turbo': 0.6 }, 'whisper-small', 'whisper-small'],
  [{ 'whisper-large-v3-turbo': 1.2 }, 'whisper-small', 'whisper-base'],
  [{ reference: 5 }, 'whisper-tiny', undefined],
])('with the speeds %j, %s is recommended for dictation and %s for calls', (factors, ...expectedIds) => {
  const ids = ['dictation', 'calls'].map((use) => recommendModel(use, (key) => factors[key])?.id)
  expect(ids).toEqual(expectedIds)
})

test('each use gets its own recognizer, and only those needed for the choice are measured, once', async () => {
  const { selector, measuredKeys } = createSelector({
    large: createFactors(0.4),
    medium: createFactors(0.2),
    small: createFactors(0.1),
  })
  expect(selector.describeChoice('calls')).toMatchObject({ ok: true, needsMeasurement: true })
  const recognizers = await Promise.all(['dictation', 'calls', 'calls'].map((use) => selector.prepareRecognizer(use)))
  expect(recognizers.map(({ detail }) => detail)).toEqual(['large', 'medium', 'medium'])
  expect(measuredKeys).toEqual(['large', 'medium'])
})

test('a recognizer over the budget is used with a warning, and one over the limit is refused for calls only', async () => {
  const [slow, tooSlow] = [0.3, 0.6].map(
    (factor) => createSelector({ 'whisper-large-v3-turbo': createFactors(factor) }).selector,
  )
  await Promise.all([slow.measureRecognizers(), tooSlow.measureRecognizers()])
  expect(slow.describeChoice('calls')).toMatchObject({
    ok: true,
    meetsBudget: false,
    detail: expect.stringMatching(/0\.30×.*0\.25×/),
  })
  expect(tooSlow.describeChoice('calls')).toMatchObject({
    ok: false,
    fix: expect.stringContaining('Download Whisper small'),
  })
  expect(tooSlow.describeChoice('dictation').ok).toBe(true)
})

test.each([
  ['from another processor is repeated', { processor: 'other', speeds: { only: createFactors(9) } }, ['only']],
  ['without a processor is kept', { speeds: { only: createFactors(9) } }, []],
])('a measurement %s', async (_name, contents, expectedKeys) => {
  const { selector, measuredKeys, file } = createSelector({ only: createFactors(0.1) })
  file.write(contents)
  await selector.prepareRecognizer('calls')
  expect(measuredKeys).toEqual(expectedKeys)
})

test.each([
  [0.6, true, 2],
  [0.6, false, 1],
  [0.1, true, 1],
])('a factor of %d, with isBusy %s, is measured %d times in two days', async (factor, isBusy, expectedCount) => {
  const { selector, measuredKeys } = createSelector({ only: createFactors(factor) }, isBusy)
  await selector.prepareRecognizer('calls')
  vi.setSystemTime(Date.now() + 48 * 3_600_000)
  onTestFinished(() => void vi.useRealTimers())
  await selector.prepareRecognizer('calls')
  expect(measuredKeys).toHaveLength(expectedCount)
})

test('a malformed speed file is reported for calls and left unchanged, and dictation still works', async () => {
  const { selector, file } = createSelector({ large: createFactors(1), small: createFactors(0.1) })
  writeFileSync(file.path, '{')
  await expect(selector.prepareRecognizer('calls')).rejects.toThrow('speech-speed.json')
  expect((await selector.prepareRecognizer('dictation')).detail).toBe('large')
  expect(readFileSync(file.path, 'utf8')).toBe('{')
})

test('after its GPU provider fails, a model is judged by its speed on the CPU', async () => {
  const { selector, engine } = createSelector({
    large: { ...createFactors(0.9), gpu: { ...createFactors(0.1), accelerator: 'dml' } },
    small: createFactors(0.2),
  })
  expect(await selector.prepareRecognizer('calls')).toMatchObject({ detail: 'large', speed: { accelerator: 'dml' } })
  engine.failedAccelerators.add('dml')
  expect((await selector.prepareRecognizer('calls')).detail).toBe('small')
})

const fingerprint = Float32Array.of(1, 2, 3)

test.each([
  ['is faster', { factors: createFactors(0.1), fingerprint }, 'dml'],
  ['is barely faster', { factors: createFactors(0.39), fingerprint }, 'webgpu'],
  ['gives another output', { factors: createFactors(0.1), fingerprint: Float32Array.of(3, -2, 1) }, 'webgpu'],
  ['gives NaN', { factors: createFactors(0.1), fingerprint: Float32Array.of(1, 2, Number.NaN) }, 'webgpu'],
  ['fails', undefined, 'webgpu'],
])('if the first GPU provider %s, the right one is chosen', async (_name, dml, expectedAccelerator) => {
  const results = {
    cpu: { factors: createFactors(0.4), fingerprint },
    dml,
    webgpu: { factors: createFactors(0.2), fingerprint },
  }
  const engine = {
    listAccelerators: async () => ['dml', 'webgpu'],
    measureSpeed: async ({ accelerator = 'cpu' }) => results[accelerator] ?? Promise.reject(new Error('no device')),
    release: async () => {},
  }
  expect(await measureModel(engine, {})).toMatchObject({ calls: 0.4, gpu: { accelerator: expectedAccelerator } })
})
