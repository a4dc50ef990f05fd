import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { CallBatch } from '../../src/phone/batch.ts'

const flushPromises = () => new Promise(setImmediate)

/** Creates a batch of three jobs on a line whose automatic calls give `outcomes`, and which is then limited to dialling. */
function createAssistedBatch(outcomes: string[] = []) {
  const records: any[] = []
  const calls: { number: string; isOpen: boolean; end(): void }[] = []
  const assistedLine = {
    reason: 'No sound.',
    async dial(number) {
      const { promise: ended, resolve } = Promise.withResolvers()
      const call = { number, isOpen: true, end: () => resolve({ reason: 'remote' }) }
      void ended.then(() => Object.assign(call, { isOpen: false }))
      calls.push(call)
      return { ended, hangUp: async () => call.end() }
    },
  }
  const dial = () => {
    const outcome = outcomes.shift()
    return {
      result: Promise.resolve({ outcome, keys: '', transcript: [], isLineFault: outcome === 'failed' }),
      hangUp() {},
    }
  }
  const batch = new CallBatch({
    line: 'android',
    jobs: [0, 1, 2].map((index) => ({ number: `080000010${index}`, code: null, senders: [], advertiser: '' })),
    ledger: { add: (record) => records.push(record) && (() => {}), flush() {} },
    now: Date.now,
    openDialler: async () => ({ dial, [Symbol.asyncDispose]: async () => {} }),
    getAssistedLine: async () => (outcomes.length === 0 ? assistedLine : undefined),
  } as any)
  return { batch, calls, records, assistedLine }
}

test('after a call without sound, the first manual call waits for the user and the next follows by itself', async () => {
  const { batch, calls, records } = createAssistedBatch(['unsubscribed', 'failed'])
  await batch.run()
  expect(batch.view).toMatchObject({ step: { jobIndex: 1, remainingCount: 2 }, assistance: { status: 'idle' } })
  expect(calls).toEqual([])
  void batch.dialManualJob()
  void batch.dialManualJob()
  await flushPromises()
  expect(batch.isBusy).toBe(true)
  batch.reportManualCall(1, true)
  await flushPromises()
  batch.reportManualCall(2, false)
  await flushPromises()
  expect(calls).toMatchObject([
    { number: '0800000101', isOpen: false },
    { number: '0800000102', isOpen: false },
  ])
  expect(batch.view.jobs.map(({ outcome }) => outcome)).toEqual(['unsubscribed', 'self-reported', 'skipped'])
  expect(records.at(-1)).toMatchObject({ number: '0800000101', line: 'android', outcome: 'self-reported' })
})

test('a number that could not be dialled is recorded as dialled by QR code', async () => {
  const { batch, records, assistedLine } = createAssistedBatch()
  assistedLine.dial = () => Promise.reject(new Error('Unplugged.'))
  await batch.run()
  await batch.dialManualJob()
  expect(batch.view.assistance).toMatchObject({ status: 'failed', detail: 'Unplugged.' })
  batch.reportManualCall(0, true)
  expect([records[0].line, batch.view.assistance?.status]).toEqual(['qr', 'idle'])
})

test('for any action sequence, at most one assisted call is open, and it is to the number on screen', async () => {
  const action = fc.constantFrom('dial', 'done', 'skip', 'remote-end', 'stop', 'finish', 'by-hand', 'continue')
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(action, fc.boolean()), { maxLength: 15, size: 'max' }), async (actions) => {
      const { batch, calls } = createAssistedBatch()
      await batch.run()
      const getJobIndex = () => (batch.view.step.kind === 'by-hand' ? batch.view.step.jobIndex : -1)
      for (const [name, shouldSettle] of actions) {
        if (name === 'dial') void batch.dialManualJob()
        else if (name === 'done' || name === 'skip') batch.reportManualCall(getJobIndex(), name === 'done')
        else if (name === 'remote-end') calls.at(-1)?.end()
        else if (name === 'by-hand') batch.startManualDialling()
        else void (name === 'stop' ? batch.stop() : name === 'continue' ? batch.run() : batch.finish())
        if (!shouldSettle) continue
        await flushPromises()
        const openNumbers = calls.filter(({ isOpen }) => isOpen).map(({ number }) => number)
        expect([[], [batch.view.jobs[getJobIndex()]?.number]]).toContainEqual(openNumbers)
      }
    }),
    { seed: 14, numRuns: 300 },
  )
})
