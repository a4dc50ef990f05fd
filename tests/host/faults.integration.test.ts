import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ConversationLog } from '../../src/session/chat/conversation-log.ts'
import { createTestSandbox, getLastRequestBody, openChat } from '../chat/harness.ts'
import { runBori } from '../kit/bori.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../kit/processes.ts'

/** For a long run: `BORI_TEST_KILLS=200 npx vitest run faults`. */
const KILL_COUNT = Number(process.env.BORI_TEST_KILLS ?? 6)

test('killed at random points, the host keeps accepted messages, grants no permission and leaves no process', {
  timeout: 120_000 + KILL_COUNT * 10_000,
}, async () => {
  const sandbox = await createTestSandbox(({ text }) =>
    text.includes('run: ') ? undefined : { text: 'a slow reply in several words', wordDelayMs: 15 },
  )
  const acceptedMessages: string[] = []
  let writeCount = 100
  let savedMinutes = 45
  const delays = await fc.sample(fc.noBias(fc.integer({ min: 0, max: 700 })), { seed: 5, numRuns: KILL_COUNT })
  for (const [round, delay] of delays.entries()) {
    const { chat, settings, host, getItems } = await openChat(sandbox)
    expect(getItems('user').map((item) => item.text)).toEqual(expect.arrayContaining(acceptedMessages))
    const state = await new Promise<any>((resolve) => settings.watch(resolve))
    expect(state.issues).toEqual([])
    expect(state.values.chat.idleMinutes).toBeGreaterThanOrEqual(savedMinutes)

    const workload = (async () => {
      for (const text of [`message ${round}`, `run: touch never-${round}`])
        await chat.call('send', { text }).then(() => acceptedMessages.push(text))
      for (;;) {
        await settings.call('set', { path: 'chat.idleMinutes', value: ++writeCount / 10 + 45 })
        savedMinutes = writeCount / 10 + 45
      }
    })().catch(() => {})
    await sleep(delay)
    if (round % 2) for (const { pid } of listClaudeProcesses(sandbox)) spawnSync('kill', ['-KILL', String(pid)])
    await sleep(delay / 4)
    host.child.kill('SIGKILL')
    await workload
    await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
    expect(existsSync(join(sandbox.paths.home, 'brain', `never-${round}`))).toBe(false)
  }
  sandbox.model.script = () => 'fine'
  expect(await runBori(sandbox, ['ask', 'and now?'])).toMatchObject({ code: 0, stdout: 'fine\n' })
})

test('the chat continues while the disk is full, and its messages are saved once writes succeed', async () => {
  const sandbox = await createTestSandbox()
  let bori = await openChat(sandbox)
  await bori.settings.call('set', { path: 'theme', value: 'dark' })
  await bori.sendAndWaitForEcho('before')
  const limitWrites = (bytes: string) =>
    execFileSync('prlimit', [`--pid=${bori.host.child.pid}`, `--fsize=${bytes}:unlimited`])
  limitWrites('10')
  await bori.sendAndWaitForEcho('while full')
  await expect(bori.settings.call('set', { path: 'theme', value: 'light' })).rejects.toThrow()
  expect(JSON.parse(readFileSync(sandbox.paths.settings, 'utf8')).theme).toBe('dark')
  expect(bori.observed.state).toMatchObject({ hasUnsavedChanges: true })
  const firstConversationId = bori.observed.state!.conversationId
  limitWrites('0')
  await bori.chat.call('startNew')
  const secondLog = new ConversationLog(sandbox.paths.home, bori.observed.state!.conversationId)
  // The new `claude` inherits the file size limit, so this turn may fail, but the message is stored.
  await bori.chat.call('send', { text: 'in a new one' })
  limitWrites('unlimited')
  await bori.host.stop()
  bori = await openChat(sandbox)
  expect(bori.getItems('user').map((item) => item.text)).toEqual(['in a new one'])
  expect(readFileSync(secondLog.path, 'utf8')).toMatch(/^\{"version":1\}\n/)
  const replies = [...new ConversationLog(sandbox.paths.home, firstConversationId).read().values()].filter(
    ({ kind }) => kind === 'reply',
  )
  expect(replies).toMatchObject([{ text: 'echo: before' }, { text: 'echo: while full' }])
})

test('a jump of the clock releases an idle process but not a waiting one, and loses no turn', async () => {
  const sandbox = await createTestSandbox()
  const [clockScriptPath, offsetPath] = [join(sandbox.root, 'clock.cjs'), join(sandbox.root, 'hours')]
  writeFileSync(offsetPath, '0')
  writeFileSync(
    clockScriptPath,
    `const now = Date.now; Date.now = () => now() + 36e5 * require('fs').readFileSync(${JSON.stringify(offsetPath)}, 'utf8')`,
  )
  const { chat, observed, answerPrompt, waitUntilIdle, sendAndWaitForEcho, settings, waitForWarmPid } = await openChat(
    sandbox,
    {
      NODE_OPTIONS: `--require ${clockScriptPath}`,
    },
  )
  // A settings change makes the host check the idle timeout, which its timer would otherwise do within a minute.
  const setClockOffset = async (hours: number) => {
    writeFileSync(offsetPath, String(hours))
    await settings.call('set', { path: 'chat.idleMinutes', value: 45 + Math.abs(hours) / 100 })
  }
  await chat.call('send', { text: 'run: touch later.txt' })
  await waitUntil('the request', () => observed.head)
  const pid = await waitForWarmPid()
  await setClockOffset(9)
  await answerPrompt({ choice: 'allow' })
  await waitUntilIdle()
  expect(await waitForWarmPid()).toBe(pid)
  let hours = 9
  await waitUntil('the release', () => setClockOffset(++hours).then(() => listClaudeProcesses(sandbox).length === 0))
  await setClockOffset(-48)
  await sendAndWaitForEcho('yesterday again')
  expect(getLastRequestBody(sandbox)).toContain('later.txt')
})

test.runIf(process.getuid?.() === 0)(
  'another local user cannot access any file, even in a world-readable home',
  async () => {
    const sandbox = await createTestSandbox()
    for (const directory of [sandbox.root, sandbox.paths.home]) chmodSync(directory, 0o755)
    const { sendAndWaitForEcho, settings } = await openChat(sandbox)
    await settings.call('set', { path: 'theme', value: 'dark' })
    await sendAndWaitForEcho('private words')
    const findAsNobody = (...findArguments: string[]) =>
      spawnSync('find', [sandbox.paths.home, ...findArguments], { uid: 65534, gid: 65534, cwd: '/', encoding: 'utf8' })
        .stdout
    expect(findAsNobody('-name', 'settings.json')).toContain('settings.json')
    expect(findAsNobody('-mindepth', '1', '(', '-readable', '-o', '-writable', ')')).toBe('')
  },
)

test('the doctor’s report holds no secret, number or message', async () => {
  const sandbox = await createTestSandbox()
  sandbox.writeSettings({
    theme: 'dark',
    chat: { model: 'secret-model' },
    audio: { stt: { provider: 'command', command: 'stt --key SECRET {path}' } },
  })
  appendFileSync(
    sandbox.paths.log,
    '2027-01-01T00:00:00.000Z calling 010-1234-5678 failed: ENOSPC while saving SECRET words\n',
  )
  await runBori(sandbox, ['doctor', '--report', 'report.json'])
  const report = readFileSync(join(sandbox.root, 'report.json'), 'utf8')
  expect(JSON.parse(report)).toMatchObject({
    settings: { theme: 'dark' },
    log: ['2027-01-01T00:00:00.000Z calling ‹number› failed ENOSPC'],
  })
  expect(report).not.toMatch(/secret|1234|sk-ant/i)
})
