import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runBori } from '../kit/bori.ts'
import { listClaudeProcesses, waitUntil } from '../kit/processes.ts'
import { createGate, createTestSandbox, getLastRequestBody, openChat, trustDirectories } from './harness.ts'

const getRows = ({ observed }) => observed.conversations.map(({ title, status }) => `${title}: ${status}`)

test('replies go on in the background, only idle conversations are evicted, and each keeps its own options', async () => {
  const gate = createGate()
  const sandbox = await createTestSandbox(({ text }) =>
    text.startsWith('slow') ? { text: `answer to ${text}`, holdUntil: gate.opened } : undefined,
  )
  const [project, other] = trustDirectories(sandbox, 'project', 'other')
  let bori = await openChat(sandbox)
  const firstId = bori.observed.state!.conversationId
  await bori.chat.call('setDirectory', { directory: project! })
  await bori.chat.call('configure', { model: 'haiku', permissionMode: 'acceptEdits' })
  await bori.chat.call('send', { text: 'slow one' })
  await bori.chat.call('saveDraft', { conversationId: firstId, text: '쓰던 글' })
  await bori.chat.call('startNew')
  expect(bori.observed.state).toMatchObject({ model: '', permissionMode: 'default', isInBrain: true })
  const slowAsk = runBori(sandbox, ['ask', 'slow two'])
  await expect.poll(() => sandbox.model.turns.length).toBe(2)

  expect((await runBori(sandbox, ['ask', '--new', 'three'])).stdout).toBe('echo: three\n')
  await expect.poll(() => getRows(bori)).toEqual(['three: idle', 'slow two: working', 'slow one: working'])
  expect(listClaudeProcesses(sandbox)).toHaveLength(3)
  gate.open()
  expect((await slowAsk).stdout).toBe('answer to slow two\n')
  await expect.poll(() => getRows(bori).sort()).toEqual(['slow one: done', 'slow two: done', 'three: idle'])
  await expect.poll(() => listClaudeProcesses(sandbox)).toHaveLength(2)
  expect(bori.getReplies()).toEqual(['echo: three'])

  await bori.host.stop()
  bori = await openChat(sandbox)
  await bori.conversations.call('rename', { id: firstId, title: ' first\ntopic ' })
  await bori.conversations.call('select', { id: firstId })
  expect((await bori.chat.call('load')).draft).toBe('쓰던 글')
  expect(await bori.runTurn('run: pwd')).toBe(`result: ${project}`)
  expect(sandbox.model.turns.at(-1)!.body.model).toMatch(/haiku/)
  expect(getLastRequestBody(sandbox)).toContain('answer to slow one')
  expect(bori.observed.state!.permissionMode).toBe('acceptEdits')
  await expect.poll(() => getRows(bori).sort()).toEqual(['first topic: idle', 'slow two: done', 'three: idle'])

  // A setting that changes while Bori is off applies to the current conversation.
  await bori.host.stop()
  sandbox.writeSettings({ chat: { folder: other } })
  expect((await runBori(sandbox, ['ask', 'run: pwd'])).stdout).toBe(`result: ${other}\n`)
})

test('draft attachments stay with their conversation, and an empty conversation leaves the list', async () => {
  const sandbox = await createTestSandbox()
  const bori = await openChat(sandbox)
  const attachments = bori.host.page.getService<any>('attachments')
  let chipNames: string[] = []
  attachments.watch(({ chips }: any) => {
    chipNames = chips.map(({ name }) => name)
  })
  const firstId = bori.observed.state!.conversationId
  await bori.sendAndWaitForEcho('one')
  const path = join(sandbox.root, 'a.txt')
  writeFileSync(path, 'text')
  const [id] = await attachments.call('beginUploads', { files: [{ name: 'a.txt', size: 4, isDirectory: false }] })
  await attachments.call('addPath', { id, path })
  await bori.chat.call('startNew')
  await bori.chat.call('startNew')
  await expect.poll(() => getRows(bori)).toEqual([': idle', 'one: idle'])
  expect(chipNames).toEqual([])
  await bori.conversations.call('select', { id: firstId })
  await expect.poll(() => [chipNames, getRows(bori)]).toEqual([['a.txt'], ['one: idle']])

  await bori.conversations.call('remove', { id: firstId })
  await expect.poll(() => [chipNames, getRows(bori)]).toEqual([[], [': idle']])
  expect(readFileSync(join(sandbox.paths.home, 'conversations', `${firstId}.jsonl`), 'utf8')).toContain('echo: one')
})

test('editing and regenerating rewind Claude’s context, also after a restart, and a queued message can be withdrawn', async () => {
  const gate = createGate()
  const sandbox = await createTestSandbox(({ text }) =>
    text === 'slow' ? { text: 'slow answer', holdUntil: gate.opened } : undefined,
  )
  const [project] = trustDirectories(sandbox, 'project')
  writeFileSync(join(project!, '내 노트.md'), 'NOTE-BODY')
  sandbox.writeSettings({ chat: { folder: project } })
  let bori = await openChat(sandbox)
  const listSentWords = () => JSON.stringify(sandbox.model.turns.at(-1)!.body.messages).match(/(?<!echo: )W-[a-z]+/g)
  const replace = async (index, text?) => {
    const turnCount = sandbox.model.turns.length
    await bori.chat.call('replace', { id: bori.getItems('user').at(index)!.id, text })
    await waitUntil('the new request', () => sandbox.model.turns.length > turnCount)
    await bori.waitUntilIdle()
  }
  for (const text of ['W-one', 'W-two', 'W-three']) await bori.sendAndWaitForEcho(text)
  await replace(1, 'W-edited')
  expect(listSentWords()).toEqual(['W-one', 'W-edited'])
  expect(bori.getReplies()).toEqual(['echo: W-one', 'echo: W-edited'])

  await bori.host.stop()
  bori = await openChat(sandbox)
  await replace(-1)
  await replace(-1)
  expect(listSentWords()).toEqual(['W-one', 'W-edited'])
  await expect(replace(0, ' ')).rejects.toMatchObject({ code: 'usage' })
  await replace(0, 'W-first')
  expect(listSentWords()).toEqual(['W-first'])
  expect(bori.getReplies()).toEqual(['echo: W-first'])

  await bori.chat.call('send', { text: 'slow' })
  await bori.chat.call('send', { text: 'W-withdrawn' })
  await expect(replace(0)).rejects.toMatchObject({ code: 'busy' })
  const { id } = bori.getItems('user').at(-1)!
  expect(await bori.chat.call('withdraw', { id })).toBe('W-withdrawn')
  await expect(bori.chat.call('withdraw', { id })).rejects.toThrow(/already been sent/)
  gate.open()
  await bori.waitUntilIdle()
  await expect.poll(() => bori.chat.call('suggestFiles', { query: '노트' })).toEqual(['내 노트.md'])
  await bori.runTurn('W-last @"내 노트.md"')
  expect(listSentWords()).toEqual(['W-first', 'W-last'])
  expect(getLastRequestBody(sandbox)).toContain('NOTE-BODY')
})

test('a tool that a background conversation calls acts for that conversation', async () => {
  const gate = createGate()
  const sandbox = await createTestSandbox(({ text }) =>
    text === 'later'
      ? gate.opened.then(() => ({ tools: [{ name: 'mcp__bori__write_handoff', input: { note: 'NOTE' } }] }))
      : undefined,
  )
  const bori = await openChat(sandbox)
  const { conversationId } = bori.observed.state!
  await bori.chat.call('send', { text: 'later' })
  await bori.chat.call('startNew')
  gate.open()
  await expect.poll(() => getRows(bori)).toContain('later: done')
  expect(readFileSync(join(sandbox.paths.home, 'brain', 'logs', 'handoffs.md'), 'utf8')).toContain(
    conversationId.slice(0, 8),
  )
})
