import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { type AttachedFile, createTurnContent } from '../../src/host/features/attachments/content.ts'
import { ConversationLog } from '../../src/session/chat/conversation-log.ts'
import { ConversationHistory } from '../../src/session/history/history.ts'
import { InlineIndexer } from '../../src/session/history/inline-indexer.ts'
import { toJsonl } from '../sessions/lines.ts'
import { getMarchTime, listFiles, openTestHistory } from './fixtures.ts'

test('each day of a conversation gets a line, and a session of commands alone gets none', async () => {
  const { history, createSession, readIndexLines } = openTestHistory()
  const multiDay = createSession('a')
  multiDay.appendTurn('Fix the\nlogin \u001b[2Jredirect', 'Done.', getMarchTime(1, 23, 50))
  multiDay.appendTurn('go on', 'Done again.', getMarchTime(2, 0, 10))
  const titled = createSession('b', { gitBranch: 'HEAD' })
  titled.appendTurn('hello', 'hi', getMarchTime(3))
  titled.appendLines(titled.lines.customTitle('내 제목'), titled.lines.title('A made title'))
  const empty = createSession('c')
  empty.appendLines(empty.lines.user('<command-name>/exit</command-name>', getMarchTime(4)))
  await history.refresh()
  expect(readIndexLines()).toEqual([
    '- 2026-03-03 bbbbbbbb [-] 내 제목 ·lazy',
    '- 2026-03-02 aaaaaaaa [main] Fix the login [2Jredirect ·lazy',
    '- 2026-03-01 aaaaaaaa [main] Fix the login [2Jredirect ·lazy',
  ])
})

test('a message with attachments is titled by what the user typed', async () => {
  const { history, createSession, findIds } = openTestHistory()
  const createAttachment = (inspected: object) =>
    ({ name: 'a', path: '/a', size: 1, inspection: inspected }) as AttachedFile
  const files = [createAttachment({ kind: 'text', text: '```\nneedle\n```' }), createAttachment({ kind: 'file' })]
  const blocks = createTurnContent('Why did it fail?', files, true) as { text: string }[]
  createSession('a').appendTurn(blocks.map(({ text }) => text).join('\n'), 'ok', getMarchTime(1))
  await history.refresh()
  expect([history.listDays('aaaaaaaa')[0].title, findIds('needle')]).toEqual(['Why did it fail?', 'a'])
})

test('a summary clears ·lazy until its day has a newer message', async () => {
  const { history, createSession, readIndexLines, findIds } = openTestHistory()
  const trip = createSession('a')
  trip.appendTurn('Plan a trip', 'Where to?', getMarchTime(1))
  await history.refresh()
  history.saveSummary(history.listDays('aaaaaaaa')[0], 'Chose\nBusan.', ['#travel', 'night train'])
  await history.refresh()
  const summarised = '- 2026-03-01 aaaaaaaa [main] Plan a trip — Chose Busan. #travel #night-train'
  expect(readIndexLines()).toEqual([summarised])
  expect([findIds('busan'), findIds('travel')]).toEqual(['a', 'a'])

  trip.appendTurn('And a hotel', 'Booked.', getMarchTime(2))
  await history.update()
  expect(readIndexLines()[1]).toBe(summarised)
  trip.appendTurn('One more thing', 'Yes?', getMarchTime(1, 18))
  await history.update()
  expect(readIndexLines()[1]).toBe(`${summarised} ·lazy`)
})

test('a summary is listed even if nothing else of its conversation exists', async () => {
  const { history, paths, createSession, readIndexLines, findIds } = openTestHistory()
  const trip = createSession('a')
  trip.appendTurn('Plan a trip', 'secretive detail', getMarchTime(1))
  await history.refresh()
  history.saveSummary(history.listDays(trip.id)[0], 'Chose Busan.', [])
  await history.refresh()
  rmSync(trip.path)
  rmSync(join(paths.historyDirectory, 'archive'), { recursive: true })
  for (const kind of ['update', 'rebuild'] as const) {
    await history.update(kind)
    expect(readIndexLines()).toEqual(['- 2026-03-01 aaaaaaaa [main] Plan a trip — Chose Busan.'])
    expect([findIds('busan'), findIds('secretive'), history.listDays(trip.id)[0].source]).toEqual(['a', '', 'summary'])
  }
})

test("a deleted conversation leaves no text in Bori's files, stays deleted, and keeps its transcript", async () => {
  const { history, paths, createSession, readIndexLines, findIds } = openTestHistory()
  const deleted = createSession('a')
  deleted.appendTurn('xylophonist', 'marimbaist', getMarchTime(1))
  createSession('b').appendTurn('Stay', 'here', getMarchTime(2))
  await history.refresh()
  history.saveSummary(history.listDays(deleted.id)[0], 'vibraphonist', [])
  await history.refresh()
  history.markDeleted(deleted.id)
  await history.refresh()
  for (const path of listFiles(paths.historyDirectory)) {
    expect(readFileSync(path, 'latin1').match(/ylophonist|arimbaist|ibraphonist/g)).toBeNull()
    if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600)
  }
  deleted.appendTurn('xylophonist again', 'yes', getMarchTime(3))
  await history.update('rebuild')
  expect([findIds('xylophonist'), readIndexLines().length, existsSync(deleted.path)]).toEqual(['', 1, true])
})

test('only what changed is read, and nothing at all while no transcript changes', async () => {
  const { history, createSession, changedCounts, findIds } = openTestHistory()
  const busy = createSession('a')
  busy.appendTurn('one', 'two', getMarchTime(1))
  createSession('b').appendTurn('three', 'four', getMarchTime(1))
  await Promise.all([history.refresh(), history.refresh()])
  await history.refresh()
  expect(changedCounts).toEqual([2])
  busy.appendTurn('five', 'six', getMarchTime(1, 13))
  await expect.poll(() => history.refresh().then(() => findIds('two six'))).toBe('a')
  expect(changedCounts.filter(Boolean)).toEqual([2, 1])
})

test('after an indexer exceeds its deadline, the next one completes the index', async () => {
  const { history, paths, createSession, findIds } = openTestHistory()
  createSession('a').appendTurn('needle', 'ok', getMarchTime(1))
  const timedOutHistory = new ConversationHistory(paths, new InlineIndexer(0), () => {})
  await expect(timedOutHistory.refresh()).rejects.toThrow(/deadline exceeded/)
  await timedOutHistory[Symbol.asyncDispose]()
  await history.refresh()
  expect(findIds('needle')).toBe('a')
})

test('a truncated transcript is reread from the start', async () => {
  const { history, createSession, findIds } = openTestHistory()
  const { path, lines, appendTurn } = createSession('a')
  appendTurn('first version', 'ok', getMarchTime(1))
  await history.refresh()
  writeFileSync(path, toJsonl(lines.prompt('second', getMarchTime(1))))
  await history.update()
  expect([findIds('first'), findIds('second')]).toEqual(['', 'a'])
})

test('however a transcript is split into writes, the index equals a rebuild from the transcript or the archive', async () => {
  const { history, archive, createSession, readIndexLines } = openTestHistory()
  const { id, path, lines, appendLines } = createSession('a')
  const textArbitrary = fc.constantFrom('배포했어요', 'deploy', '😀 ok')
  const line = fc.oneof(
    fc.tuple(textArbitrary, fc.integer({ min: 1, max: 3 })).map(([text, day]) => lines.prompt(text, getMarchTime(day))),
    fc.tuple(textArbitrary, fc.integer({ min: 1, max: 3 })).map(([text, day]) => lines.reply(text, getMarchTime(day))),
    textArbitrary.map(lines.title),
    fc.constant(lines.blob(300)),
  )
  const takeSnapshot = () => [readIndexLines(), history.listDays(id).map((day) => history.listMessages(day))]
  await fc.assert(
    fc.property(fc.array(line), fc.array(fc.nat(900), { maxLength: 4 }), async (rest, steps) => {
      for (const createAttachment of [path, archive.getPath(id)]) rmSync(createAttachment, { force: true })
      appendLines()
      let bytes = Buffer.from(toJsonl(lines.prompt('start', getMarchTime(1)), ...rest))
      for (const step of [...steps, bytes.length]) {
        appendFileSync(path, bytes.subarray(0, step))
        bytes = bytes.subarray(step)
        await history.update()
      }
      const incremental = takeSnapshot()
      await history.update('rebuild')
      expect(incremental).toEqual(takeSnapshot())
      rmSync(path)
      await history.update('rebuild')
      expect(incremental).toEqual(takeSnapshot())
    }),
    { seed: 6, numRuns: 25 },
  )
})

test.each([
  ['a corrupt index', 'index-3-5.db'],
  ['a corrupt index of version 1', 'index-1-5.db'],
  ['an index of another version', 'index-99-5.db'],
])('%s is rebuilt', async (_, name) => {
  const { history, paths, createSession, findIds } = openTestHistory()
  createSession('a').appendTurn('needle', 'ok', getMarchTime(1))
  mkdirSync(paths.historyDirectory)
  writeFileSync(join(paths.historyDirectory, name), 'not what it was'.repeat(500))
  await history.refresh()
  expect([findIds('needle'), existsSync(join(paths.historyDirectory, name))]).toEqual(['a', false])
})

test("a store that does not parse, and a user's file at the index path, are reported and left unchanged", async () => {
  const { history, paths, createSession } = openTestHistory()
  createSession('a').appendTurn('needle', 'ok', getMarchTime(1))
  writeFileSync(paths.getIndexFilePath(), '# My own history')
  await history.refresh()
  expect(history.status.error).toContain('a file of your own')
  expect(readFileSync(paths.getIndexFilePath(), 'utf8')).toBe('# My own history')

  const store = join(paths.historyDirectory, 'store.json')
  writeFileSync(store, '{"summaries": [')
  await expect(history.update()).rejects.toThrow(/store\.json cannot be read/)
  expect(() => history.markDeleted('any')).toThrow(/cannot be read/)
  expect(readFileSync(store, 'utf8')).toBe('{"summaries": [')
})

test("the pet's turns are kept when its transcript is pruned and a new one begins", async () => {
  const { history, paths, createSession, readIndexLines, findIds } = openTestHistory()
  const { id, path, appendTurn } = createSession('a')
  const appendPetTurn = (text: string, at: number) => {
    appendTurn(text, 'noted', at + 50)
    new ConversationLog(paths.home, id).append([
      { type: 'put', item: { kind: 'user', id: text, text, at, state: 'sent' } },
      { type: 'put', item: { kind: 'reply', id: `to ${text}`, text: 'noted' } },
    ])
  }
  appendPetTurn('first topic', getMarchTime(1))
  appendTurn('typed in the terminal', 'noted', getMarchTime(1, 13))
  await history.refresh()
  rmSync(path)
  await history.update()
  expect([findIds('first terminal'), history.listDays(id)[0].source]).toEqual(['a', 'archive'])

  appendPetTurn('second topic', getMarchTime(20))
  await history.update()
  expect(readIndexLines()).toEqual([
    '- 2026-03-20 aaaaaaaa [main] second topic ·lazy',
    '- 2026-03-01 aaaaaaaa [main] first topic ·lazy',
  ])
  expect(history.listDays(id).map((day) => history.listMessages(day).length)).toEqual([4, 2])
})
