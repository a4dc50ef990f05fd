import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { CallBatch } from '../../src/phone/batch.ts'
import { Ledger } from '../../src/phone/ledger/ledger.ts'

let directory: string
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), 'bori-ledger-'))
})
afterEach(() => rmSync(directory, { recursive: true }))

const flushPromises = () => new Promise(setImmediate)

/** Creates a batch of `count` jobs whose calls stay active until the test ends them. */
function createTestBatch(count: number, overrides = {}) {
  const ledger = new Ledger(directory)
  const calls: any[] = []
  let time = Date.UTC(2027, 0, 1)
  const dial = (job, onEntry) => {
    const call: any = { number: job.number, onEntry, pressed: '', open: true }
    call.result = new Promise((resolve) => {
      call.end = (outcome, overrides = {}) => {
        call.open = false
        resolve({
          outcome,
          keys: '',
          transcript: [],
          cause: 'confirmed',
          detail: outcome,
          isLineFault: false,
          ...overrides,
        })
        return flushPromises()
      }
    })
    call.press = (key) => (call.pressed += key)
    call.hangUp = () => call.end('failed', { cause: 'stopped' })
    calls.push(call)
    return call
  }
  const jobs = Array.from({ length: count }, (_, index) => ({
    number: `080000010${index}`,
    code: null,
    senders: [],
    advertiser: '',
  }))
  const batch = new CallBatch({
    line: 'sip',
    jobs,
    ledger,
    now: () => time++,
    openDialler: async () => ({ dial, [Symbol.asyncDispose]: async () => {} }),
    ...overrides,
  })
  const runBatch = () => {
    void batch.run()
    return flushPromises()
  }
  return { batch, calls, ledger, runBatch, getOutcomes: () => batch.view.jobs.map((job) => job.outcome) }
}

test('a batch calls sequentially, queues needs-you jobs for manual dialling and ends with a summary', async () => {
  const { batch, calls, ledger, runBatch, getOutcomes } = createTestBatch(3)
  await runBatch()
  for (const [index, outcome] of ['unsubscribed', 'needs-you', 'unconfirmed'].entries()) {
    expect(calls).toHaveLength(index + 1)
    await calls[index].end(outcome)
  }
  expect(batch.view.step).toEqual({ kind: 'by-hand', jobIndex: 1, remainingCount: 1 })
  batch.reportManualCall(1, true)
  expect(batch.view.step.kind).toBe('summary')
  expect(getOutcomes()).toEqual(['unsubscribed', 'self-reported', 'unconfirmed'])
  expect((await ledger.read()).calls.map(({ outcome, line }) => `${outcome} ${line}`)).toEqual([
    'self-reported qr',
    'unconfirmed sip',
    'needs-you sip',
    'unsubscribed sip',
  ])
})

test('two consecutive line faults pause the batch, and those jobs are retried on resume', async () => {
  const { batch, calls, runBatch } = createTestBatch(5)
  await runBatch()
  for (const isLineFault of [true, false, true, true])
    await calls.at(-1).end('failed', { isLineFault, detail: 'no line' })
  expect(batch.view.step).toEqual({ kind: 'paused', reason: 'faults', detail: 'no line' })
  expect(calls).toHaveLength(4)
  await runBatch()
  expect(calls.at(-1).number).toBe('0800000102')
})

test('stop leaves the current job pending; hangUp advances to the next job', async () => {
  const { batch, calls, runBatch, getOutcomes } = createTestBatch(2)
  await runBatch()
  await batch.stop()
  expect([calls[0].open, batch.view.step.kind]).toEqual([false, 'paused'])
  await runBatch()
  batch.press('5')
  expect([calls[1].pressed, batch.view.step]).toMatchObject(['5', { isManualControl: true }])
  batch.hangUp()
  await flushPromises()
  await batch.finish()
  expect(calls.map((call) => call.number.at(-1))).toEqual(['0', '0', '1'])
  expect(getOutcomes()).toEqual(['failed', 'skipped'])
})

test('the qr line shows each QR code, and a duplicate report is ignored', async () => {
  const { batch, calls, ledger, runBatch, getOutcomes } = createTestBatch(2, { line: 'qr' })
  await runBatch()
  batch.reportManualCall(0, true)
  batch.reportManualCall(0, true)
  batch.reportManualCall(1, false)
  expect([calls, getOutcomes()]).toEqual([[], ['self-reported', 'skipped']])
  expect((await ledger.read()).calls).toMatchObject([{ number: '0800000100', outcome: 'self-reported' }])
})

test('practice is never recorded and never leads to a QR code', async () => {
  const { batch, calls, runBatch } = createTestBatch(2, { line: 'practice' })
  await runBatch()
  await calls[0].end('unsubscribed')
  await calls[1].end('needs-you')
  expect([batch.view.step.kind, readdirSync(directory)]).toEqual(['summary', []])
})

test('the ledger record is accurate for a crash at any point of a call', async () => {
  const { calls, runBatch } = createTestBatch(1)
  const readPersistedCalls = async () => (await new Ledger(directory).read()).calls
  await runBatch()
  expect(await readPersistedCalls()).toMatchObject([{ outcome: 'failed', cause: 'interrupted' }])
  calls[0].onEntry({ kind: 'heard', at: 1, text: '1번을 눌러주세요' })
  calls[0].onEntry({ kind: 'keys', at: 2, keys: '1', reason: 'opt-out', why: '' })
  expect(await readPersistedCalls()).toMatchObject([
    { outcome: 'unconfirmed', keys: '1', transcript: [{ kind: 'heard' }, { kind: 'keys' }] },
  ])
  if (process.platform !== 'win32')
    expect(statSync(join(directory, readdirSync(directory)[0])).mode & 0o777).toBe(0o600)
})

test('a corrupt ledger file is reported, is not modified, and does not affect other records', async () => {
  const { calls, ledger, runBatch } = createTestBatch(1)
  writeFileSync(join(directory, 'broken.json'), '{"number": "08')
  await runBatch()
  await calls[0].end('already')
  expect(await ledger.read()).toMatchObject({
    calls: [{ outcome: 'already' }],
    errors: [expect.stringContaining('broken.json')],
  })
  expect(readFileSync(join(directory, 'broken.json'), 'utf8')).toBe('{"number": "08')
})

test('no call is placed if the ledger cannot be written', async () => {
  writeFileSync(join(directory, 'file'), '')
  const { batch, calls, runBatch } = createTestBatch(1, { ledger: new Ledger(join(directory, 'file', 'ledger')) })
  await runBatch()
  expect([calls, batch.view.step]).toMatchObject([[], { kind: 'paused', detail: expect.stringContaining('ledger') }])
})

test('an outcome that could not be written is written when the batch continues', async () => {
  const { batch, calls, runBatch } = createTestBatch(1)
  await runBatch()
  // Replacing the directory with a file makes writes fail, as on a full disk.
  renameSync(directory, `${directory}.moved`)
  writeFileSync(directory, '')
  await calls[0].end('unsubscribed')
  expect(batch.view.step).toMatchObject({ kind: 'paused', detail: expect.stringContaining('ledger') })
  rmSync(directory)
  renameSync(`${directory}.moved`, directory)
  await runBatch()
  expect([calls.length, (await new Ledger(directory).read()).calls]).toMatchObject([1, [{ outcome: 'unsubscribed' }]])
})

test('for any action sequence, calls never overlap and a completed opt-out is never redialled', async () => {
  const action = fc.constantFrom('run', 'stop', 'hangUp', 'finish', 'startManualDialling', 'succeed', 'fault', 'done')
  await fc.assert(
    fc.property(fc.array(fc.tuple(action, fc.boolean()), { maxLength: 25, size: 'max' }), async (actions) => {
      const { batch, calls } = createTestBatch(4, { ledger: { add: () => () => {}, flush() {} } })
      const succeeded: [string, number][] = []
      for (const [name, shouldFlush] of actions) {
        const open = calls.find((call) => call.open)
        if (name === 'succeed' && open) succeeded.push([open.number, calls.length])
        if (name === 'succeed') open?.end('unsubscribed')
        else if (name === 'fault') open?.end('failed', { isLineFault: true })
        else if (name === 'done') batch.reportManualCall((batch.view.step as any).jobIndex, true)
        else void batch[name]()
        if (shouldFlush) await flushPromises()
        expect(calls.filter((call) => call.open).length).toBeLessThan(2)
      }
      await batch.finish()
      expect(calls.filter((call) => call.open)).toEqual([])
      for (const [number, startIndex] of succeeded)
        expect(calls.slice(startIndex).map((call) => call.number)).not.toContain(number)
    }),
    { seed: 5, numRuns: 300 },
  )
})
