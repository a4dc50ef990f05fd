import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import iconv from 'iconv-lite'
import { afterAll, describe, expect, test } from 'vitest'
import { sleepOnClock } from '../../../src/phone/agent/clock.ts'
import { parseFlow, readFlow } from '../../../src/phone/practice/flow.ts'
import { FlowPlayer } from '../../../src/phone/practice/player.ts'
import { toSpokenText } from '../../../src/phone/practice/pronunciation.ts'
import { SimulatedClock } from '../../../src/phone/practice/simulated-clock.ts'

const directory = mkdtempSync(join(tmpdir(), 'bori-flows-'))
afterAll(() => rmSync(directory, { recursive: true }))

function writeFlowFile(content: string | Buffer) {
  const path = join(directory, 'flow.json')
  writeFileSync(path, content)
  return path
}

describe('a flow file', () => {
  const validJson = JSON.stringify({ start: 'a', steps: { a: { say: '안녕하세요', end: 'unchanged' } } }, null, 2)

  test('parses identically with a BOM, CRLF and Windows encodings', async () => {
    const flow = await readFlow(writeFlowFile(`\uFEFF${validJson.replaceAll('\n', '\r\n')}`))
    expect(flow).toEqual({ ...JSON.parse(validJson), language: 'ko', music: false })
    for (const encoding of ['utf-16', 'cp949'])
      expect(await readFlow(writeFlowFile(iconv.encode(validJson, encoding)))).toEqual(flow)
  })

  test.each([
    [validJson.slice(0, 30), /not valid JSON, or is cut short/],
    [Buffer.from([0, 1, 2, 0xff]), /is not text/],
    ['[]', /does not hold a JSON object/],
    ['{"start":"constructor","steps":{}}', /start: there is no step named "constructor"/],
    ['{"start":"a","steps":{"a":{"keys":{"1":"b"}}}}', /steps\.a\.keys\.1: there is no step named "b"/],
    ['{"start":"a","steps":{"a":{"keys":{"x":"a"}}}}', /keys are 0-9/],
    ['{"start":"a","steps":{"a":{"end":"yes"}}}', /steps\.a\.end/],
    ['{"version":2,"start":"a","steps":{"a":{}}}', /version/],
    [' '.repeat(1024 * 1024 + 1), /over 1 MB/],
  ])('that is invalid is rejected with the cause (%#)', async (content, message) => {
    await expect(readFlow(writeFlowFile(content))).rejects.toThrow(message)
  })

  test('that is missing or is a directory is rejected with the cause', async () => {
    await expect(readFlow(join(directory, 'none.json'))).rejects.toThrow(/no flow file at/)
    await expect(readFlow(directory)).rejects.toThrow(/not a file/)
  })
})

describe('the line', () => {
  async function playFlow(ask: object, keys = '') {
    const steps = {
      ask: { say: 'ask', ...ask },
      one: { say: 'one', end: 'registered' },
      two: { say: 'two', end: 'unchanged' },
    }
    const clock = new SimulatedClock()
    const prompts = []
    const speak = (text: string, done: () => void) => {
      prompts.push(text)
      return clock.schedule(1000, done)
    }
    const player = new FlowPlayer(parseFlow({ start: 'ask', steps }, ''), speak, clock)
    await sleepOnClock(clock, 2000)
    for (const key of keys) await player.press(key)
    return { end: (await player.ended).reason, prompts: prompts.join(), simulatedOutcome: player.simulatedOutcome }
  }

  test('repeats twice and hangs up when nothing is pressed', async () => {
    expect(await playFlow({ keys: { 1: 'one' } })).toEqual({
      end: 'remote',
      prompts: 'ask,ask,ask',
      simulatedOutcome: undefined,
    })
  })

  test('follows a timeout', async () => {
    expect(await playFlow({ keys: { 1: 'one' }, timeout: 'two' })).toMatchObject({
      prompts: 'ask,two',
      simulatedOutcome: 'unchanged',
    })
  })

  test('matches whole sequences, even when one begins another', async () => {
    const keys = { 1: 'one', '12#': 'two' }
    expect((await playFlow({ keys }, '1')).prompts).toBe('ask,one')
    expect((await playFlow({ keys }, '12#')).prompts).toBe('ask,two')
  })

  test('repeats after a wrong sequence, whose last key selects no option', async () => {
    expect((await playFlow({ keys: { 1: 'one' }, timeout: 'two' }, '991')).prompts).toBe('ask,ask,two')
  })

  test('reads numbers digit by digit, and signs by name', () => {
    expect(toSpokenText('010-0000-5827 맞으면 1번, 코드 3916과 #', 'ko').replace(/[\s,]/g, '')).toBe(
      '공일공공공공공오팔이칠맞으면일번코드삼구일육과우물정자',
    )
    expect(toSpokenText('Enter 3916 and #', 'en')).toBe('Enter 3 9 1 6 and pound')
  })
})
