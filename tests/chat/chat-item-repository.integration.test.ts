import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ChatItemRepository } from '../../src/session/chat/chat-item-repository.ts'
import { ConversationLog, getConversationsDirectory } from '../../src/session/chat/conversation-log.ts'
import { createTestSandbox } from './harness.ts'

const createNotice = (text: string) => ({ kind: 'notice', id: text, text }) as const

test('fillIfEmpty stores items only if the conversation has none, on disk or buffered', async () => {
  const { home } = (await createTestSandbox()).paths
  const repository = new ChatItemRepository(home, () => {})
  const readStoredIds = (id: string) => [...new ConversationLog(home, id).read().keys()]

  // A dangling symlink at the directory's path reads as empty and fails every write.
  symlinkSync(join(home, 'nowhere', 'at all'), getConversationsDirectory(home))
  const items = repository.open('waiting')
  items.apply([{ type: 'put', item: createNotice('own') }])
  repository.release('waiting', items)
  expect(readStoredIds('waiting')).toEqual([])
  rmSync(getConversationsDirectory(home))

  for (const id of ['waiting', 'empty']) repository.fillIfEmpty(id, [createNotice('past')])
  repository.fillIfEmpty('empty', [createNotice('again')])
  expect([readStoredIds('waiting'), readStoredIds('empty')]).toEqual([['own'], ['past']])
})
