import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { ReplyDraftStore } from '../../src/host/features/sessions/draft-store.ts'
import { createTemporaryDirectory } from '../history/fixtures.ts'

const localKey = { host: null, agent: 'claude', id: 's' }
const remoteKey = { ...localKey, host: 'devbox' }

test('the last text of each session is written on disposal, and an empty one is deleted', () => {
  const home = createTemporaryDirectory()
  {
    using store = new ReplyDraftStore(home, vi.fn())
    store.setText(localKey, 'sent')
    store.setText(remoteKey, '환불\n"draft" \ud83d')
    store.setText(localKey, '')
    store.setText({ ...localKey, agent: 'codex' }, 'of a deleted conversation')
    store.deleteLocalDraft('s')
  }
  expect(JSON.parse(readFileSync(join(home, 'reply-drafts.json'), 'utf8'))).toMatchObject({
    version: 1,
    drafts: [remoteKey],
  })
  const store = new ReplyDraftStore(home, vi.fn())
  expect([store.getText(localKey), store.getText(remoteKey)]).toEqual(['', '환불\n"draft" \ud83d'])
})

test.each(['{"drafts": [', '{"version": 2}'])('the file %s is reported and left as it is', (content) => {
  const path = join(createTemporaryDirectory(), 'reply-drafts.json')
  writeFileSync(path, content)
  {
    using store = new ReplyDraftStore(join(path, '..'), vi.fn())
    expect(() => store.setText(localKey, 'text')).toThrow(path)
  }
  expect(readFileSync(path, 'utf8')).toBe(content)
})

test('a failed write is reported at the next change, and is retried', async () => {
  const home = createTemporaryDirectory()
  const path = join(home, 'reply-drafts.json')
  const log = vi.fn()
  {
    using store = new ReplyDraftStore(home, log)
    store.setText(localKey, 'a')
    mkdirSync(path)
    await expect.poll(() => log).toHaveBeenCalled()
    expect(() => store.setText(localKey, 'ab')).toThrow(path)
    rmdirSync(path)
  }
  expect(new ReplyDraftStore(home, log).getText(localKey)).toBe('ab')
})
