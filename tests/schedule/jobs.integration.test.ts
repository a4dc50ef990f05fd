import { existsSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { spawn } from 'node-pty'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { connectToRunningHost } from '../../src/host/cli/connect-host.ts'
import { createScheduleStore } from '../../src/host/features/schedule/store.ts'
import type { chatService } from '../../src/protocol/chat.ts'
import type { scheduleService } from '../../src/protocol/schedule.ts'
import type { settingsService } from '../../src/protocol/settings.ts'
import { ConversationLog } from '../../src/session/chat/conversation-log.ts'
import { boriScriptPath, runBori, spawnBori, startHost } from '../kit/bori.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { createSimulatedUser } from './simulated-user.ts'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

const readStore = () => createScheduleStore(sandbox.paths).read()
const runScheduleJson = async (...args: string[]) =>
  JSON.parse((await runBori(sandbox, ['schedule', ...args, '--json'])).stdout)

test('a job requested in the chat needs consent, runs in its own conversation, prompts for permission and reports', async () => {
  const { page } = await startHost(sandbox)
  const user = await createSimulatedUser(page)
  const requestJob = (input: object) =>
    runBori(sandbox, ['ask', `tool: mcp__bori__schedule_job ${JSON.stringify(input)}`])
  const job = { kind: 'prompt', text: 'run: touch made.txt && echo 만들었어요', when: '0 9 * * 1-5' }

  const denied = requestJob(job)
  expect(await user.answer('deny')).toMatchObject({
    body: [
      job.text,
      'Claude task · Every weekday at 9:00 AM',
      expect.stringMatching(/^Next: .+ · .+ · /),
      expect.stringContaining('usage'),
    ],
  })
  expect((await denied).stdout).toContain('nothing has changed')
  expect(readStore().jobs).toEqual([])

  const chat = page.getService<typeof chatService>('chat')
  const stopped = requestJob(job)
  await waitUntil('the consent prompt', () => user.state.head)
  await chat.call('stop')
  await stopped
  await expect.poll(() => user.state.head).toBeUndefined()
  expect(readStore().jobs).toEqual([])

  const approved = requestJob({ ...job, when: 'in 1 second' })
  await user.answer('allow')
  await approved
  const request = await user.answer('allow')
  expect(request).toMatchObject({ toolName: 'Bash', origin: { kind: 'job', label: job.text } })
  const report = await user.waitForMessage('result: 만들었어요')
  expect(existsSync(join(sandbox.paths.home, 'brain', 'made.txt'))).toBe(true)
  expect(JSON.stringify(sandbox.model.turns.find((turn) => turn.text === job.text)!.body.messages)).not.toContain(
    'tool: mcp__bori',
  )
  expect(await runScheduleJson('log')).toMatchObject([{ outcome: 'done', report: 'result: 만들었어요' }])
  expect(await runScheduleJson()).toEqual([])
  await expect.poll(() => listClaudeProcesses(sandbox).length).toBe(1)

  await user.clickAction(report, 'Continue in chat')
  const { items } = await chat.call('load')
  expect(items[0]).toMatchObject({ kind: 'user', text: job.text })
})

test('a job waits for its subagent but not for a background shell, reports its error, and can be stopped', async () => {
  const { page } = await startHost(sandbox)
  const user = await createSimulatedUser(page)
  const schedule = page.getService<typeof scheduleService>('schedule')
  let release = () => {}
  const released = new Promise<void>((resolve) => {
    release = resolve
  })
  sandbox.model.script = async ({ text, results, body }) => {
    if (text === 'fail') return { status: 400, message: 'no such luck' }
    if (text === 'delegate') {
      const agent = { name: 'Agent', input: { description: 'dig', prompt: 'dig deep', run_in_background: true } }
      const shell = {
        name: 'Bash',
        input: { command: 'sleep 612', description: 'idle shell', run_in_background: true },
      }
      return { tools: [agent, shell] }
    }
    if (text === 'dig deep') return released.then(() => 'gold')
    if (JSON.stringify(body.messages).includes('<result>gold')) return 'The helper found gold.'
    return results.length > 0 && results[0]!.text.includes('gent') ? 'Started.' : undefined
  }
  await schedule.call('save', { kind: 'prompt', text: 'in 1 second delegate' })
  const { id } = await waitUntil('the run', () => readStore().runs[0])
  const readItems = () => [...new ConversationLog(sandbox.paths.home, id).read().values()]
  await waitUntil('the first turn to end', () => readItems().some((item) => item.kind === 'usage'))
  release()
  expect((await user.waitForMessage('found gold')).text).toContain('and stopped: idle shell')
  await expect
    .poll(() => listSandboxProcesses(sandbox).filter(({ command }) => command.includes('sleep 612')))
    .toEqual([])

  await schedule.call('save', { kind: 'prompt', text: 'in 1 second fail' })
  expect((await user.waitForMessage('no such luck')).title).toBe('Could not finish: fail')

  await schedule.call('save', { kind: 'prompt', text: 'in 1 second run: touch never.txt' })
  await waitUntil('the request', () => user.state.head)
  await schedule.call('stop')
  await expect.poll(() => [user.state.head, readStore().runs[0]?.outcome]).toEqual([undefined, 'stopped'])

  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo not today >&2; exit 2' }] }] }
  writeFileSync(join(sandbox.paths.claudeConfig, 'settings.json'), JSON.stringify({ hooks }))
  await schedule.call('save', { kind: 'prompt', text: 'in 1 second blocked' })
  expect((await user.waitForMessage('not today')).title).toBe('Could not finish: blocked')
})

test('the CLI needs consent; a reminder calls no model, is deferred by do not disturb and survives a restart', async () => {
  sandbox.writeSettings({ doNotDisturb: true })
  const first = await startHost(sandbox)
  const headless = await runBori(sandbox, ['schedule', 'remind me at 9'])
  expect(headless).toMatchObject({ code: 1, stderr: expect.stringContaining('no window to ask in') })

  let user = await createSimulatedUser(first.page)
  const cancelled = spawnBori(sandbox, ['schedule', 'remind me at 9'])
  const { id } = await waitUntil('the consent prompt', () => user.state.head)
  const client = (await connectToRunningHost(sandbox.paths))!
  await expect(
    client.getService<any>('permissions').call('answer', { id, answer: { choice: 'allow' } }),
  ).rejects.toThrow(/own window/)
  client.close()
  await cancelled.stop()
  await expect.poll(() => user.state.head).toBeUndefined()

  const adding = runBori(sandbox, ['schedule', 'add', '1초 뒤에 물 마시라고 알려 줘', '--json'])
  await user.answer('allow')
  expect(JSON.parse((await adding).stdout)).toMatchObject({ kind: 'reminder', text: '물 마시라고' })
  await expect.poll(() => readStore().runs).toHaveLength(1)
  expect(user.state.message?.text).not.toBe('물 마시라고')
  await first.page.getService<typeof settingsService>('settings').call('set', { path: 'doNotDisturb', value: false })
  await user.waitForMessage('물 마시라고')

  await first.stop()
  user = await createSimulatedUser((await startHost(sandbox)).page)
  await user.clickAction(await user.waitForMessage('물 마시라고'), 'In 10 minutes')
  expect(readStore()).toMatchObject({ jobs: [{ text: '물 마시라고' }], runs: [{ unseen: false }] })
  expect(sandbox.model.turns).toEqual([])
})

test('with the pet off, consent comes from a terminal, and never from a process of Bori’s own Claude', async () => {
  async function runInTerminal(args: string[], answer: string, env = {}) {
    const child = spawn(process.execPath, [boriScriptPath, 'schedule', ...args], {
      env: { ...sandbox.env, TZ: 'Asia/Seoul', ...env },
    })
    let output = ''
    child.onData((data) => {
      if (!output.includes('[y/N]') && (output + data).includes('[y/N]')) child.write(`${answer}\r`)
      output += data
    })
    const { exitCode } = await new Promise<{ exitCode: number }>((resolve) => child.onExit(resolve))
    return { exitCode, output }
  }
  const sentence = ['Every weekday at nine, summarise my notes']
  expect(await runBori(sandbox, ['schedule', ...sentence], { input: 'y\n' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('in a terminal'),
  })
  expect(await runBori(sandbox, ['schedule', 'some day soon'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot tell when'),
  })
  expect((await runInTerminal(sentence, 'y', { BORI_OWN: '1' })).exitCode).toBe(1)
  expect((await runInTerminal(sentence, 'n')).exitCode).toBe(1)
  expect(readStore().jobs).toEqual([])

  expect(await runInTerminal(sentence, 'y')).toMatchObject({
    exitCode: 0,
    output: expect.stringContaining('only while the pet does'),
  })
  const [job] = JSON.parse(
    (await runBori(sandbox, ['schedule', 'list', '--json'], { env: { TZ: 'Asia/Seoul' } })).stdout,
  )
  expect(job).toMatchObject({ kind: 'prompt', text: 'summarise my notes', next: expect.stringContaining('T00:00:00') })
  expect(
    (await runInTerminal(['edit', job.id, 'summarise', 'my', 'mail', '--when', 'every day at 10am'], 'y')).exitCode,
  ).toBe(0)
  expect(readStore().jobs).toMatchObject([{ id: job.id, text: 'summarise my mail', when: { pattern: '0 10 * * *' } }])
  expect((await runInTerminal(['remove', job.id], 'y')).exitCode).toBe(0)
  expect(readStore().jobs).toEqual([])
})

test('wording outside the grammar goes to a Claude with no tools, as quoted data, from the CLI and from a tool', async () => {
  const { page } = await startHost(sandbox)
  const user = await createSimulatedUser(page)
  const sentence = '격주 목요일 11시에 "화분" 물 주라고 알려줘'
  const schedule = { type: 'days', days: 14, from: '2030-05-02T11:00' }
  sandbox.model.script = ({ text }) =>
    text.includes('"timeZone"') ? JSON.stringify({ kind: 'reminder', text: '"화분" 물 주라고', schedule }) : undefined

  const adding = runBori(sandbox, ['schedule', sentence, '--json'])
  expect((await user.answer('allow')).body).toEqual([
    '"화분" 물 주라고',
    'Reminder · Every 2 weeks on Thursday at 11:00 AM',
    expect.stringMatching(/May 2, 2030.+May 16, 2030.+May 30, 2030/),
  ])
  const { id } = JSON.parse((await adding).stdout)
  const [request] = sandbox.model.turns
  expect([JSON.parse(request!.text).sentence, request!.body.tools ?? []]).toEqual([sentence, []])

  schedule.days = 21
  const edit = { id, action: 'edit', when: 'every third Thursday from May 2030', text: 'water the plants' }
  const editing = runBori(sandbox, ['ask', `tool: mcp__bori__change_job ${JSON.stringify(edit)}`])
  expect(await user.answer('allow')).toMatchObject({ title: 'Change this job?' })
  await editing
  expect(readStore().jobs).toMatchObject([{ id, kind: 'reminder', text: 'water the plants', when: { days: 21 } }])
})

test('a version 1 file loads unchanged, and a job whose directory moved reports an error and can be repaired', async () => {
  const directory = sandbox.createDirectory('project')
  const base = { kind: 'reminder', text: '물 마시기', since: Date.now(), paused: false, tried: false }
  const jobs = [
    {
      id: 'a',
      ...base,
      kind: 'prompt',
      text: 'run: pwd',
      folder: directory,
      when: { kind: 'local', at: '2035-05-01T09:00:00' },
    },
    { id: 'b', ...base, when: { kind: 'instant', at: Date.UTC(2035, 5) } },
    { id: 'c', ...base, when: { kind: 'interval', minutes: 90, from: base.since } },
    { id: 'd', ...base, paused: true, when: { kind: 'cron', pattern: '0 18 L * *' } },
  ]
  const runs = [
    {
      id: crypto.randomUUID(),
      jobId: 'd',
      kind: 'reminder',
      text: '물 마시기',
      at: 5,
      missed: 1,
      outcome: 'done',
      report: '',
      unseen: true,
    },
  ]
  writeFileSync(createScheduleStore(sandbox.paths).path, JSON.stringify({ version: 1, jobs, runs }))
  expect(readStore()).toEqual({ jobs, runs })
  const movedDirectory = join(sandbox.root, 'moved')
  renameSync(directory, movedDirectory)
  const { page } = await startHost(sandbox)
  const user = await createSimulatedUser(page)
  const schedule = page.getService<typeof scheduleService>('schedule')
  await user.clickAction(await user.waitForMessage('물 마시기'), 'Done')

  expect((await runScheduleJson()).find(({ id }) => id === 'a').error).toContain(`${directory} was moved`)
  await schedule.call('change', { id: 'a', action: 'run' })
  await user.waitForMessage('Edit the job to choose another')
  await expect(schedule.call('save', { id: 'a', directory })).rejects.toThrow(`${directory} does not exist`)

  const cancelledEdit = spawnBori(sandbox, ['schedule', 'edit', 'a', '--folder', 'moved'])
  await user.answer('allow')
  await waitUntil('the trust prompt', () => user.state.head)
  await cancelledEdit.stop()
  await expect.poll(() => user.state.head).toBeUndefined()

  const editing = runBori(sandbox, ['schedule', 'edit', 'a', '--folder', 'moved'])
  expect((await user.answer('allow')).body).toContain(`Runs in ${movedDirectory}`)
  expect(await user.answer('allow')).toMatchObject({ title: 'Trust this folder?' })
  expect((await editing).code).toBe(0)
  await schedule.call('change', { id: 'a', action: 'run' })
  await user.waitForMessage(`result: ${movedDirectory}`)
  expect(readStore().jobs).toEqual([
    { ...jobs[0], folder: movedDirectory, since: expect.any(Number) },
    ...jobs.slice(1),
  ])
})

test('a job fails if Claude Code dies while its subagent is working', async () => {
  const { page } = await startHost(sandbox)
  const user = await createSimulatedUser(page)
  const agent = { name: 'Agent', input: { description: 'dig', prompt: 'dig deep', run_in_background: true } }
  sandbox.model.script = ({ text }) =>
    text === 'delegate' ? { tools: [agent] } : text === 'dig deep' ? new Promise(() => {}) : 'Started.'
  await page
    .getService<typeof scheduleService>('schedule')
    .call('save', { kind: 'prompt', text: 'in 1 second delegate' })
  const { id } = await waitUntil('the run', () => readStore().runs[0])
  const readItems = () => [...new ConversationLog(sandbox.paths.home, id).read().values()]
  await waitUntil('the first turn to end', () => readItems().some((item) => item.kind === 'usage'))
  process.kill(listClaudeProcesses(sandbox).find(({ command }) => command.includes(id))!.pid, 'SIGKILL')
  expect((await user.waitForMessage('ended before its background work')).title).toBe('Could not finish: delegate')
})
