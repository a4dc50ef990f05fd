import { readFileSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { connectToRunningHost } from '../../src/host/cli/connect-host.ts'
import type { chatService } from '../../src/protocol/chat.ts'
import type { terminalService } from '../../src/protocol/terminal.ts'
import { openChat } from '../chat/harness.ts'
import { connectAsPage, runBori, startHost } from '../kit/bori.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
  sandbox.createTrustedProject('bori/brain')
})
afterEach(() => sandbox.close())

const listTerminalProcesses = () =>
  listSandboxProcesses(sandbox).filter(({ command }) => /^\S*claude\S* (\/login |--resume|--session-id)/.test(command))

/** Opens a terminal's page as a browser would. */
async function openTerminal({ page: panel }: Awaited<ReturnType<typeof startHost>>) {
  const opener = panel.getService<typeof terminalService>('terminal')
  const address = new Promise<string>((resolve) => opener.on('address', resolve))
  await opener.call('open')
  const page = await connectAsPage(await address)
  const terminal = page.getService<typeof terminalService>('terminal')
  let output = ''
  terminal.on('output', (text) => {
    output += text
  })
  const exited = terminal.call('run', { columns: 100, rows: 30 })
  exited.catch(() => {})
  // The TUI emits cursor movements instead of spaces.
  const waitForOutput = (text: string) =>
    expect.poll(() => stripVTControlCharacters(output).replace(/\s/g, '')).toContain(text.replace(/\s/g, ''))
  return { page, terminal, exited, waitForOutput }
}

test('the terminal waits for the reply, has exclusive use of the conversation, and releases it when its page closes', async () => {
  const host = await startHost(sandbox)
  const chat = host.page.getService<typeof chatService>('chat')
  let release = () => {}
  const hold = new Promise<void>((resolve) => {
    release = resolve
  })
  sandbox.model.script = ({ text }) => (text === 'first' ? { text: 'a slow answer', holdUntil: hold } : undefined)
  await chat.call('send', { text: 'first' })
  await waitUntil('the question', () => sandbox.model.turns[0])

  const cliClient = (await connectToRunningHost(sandbox.paths))!
  const cliEvents: string[] = []
  const cliTerminal = cliClient.getService<typeof terminalService>('terminal')
  for (const event of ['output', 'address'] as const) cliTerminal.on(event, (text) => cliEvents.push(text))
  await expect(cliTerminal.call('write', { text: 'x' })).rejects.toThrow(/own window/)

  const { page, terminal, waitForOutput } = await openTerminal(host)
  await terminal.call('acknowledgeOutput', { length: 0 })
  release()
  await waitForOutput('a slow answer')
  expect(listClaudeProcesses(sandbox)).toEqual([])
  await terminal.call('write', { text: '\x1b[200~터미널에서 한 말\x1b[201~' })
  await waitForOutput('터미널에서 한 말')
  await terminal.call('write', { text: '\r' })
  await waitForOutput('echo: 터미널에서 한 말')
  expect((await runBori(sandbox, ['sessions', '--json'])).stdout).toBe('[]\n')
  // In the agent view, one key would move the conversation to a daemon that keeps running after Bori exits.
  expect(readFileSync(`/proc/${listTerminalProcesses()[0]!.pid}/environ`, 'utf8')).toContain(
    'CLAUDE_CODE_DISABLE_AGENT_VIEW=1',
  )

  await chat.call('send', { text: 'waited' })
  page.close()
  const { body } = await waitUntil('the message that waited', () =>
    sandbox.model.turns.find((turn) => turn.text === 'waited'),
  )
  expect(JSON.stringify(body.messages)).toContain('터미널에서 한 말')
  const getItemTexts = async () => (await chat.call('load')).items.flatMap((item) => ('text' in item ? item.text : []))
  await expect
    .poll(getItemTexts)
    .toEqual([
      'first',
      'a slow answer',
      'Continued in the terminal',
      '터미널에서 한 말',
      'echo: 터미널에서 한 말',
      'waited',
      'echo: waited',
    ])
  expect([listTerminalProcesses(), cliEvents]).toEqual([[], []])
  cliClient.close()
})

test('the terminal keeps its conversation while the chat uses another, and ends when that one is removed', async () => {
  const { host, chat, conversations, observed, sendAndWaitForEcho } = await openChat(sandbox)
  await sendAndWaitForEcho('first topic')
  const id = observed.state!.conversationId
  const { terminal, exited, waitForOutput } = await openTerminal(host)
  await waitForOutput('echo: first topic')
  await chat.call('startNew')
  await sendAndWaitForEcho('second topic')
  await expect(host.page.getService('terminal').call('open')).rejects.toThrow('Another conversation is open')
  await terminal.call('write', { text: 'still here' })
  await waitForOutput('still here')
  await conversations.call('remove', { id })
  expect(await exited).toBeUndefined()
})

test('when signed out it runs /login; a second terminal replaces the first; both exit when the host is killed', async () => {
  // The proxy keeps a signed-out `claude` on loopback.
  const host = await startHost(sandbox, { env: { ANTHROPIC_API_KEY: '', HTTPS_PROXY: sandbox.model.url } })
  expect((await runBori(sandbox, ['ask', 'hello'])).stderr).toContain('not signed in')
  const first = await openTerminal(host)
  await first.waitForOutput('Select login method')
  const second = await openTerminal(host)
  expect(await first.exited).toBeUndefined()
  await second.waitForOutput('Select login method')
  expect(listTerminalProcesses()).toHaveLength(1)
  host.child.kill('SIGKILL')
  await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
})

test('a terminal that cannot start reports the error and does not block the chat', async () => {
  const host = await startHost(sandbox, { env: { BORI_CLAUDE: '/nowhere/claude' } })
  await expect((await openTerminal(host)).exited).rejects.toThrow(/BORI_CLAUDE names/)
  expect((await runBori(sandbox, ['ask', 'hello'])).stderr).toContain('BORI_CLAUDE names')
})
