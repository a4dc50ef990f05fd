import { appendFileSync, mkdirSync, mkdtempSync, rmSync, utimesSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { sumTokens } from '../../src/common/usage-format.ts'
import { readQuota, recordQuota } from '../../src/session/agents/claude/quota.ts'
import { TokenCounter } from '../../src/session/agents/claude/tokens/counter.ts'
import { createLineFactory, toJsonl } from '../sessions/lines.ts'

const root = mkdtempSync(join(tmpdir(), 'bori-usage-'))
afterAll(() => rmSync(root, { recursive: true }))

const line = createLineFactory('a')
const BEFORE_MIDNIGHT = new Date(2027, 0, 4, 23, 59).getTime()
const AFTER_MIDNIGHT = new Date(2027, 0, 5, 0, 1).getTime()

function createReply(id: string, outputTokens: number, timestampMs = BEFORE_MIDNIGHT, overrides = {}) {
  const reply = line.reply('가', timestampMs)
  const usage = {
    input_tokens: 1,
    cache_read_input_tokens: 100,
    cache_creation_input_tokens: 10,
    output_tokens: outputTokens,
  }
  return { ...reply, message: { ...reply.message, id, usage }, ...overrides }
}

function appendTranscript(profile: string, name: string, content: string | Buffer) {
  const path = join(profile, 'projects', '-work-shop', name)
  mkdirSync(dirname(path), { recursive: true })
  appendFileSync(path, content)
  return path
}

test('tokens are summed by session and local day, with subagents, and each API message counts once', () => {
  const [work, home] = [mkdtempSync(join(root, 'p-')), mkdtempSync(join(root, 'p-'))]
  const toolResult = { ...line.toolResult('t'), toolUseResult: { usage: { output_tokens: 9_999 } } }
  appendTranscript(
    work,
    'a.jsonl',
    toJsonl(createReply('m1', 2), createReply('m1', 50), toolResult, createReply('m2', 7, AFTER_MIDNIGHT)),
  )
  appendTranscript(
    work,
    'a/subagents/workflows/w/agent-1.jsonl',
    toJsonl(createReply('m3', 3, AFTER_MIDNIGHT, { isSidechain: true })),
  )
  const copy = createReply('m1', 50, BEFORE_MIDNIGHT, { requestSessionId: 'a' })
  appendTranscript(home, 'fork.jsonl', toJsonl(copy, createReply('m4', 4)))
  utimesSync(appendTranscript(home, 'old.jsonl', toJsonl(createReply('m5', 5))), 1, 1)
  const rows = new TokenCounter().countTokens([home, work], 10_000)
  expect(rows.sort((a, b) => a.output - b.output)).toEqual([
    { sessionId: 'fork', date: '2027-01-04', input: 1, output: 4, cacheRead: 100, cacheWrite: 10 },
    { sessionId: 'a', date: '2027-01-05', input: 2, output: 10, cacheRead: 200, cacheWrite: 20 },
    { sessionId: 'a', date: '2027-01-04', input: 1, output: 50, cacheRead: 100, cacheWrite: 10 },
  ])
})

test('however a transcript is split into writes, the count is the same', async () => {
  const lines = Array.from({ length: 12 }, (_, index) => [createReply(`m${index >> 1}`, index), line.blob(3000)])
  const bytes = Buffer.from(toJsonl(...lines.flat()))
  await fc.assert(
    fc.property(fc.array(fc.nat(bytes.length), { maxLength: 6 }), (offsets) => {
      const profile = mkdtempSync(join(root, 'p-'))
      const counter = new TokenCounter()
      let start = 0
      for (const end of [...offsets.sort((a, b) => a - b), bytes.length]) {
        appendTranscript(profile, 'a.jsonl', bytes.subarray(start, end))
        counter.countTokens([profile], 0)
        start = end
      }
      expect(sumTokens(counter.countTokens([profile], 0))).toMatchObject({ input: 6, output: 36 })
    }),
    { seed: 15, numRuns: 30 },
  )
})

test('the newest figure of each profile is kept, and an API key removes only expired ones', () => {
  const home = mkdtempSync(join(root, 'home-'))
  const createUsage = (window: string, percent: number, measuredAt: number, resetsAt = 100) => ({
    window,
    percent,
    measuredAt,
    resetsAt,
  })
  recordQuota(home, '/work', [createUsage('five_hour', 50, 2), createUsage('seven_day', 9, 2, 900)])
  recordQuota(home, '/work', [createUsage('five_hour', 40, 1)])
  recordQuota(home, '/home', [createUsage('five_hour', 7, 3)])
  expect(readQuota(home, ['/work'])).toEqual([createUsage('five_hour', 50, 2), createUsage('seven_day', 9, 2, 900)])
  recordQuota(home, '/work', [], 500)
  expect(readQuota(home, ['/work', '/home'])).toMatchObject([
    { profile: '/work', window: 'seven_day' },
    { profile: '/home', percent: 7 },
  ])
})
