import { appendFileSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ConversationLog } from '../../src/session/chat/conversation-log.ts'
import { findLatestIndexPath } from '../../src/session/history/database.ts'
import type { ConversationHistory } from '../../src/session/history/history.ts'
import { toJsonl } from '../sessions/lines.ts'
import { getMarchTime, listFiles, openTestHistory } from './fixtures.ts'

const DAY_MS = 86_400_000

const readTexts = (history: ConversationHistory, id: string) =>
  history.listDays(id).flatMap((day) => history.listMessages(day).map(({ text }) => text))

test('a pruned conversation keeps its text, title, directory and branch through every kind of rebuild', async () => {
  const { history, paths, createSession, findIds, closeIndexer } = openTestHistory()
  const { id, path, lines, appendTurn, appendLines } = createSession('a', { cwd: '/work/shop', gitBranch: 'refunds' })
  appendTurn('환불 규칙', 'Thirty days.', getMarchTime(1))
  await history.refresh()
  appendTurn('And gift cards?', 'Never.', getMarchTime(2))
  appendLines(lines.customTitle('Refund policy'))
  await history.update()
  const expected = history.listDays(id).map((day) => ({ ...day, source: 'archive' }))
  expect(expected[1]).toMatchObject({ title: 'Refund policy', cwd: '/work/shop', branch: 'refunds' })
  rmSync(path)
  const corruptIndex = () => writeFileSync(findLatestIndexPath(paths.historyDirectory)!, 'not a database'.repeat(500))
  const raiseVersion = () => writeFileSync(join(paths.historyDirectory, 'index-99-5.db'), '')
  const deleteIndex = () => rmSync(findLatestIndexPath(paths.historyDirectory)!)
  for (const change of [() => {}, corruptIndex, raiseVersion, deleteIndex]) {
    await closeIndexer()
    change()
    await history.update()
    expect(history.listDays(id)).toEqual(expected)
    expect(readTexts(history, id)).toEqual(['환불 규칙', 'Thirty days.', 'And gift cards?', 'Never.'])
    expect([findIds('환불'), findIds('gift'), history.status.error]).toEqual(['a', 'a', null])
  }
})

test('a copied transcript adds no duplicates, an older copy drops nothing, and an edit is applied', async () => {
  const { history, createSession } = openTestHistory()
  const { id, path, lines, appendTurn } = createSession('a')
  appendTurn('one', 'two', getMarchTime(1))
  const olderCopy = readFileSync(path)
  appendTurn('three', 'four', getMarchTime(2))
  await history.refresh()
  const replaceTranscript = async (content: string | Buffer, modifiedAt: number) => {
    writeFileSync(path, content)
    utimesSync(path, modifiedAt / 1000, modifiedAt / 1000)
    await history.update('rebuild')
    return readTexts(history, id)
  }
  expect(await replaceTranscript(readFileSync(path), getMarchTime(3))).toEqual(['one', 'two', 'three', 'four'])
  expect(await replaceTranscript(olderCopy, getMarchTime(1, 13))).toEqual(['one', 'two', 'three', 'four'])
  expect(await replaceTranscript('', getMarchTime(3))).toEqual(['one', 'two', 'three', 'four'])
  expect(await replaceTranscript(toJsonl(lines.prompt('redacted', getMarchTime(1))), getMarchTime(3))).toEqual([
    'redacted',
  ])
})

test('a partially written or deleted archive is repaired from the transcript', async () => {
  const { history, archive, createSession } = openTestHistory()
  const { id, path, appendTurn } = createSession('a')
  appendTurn('one', 'two', getMarchTime(1))
  await history.refresh()
  rmSync(archive.getPath(id))
  await history.update()
  appendFileSync(archive.getPath(id), '{"type":"message","role":"us')
  await history.update('rebuild')
  appendTurn('three', 'four', getMarchTime(2))
  await history.update()
  rmSync(path)
  await history.update()
  expect([readTexts(history, id), history.status.error]).toEqual([['one', 'two', 'three', 'four'], null])
})

test('an archive that a power failure emptied is restored from the index when the transcript is pruned', async () => {
  const { history, archive, createSession } = openTestHistory()
  const { id, path, appendTurn } = createSession('a')
  appendTurn('one', 'two', getMarchTime(1))
  await history.refresh()
  writeFileSync(archive.getPath(id), '')
  rmSync(path)
  await history.update()
  await history.update('rebuild')
  expect(readTexts(history, id)).toEqual(['one', 'two'])
})

test('a corrupt line and a newer version are reported, and their files are left unchanged', async () => {
  const { history, paths, archive, createSession } = openTestHistory()
  const [pruned, current] = [createSession('a'), createSession('b')]
  const message = { type: 'message', role: 'user', at: getMarchTime(1), text: 'survivor' }
  const contents = { [pruned.id]: `{"version":1}\n\0\0\n${toJsonl(message)}`, [current.id]: '{"version":2}\n' }
  mkdirSync(join(paths.historyDirectory, 'archive'), { recursive: true })
  for (const [id, content] of Object.entries(contents)) writeFileSync(archive.getPath(id), content)
  current.appendTurn('one', 'two', getMarchTime(2))
  await history.refresh()
  expect(history.status.error).toMatch(/newer Bori.*aaaaaaaa.*is damaged/)
  expect(readTexts(history, pruned.id)).toEqual(['survivor'])
  for (const [id, content] of Object.entries(contents)) expect(readFileSync(archive.getPath(id), 'utf8')).toBe(content)
})

test("turns of the pet's chat that were pruned before any indexing are added once", async () => {
  const { history, paths, createSession } = openTestHistory()
  const { id, path, appendTurn } = createSession('a')
  const logTurn = (text: string, at: number) =>
    new ConversationLog(paths.home, id).append([
      { type: 'put', item: { kind: 'user', id: text, text, at, state: 'sent' } },
    ])
  logTurn('archived', getMarchTime(1))
  appendTurn('archived', 'ok', getMarchTime(1) + 50)
  await history.refresh()
  logTurn('never indexed', getMarchTime(5))
  rmSync(path)
  await history.update()
  expect(readTexts(history, id)).toEqual(['archived', 'ok', 'never indexed'])
  logTurn('resumed', getMarchTime(20))
  appendTurn('resumed', 'ok', getMarchTime(20) + 50)
  await history.update()
  expect(readTexts(history, id)).toEqual(['archived', 'ok', 'never indexed', 'resumed', 'ok'])
})

test('a retention period deletes only old conversations that have no transcript', async () => {
  let retentionDays = 0
  const deletedIds: string[] = []
  const { history, paths, createSession, findIds } = openTestHistory({
    getDays: () => retentionDays,
    deleteCopies: async (ids) => {
      deletedIds.push(...ids)
      return ids
    },
  })
  const [expired, recent, unpruned] = [createSession('a'), createSession('b'), createSession('c')]
  expired.appendTurn('topic', 'xylophonist', Date.now() - 31 * DAY_MS)
  for (const { appendTurn } of [recent, unpruned]) appendTurn('topic', 'ok', Date.now() - 400 * DAY_MS)
  recent.appendTurn('again', 'ok', Date.now() - 29 * DAY_MS)
  await history.refresh()
  history.saveSummary(history.listDays(expired.id)[0], 'vibraphonist', [])
  for (const { path } of [expired, recent]) rmSync(path)
  await history.update()
  expect([findIds('xylophonist'), history.listExpired(30)]).toEqual(['a', [expired.id]])

  retentionDays = 30
  await history.refresh()
  expect([findIds('xylophonist'), findIds('again'), history.listDays(unpruned.id).length]).toEqual(['', 'b', 1])
  expect(deletedIds).toEqual([expired.id])
  expect(
    listFiles(paths.historyDirectory).filter((file) => /ylophonist|ibraphonist/.test(readFileSync(file, 'latin1'))),
  ).toEqual([])
})

test('a message is stored and searched to its end, however long', async () => {
  const { history, createSession, findIds } = openTestHistory()
  const { id, appendTurn } = createSession('a')
  const reply = `${'lorem ipsum '.repeat(100_000)}${'z'.repeat(5_000_000)} 마지막말`
  appendTurn('go', reply, getMarchTime(1))
  await history.refresh()
  expect([findIds('마지막'), readTexts(history, id)[1]?.length]).toEqual(['a', reply.length])
})
