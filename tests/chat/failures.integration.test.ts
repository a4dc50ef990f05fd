import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { waitUntil } from '../kit/processes.ts'
import { projectClaudePath } from '../kit/sandbox.ts'
import { createTestSandbox, openChat } from './harness.ts'

test('without claude the message is kept, and a retry sends it after installation', async () => {
  const sandbox = await createTestSandbox()
  const program = join(sandbox.createDirectory('later'), 'claude')
  const { chat, getItems, getReplies } = await openChat(sandbox, { BORI_CLAUDE: program })
  await chat.call('send', { text: 'are you there' })
  const notice = await waitUntil('the notice', () => getItems('notice')[0])
  expect(notice).toMatchObject({ cure: 'install', text: expect.stringContaining(program) })
  symlinkSync(projectClaudePath, program)
  await chat.call('retry', { id: notice.retry! })
  await expect.poll(getReplies).toEqual(['echo: are you there'])
  expect(getItems('user')).toHaveLength(1)
})

test('a missing sign-in is reported with the signIn action', async () => {
  const sandbox = await createTestSandbox()
  delete sandbox.env.ANTHROPIC_API_KEY
  const { chat, getItems, getReplies } = await openChat(sandbox)
  await chat.call('send', { text: 'hello' })
  await expect
    .poll(() => getItems('notice'))
    .toMatchObject([{ cure: 'signIn', text: expect.stringMatching(/not signed in/) }])
  expect(getReplies()).toEqual([])
})

test('a rate limit shows its retries and then a retry action, and a truncated stream leaves no duplicate text', async () => {
  const sandbox = await createTestSandbox(() => ({ status: 429 }))
  const { chat, getItems, observed, getReplies, waitUntilIdle } = await openChat(sandbox, {
    CLAUDE_CODE_MAX_RETRIES: '1',
  })
  await chat.call('send', { text: 'hello' })
  const notice = await waitUntil('the notice', () => getItems('notice')[0])
  expect(notice.text).toMatch(/rate limit/)
  expect(observed.retries[0]).toBe('Rate limit reached. Retry 1 of 1…')

  let attemptCount = 0
  sandbox.model.script = () =>
    attemptCount++ === 0 ? { text: 'The whole ', shouldDisconnect: true, wordDelayMs: 50 } : 'The whole answer.'
  await chat.call('retry', { id: notice.retry! })
  await expect.poll(() => getReplies().at(-1)).toBe('The whole answer.')
  await waitUntilIdle()
  expect(attemptCount).toBe(2)
  expect(getReplies()).toEqual(['The whole answer.'])
  expect((await chat.call('load')).items.filter((item) => item.kind === 'reply')).toHaveLength(1)
})
