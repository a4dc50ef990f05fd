import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { findTranscript, listTranscripts } from '../../src/session/agents/claude/transcripts/files.ts'
import { isSkippable, parseTranscriptLine } from '../../src/session/agents/claude/transcripts/lines.ts'
import { withTranscript } from '../../src/session/agents/claude/transcripts/reader.ts'
import { truncateJsonStrings } from '../../src/session/agents/shared/truncate-json.ts'
import { createLineFactory, toJsonl } from './lines.ts'

const directory = mkdtempSync(join(tmpdir(), 'bori-transcripts-'))
const path = join(directory, 'one.jsonl')
const line = createLineFactory('one')
afterAll(() => rmSync(directory, { recursive: true }))

const getTexts = (lines: Iterable<any>) => [...lines].map((item) => item.text)

test('wherever writes are split, each line is read once, and reading backward yields the same lines', async () => {
  const entry = fc.record({
    text: fc.string({ unit: fc.constantFrom('보', '리', '🐶', '"', '\n', 'a'), minLength: 1 }),
    padding: fc.constantFrom(0, 100, 20_000, 300_000),
  })
  await fc.assert(
    fc.property(fc.array(entry, { maxLength: 6 }), fc.array(fc.nat(), { maxLength: 8 }), (entries, splitOffsets) => {
      const lines = entries.flatMap(({ text, padding }) => [line.prompt(text), line.blob(padding), { type: 'new' }])
      const bytes = Buffer.from(toJsonl(...lines))
      const ends = [
        ...splitOffsets.flatMap((offsetSeed) => [offsetSeed % 140, offsetSeed % (bytes.length + 1)]),
        bytes.length,
      ].sort((a, b) => a - b)
      const readTexts: string[] = []
      let offset = 0
      writeFileSync(path, '')
      ends.forEach((end, index) => {
        appendFileSync(path, bytes.subarray(ends[index - 1] ?? 0, end))
        withTranscript(path, (reader) => {
          readTexts.push(...getTexts(reader.readForward(offset)))
          offset = reader.offset
          expect(reader.getEndOffset()).toBe(offset)
        })
      })
      expect(readTexts).toEqual(entries.map(({ text }) => text))
      expect(withTranscript(path, (reader) => getTexts(reader.readBackward())).reverse()).toEqual(readTexts)
      const found = withTranscript(path, (reader) => getTexts(reader.searchBackward(Buffer.from('보'), reader.size, 0)))
      expect(found.reverse()).toEqual(readTexts.filter((text) => text.includes('보')))
    }),
    { seed: 3, numRuns: 60 },
  )
})

test('a 10 MB line, a broken line, a byte order mark, CRLF and a missing last newline lose nothing', () => {
  const long = '한'.repeat(3_500_000)
  const rows = [line.prompt('first'), line.reply(long), line.reply('last')].map((item) => JSON.stringify(item))
  writeFileSync(path, `\ufeff${rows[0]}\r\n{"broken\r\n\r\nnull\r\n${rows[1]}\r\n${rows[2]}`)
  const getLengths = (lines: Iterable<any>) => getTexts(lines).map((text) => text.length)
  expect(withTranscript(path, (reader) => getLengths(reader.readForward()))).toEqual([5, long.length, 4])
  expect(withTranscript(path, (reader) => getLengths(reader.readBackward()))).toEqual([4, long.length, 5])
})

test('truncated JSON still parses, and each string is a prefix of the original', async () => {
  const text = fc.string({ unit: fc.constantFrom('보', '🐶', '"', '\\', '\x01', 'u'), maxLength: 30, size: 'max' })
  await fc.assert(
    fc.property(
      fc.array(text),
      fc.integer({ min: 1, max: 40 }),
      fc.integer({ min: 1, max: 9 }),
      (strings, limit, size) => {
        const bytes = Buffer.from(JSON.stringify(strings))
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
          bytes.subarray(n * size, (n + 1) * size),
        )
        const truncated: string[] = JSON.parse(truncateJsonStrings(chunks, limit))
        expect(truncated).toEqual(
          strings.map((original, index) => original.slice(0, Math.max(1, truncated[index]!.length))),
        )
        for (const item of truncated) expect(Buffer.byteLength(item)).toBeLessThan(limit + 4)
      },
    ),
    { seed: 3 },
  )
})

test('a cursor survives appends, but not truncation or replacement', () => {
  writeFileSync(path, toJsonl(line.prompt('aaaa', 1)))
  const cursor = withTranscript(path, (reader) => reader.getCursor(reader.getEndOffset()))
  const isCursorValid = () => withTranscript(path, (reader) => reader.isCursorValid(cursor))
  appendFileSync(path, toJsonl(line.reply('more')))
  expect(isCursorValid()).toBe(true)
  writeFileSync(path, toJsonl(line.prompt('bbbb', 1), line.reply('more')))
  expect(isCursorValid()).toBe(false)
  writeFileSync(path, '')
  expect(isCursorValid()).toBe(false)
})

test('irrelevant lines are skipped by their prefix, and a nested type never hides a line', () => {
  const isSkipped = (value: object) => isSkippable(JSON.stringify(value).slice(0, 192))
  expect([line.blob(9), line.attachment(9)].map(isSkipped)).toEqual([true, true])
  expect([line.reply('a'), line.prompt('"type":"mode"'), line.title('a')].map(isSkipped)).toEqual([false, false, false])
})

test('user lines that Claude Code generates are not parsed as prompts', () => {
  const parseUserLine = (content: unknown, overrides = {}) => parseTranscriptLine(line.user(content, 1, overrides))
  expect(parseUserLine('<command-name>/model</command-name>\n<command-args>haiku</command-args>')).toMatchObject({
    kind: 'command',
    text: '/model haiku',
  })
  expect(parseUserLine('<local-command-stdout>Set</local-command-stdout>')?.kind).toBe('command-output')
  expect(parseUserLine('<task-notification>\n</task-notification>')?.kind).toBe('wake')
  expect(parseUserLine('caveat', { isMeta: true })).toBeUndefined()
  const blocks = ['<system-reminder>x</system-reminder>', '안녕'].map((text) => ({ type: 'text', text }))
  expect(parseUserLine(blocks)).toMatchObject({ kind: 'prompt', text: '안녕', timestamp: 1, branch: 'main' })
})

test('no JSON value makes the line reader throw', async () => {
  const type = fc.constantFrom('user', 'assistant', 'system', 'ai-title')
  const message = fc.oneof(fc.jsonValue(), fc.record({ content: fc.jsonValue(), usage: fc.jsonValue() }))
  await fc.assert(
    fc.property(fc.record({ type, message, timestamp: fc.jsonValue() }), (raw) => {
      expect(() => parseTranscriptLine(raw)).not.toThrow()
    }),
    { seed: 3 },
  )
})

test('sessions are listed without their subagents', () => {
  for (const name of ['a/s1.jsonl', 'a/agent-1.jsonl', 'a/s1/subagents/agent-2.jsonl', 'b/s2.jsonl', '.DS_Store']) {
    mkdirSync(dirname(join(directory, 'projects', name)), { recursive: true })
    writeFileSync(join(directory, 'projects', name), '')
  }
  expect(listTranscripts(directory).map((file) => file.sessionId)).toEqual(['s1', 's2'])
  expect(findTranscript(directory, 's2')?.path).toBe(join(directory, 'projects', 'b', 's2.jsonl'))
  expect(findTranscript(directory, '../b/s2')).toBeUndefined()
  expect(listTranscripts(join(directory, 'missing'))).toEqual([])
})
