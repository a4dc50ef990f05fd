import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { readTextIfPresent } from '../../../src/platform/files.ts'
import { getProcessAncestors, loadProcessTable } from '../../../src/platform/process-ancestry.ts'
import type { historyService } from '../../../src/protocol/history.ts'
import { SessionMonitor } from '../../../src/session/monitor/monitor.ts'
import { runBori } from '../../kit/bori.ts'
import { type Pet, startPet } from '../../sessions/pet.ts'
import type { CliId } from './clis.ts'
import { type AgentFixture, createAgentFixture } from './fixture.ts'
import { type AgentTerminal, ENTER } from './terminal.ts'

export interface Scenario {
  id: CliId
  command: string
  /** Answers the start-up dialogs and waits for the prompt. */
  waitUntilReady(terminal: AgentTerminal): Promise<unknown>
  /** Text of the CLI's own permission dialog. */
  dialogText: string
  /** The file that `bori connect` changes or creates, relative to the home directory. */
  integrationPath: string
  expectedTitle: string
  interruptKey: string
  canAnswer: boolean
  /** A command that runs the prompt `say: scripted` without a terminal interface. */
  headlessCommand?: string
  /** Registers the agent's own tests, which run while its session is idle. */
  addTests?(context: ScenarioContext): void
}

export interface ScenarioContext {
  fixture: AgentFixture
  terminal: AgentTerminal
  pet: Pet
  sessionId: string
  submit(prompt: string): Promise<void>
  waitForStatus(status: string, id?: string): Promise<any>
  sendMessage(text: string, id?: string): Promise<unknown>
}

const WAIT_TIMEOUT = { timeout: 60_000 }

/** Registers the tests that every agent must pass. They run in order, and share one process of the CLI. */
export function describeAgent(scenario: Scenario) {
  const { id: agent, dialogText, canAnswer } = scenario
  const context = {
    submit: (prompt) => context.fixture.submit(context.terminal, prompt),
    async waitForStatus(status, id = context.sessionId) {
      await expect.poll(async () => (await context.pet.findCard(id))?.status, WAIT_TIMEOUT).toBe(status)
      return context.pet.findCard(id)
    },
    sendMessage: (text, id = context.sessionId) =>
      context.pet.sessions.call('sendMessage', { host: null, agent, id, text }),
  } as ScenarioContext
  const { submit, waitForStatus } = context
  const hasFile = (name: string) => existsSync(join(context.fixture.cwd, name))
  const hasDialog = () => context.terminal.readScreen().includes(dialogText)
  const allowInTerminal = () => context.terminal.pressUntil(ENTER, () => !hasDialog())
  const readIntegrationFile = () => readTextIfPresent(join(context.fixture.sandbox.env.HOME!, scenario.integrationPath))
  async function requestCommand(command: string) {
    await submit(`run: ${command}`)
    await context.terminal.waitForText(dialogText)
  }
  let originalFile: string | undefined

  beforeAll(async () => {
    // The build defines this, and Codex's daemon requires it.
    vi.stubEnv('VERSION', '1.0.0')
    context.fixture = await createAgentFixture(agent)
    originalFile = readIntegrationFile()
    expect(await runBori(context.fixture.sandbox, ['connect'])).toMatchObject({ code: 0 })
    context.terminal = context.fixture.openTerminal(scenario.command)
    await scenario.waitUntilReady(context.terminal)
  }, 600_000)
  afterAll(() => context.fixture?.sandbox.close())

  test('with the pet off, the terminal asks and `bori sessions` says that it waits', async () => {
    const { fixture } = context
    await submit('say: 안녕 pomegranate')
    await context.terminal.waitForText('Echo')
    await expect
      .poll(() => fixture.runJson('sessions'), WAIT_TIMEOUT)
      .toMatchObject([{ status: 'done', reply: 'Echo 안녕 pomegranate' }])
    await requestCommand('touch late.txt')
    await expect.poll(() => fixture.runJson('sessions'), WAIT_TIMEOUT).toMatchObject([{ status: 'waiting_permission' }])
    const [session] = await fixture.runJson('sessions')
    expect(session).toMatchObject({ agent, host: null, cwd: fixture.cwd, title: scenario.expectedTitle, live: true })
    expect(session).toMatchObject({ contextTokens: 1000, tool: { detail: 'touch late.txt' } })
    context.sessionId = session.id
  })

  test('the waiting session leads to its terminal', async () => {
    const monitor = new SessionMonitor({ paths: context.fixture.sandbox.paths, log: () => {} })
    await monitor.refresh()
    const { pid } = monitor.agents.get(agent)!.findTerminalProcess!({ host: null, id: context.sessionId })!
    const ancestors = getProcessAncestors(pid, await loadProcessTable())
    expect(ancestors.map((ancestor) => ancestor.pid)).toContain(context.terminal.pid)
  })

  test('a pet that starts late shows the wait, and answers it if the agent allows that', async () => {
    const pet = await startPet(context.fixture.sandbox)
    context.pet = pet
    await waitForStatus('waiting_permission')
    if (canAnswer) {
      expect(await pet.waitForPrompt()).toMatchObject({
        origin: { label: 'shop' },
        preview: { command: 'touch late.txt' },
      })
      expect([hasDialog(), hasFile('late.txt')]).toEqual([true, false])
      await pet.answer({ choice: 'allow' })
    } else {
      expect(pet.states.permissions.pendingCount).toBe(0)
      await allowInTerminal()
    }
    expect(await waitForStatus('done')).toMatchObject({ reply: 'Finished.' })
    await context.terminal.waitFor('the dialog to close', () => !hasDialog())
    expect(hasFile('late.txt')).toBe(true)
    await expect.poll(() => pet.announcements).toEqual(['shop is done'])
  })

  test('an answer in the terminal withdraws the request, and the session works while the command runs', async () => {
    const { pet, fixture } = context
    writeFileSync(join(fixture.cwd, 'wait.sh'), 'until [ -e released ]; do sleep 0.1; done')
    await requestCommand('sh wait.sh')
    await waitForStatus('waiting_permission')
    if (canAnswer) await pet.waitForPrompt()
    await allowInTerminal()
    await pet.waitForNoPrompt()
    await waitForStatus('working')
    writeFileSync(join(fixture.cwd, 'released'), '')
    await waitForStatus('done')
    await expect.poll(() => pet.announcements).toHaveLength(2)
  })

  test('an interrupted turn is stopped and not announced, and a failed one is announced', async () => {
    const { pet, terminal } = context
    const isAborted = async () => (await pet.findCard(context.sessionId))?.status === 'aborted'
    await submit('hang please')
    await waitForStatus('working')
    await terminal.pressUntil(scenario.interruptKey, isAborted, 2_000)
    // Some agents put the interrupted prompt back in the editor.
    terminal.write('\x15')
    await submit('fail please')
    await expect.poll(() => pet.announcements.slice(2)).toEqual(['shop stopped with an error'])
    expect(await isAborted()).toBe(true)
  })

  test.runIf(canAnswer)('Deny closes the dialog, and the command does not run', async () => {
    await requestCommand('touch denied.txt')
    await context.pet.answer({ choice: 'deny' })
    await expect.poll(async () => (await context.pet.findCard(context.sessionId))?.status).toMatch(/done|aborted/)
    await context.terminal.waitFor('the dialog to close', () => !hasDialog())
    expect(hasFile('denied.txt')).toBe(false)
  })

  test('a reply reaches the session, or its row offers none', async () => {
    const card = await context.pet.findCard(context.sessionId)
    expect(card?.messaging).toBe(canAnswer ? 'ready' : undefined)
    if (!canAnswer) return
    await context.sendMessage('say: "sent" from $HOME')
    await context.terminal.waitForText('Echo "sent" from $HOME')
    await waitForStatus('done')
  })

  scenario.addTests?.(context)

  test.runIf(scenario.headlessCommand)(
    'a non-interactive run is a script, with no row by the pet or announcement',
    async () => {
      const { fixture, pet } = context
      const announcementCount = pet.announcements.length
      await fixture.openTerminal(`${scenario.headlessCommand}; echo EXITED; read _`).waitForText('EXITED')
      const expected = { status: 'done', reply: 'Echo scripted', headless: true }
      const findRun = (sessions) => sessions.find(({ title }) => title === 'say: scripted')
      await expect.poll(async () => findRun((await pet.sessions.call('list')).sessions)).toMatchObject(expected)
      expect([findRun(pet.states.sessions.cards), pet.announcements.length]).toEqual([undefined, announcementCount])
      const monitor = new SessionMonitor({ paths: fixture.sandbox.paths, log: () => {} })
      await monitor.refresh()
      expect(monitor.listSessions()).toMatchObject([expected, { headless: false }])
    },
  )

  test('a frozen or killed pet changes nothing in the terminal', async () => {
    const { child, finished } = context.pet
    child.kill('SIGSTOP')
    await requestCommand('touch frozen.txt')
    await allowInTerminal()
    await context.terminal.waitFor('frozen.txt', () => hasFile('frozen.txt'))
    child.kill('SIGCONT')
    await expect.poll(() => context.fixture.model.prompts.at(-1)).toBe('')
    await waitForStatus('done')
    await context.pet.waitForNoPrompt()

    await requestCommand('touch orphan.txt')
    await waitForStatus('waiting_permission')
    if (canAnswer) await context.pet.waitForPrompt()
    child.kill('SIGKILL')
    await finished
    context.pet = await startPet(context.fixture.sandbox)
    await waitForStatus('waiting_permission')
    if (canAnswer) await context.pet.waitForPrompt()
    expect([hasDialog(), hasFile('orphan.txt')]).toEqual([true, false])
  })

  test('a session that is killed while it waits is stopped, and its request is withdrawn', async () => {
    await context.fixture.killProcesses(new RegExp(agent))
    expect(await waitForStatus('aborted')).toMatchObject({ live: false })
    await context.pet.waitForNoPrompt()
    expect(context.pet.announcements).toEqual([])
  })

  test('the conversation is in the history, and its own command resumes it', async () => {
    const { fixture, pet, sessionId: id } = context
    const [hit, ...otherHits] = await fixture.runJson('history', 'pomegranate')
    expect([hit, otherHits]).toMatchObject([{ id, title: scenario.expectedTitle }, []])
    const excerpt = await pet.page.getService<typeof historyService>('history').call('read', { id, date: hit.date })
    expect(excerpt.messages.slice(0, 3)).toMatchObject([
      { role: 'user', text: 'say: 안녕 pomegranate' },
      { role: 'assistant', text: 'Echo 안녕 pomegranate' },
      { role: 'user', text: 'run: touch late.txt' },
    ])
    expect(await pet.sessions.call('getResumeCommand', { host: null, agent, id })).toBe(excerpt.day.resumeCommand)

    context.terminal = fixture.openTerminal(`cd / && ${excerpt.day.resumeCommand}`)
    await scenario.waitUntilReady(context.terminal)
    await context.terminal.waitForText('orphan.txt')
    expect(await pet.findCard(id)).toMatchObject({ status: 'aborted' })
    if (canAnswer)
      await expect
        .poll(() => pet.findCard(id), WAIT_TIMEOUT)
        .toMatchObject({ status: 'aborted', live: true, messaging: 'ready' })
    await submit('say: resumed')
    await expect
      .poll(() => pet.findCard(id), WAIT_TIMEOUT)
      .toMatchObject({ status: 'done', reply: 'Echo resumed', live: true })
  })

  test('the doctor finds no fault, and `bori disconnect` restores the files', async () => {
    const { sandbox } = context.fixture
    const monitor = new SessionMonitor({ paths: sandbox.paths, log: () => {} })
    await monitor.loadAgents()
    const checks = await monitor.agents.get(agent)!.runChecks!()
    expect(checks).toMatchObject([{ name: agent, ok: true, detail: expect.stringContaining('tested with') }])
    expect(readTextIfPresent(sandbox.paths.log) ?? '').not.toContain('failed')
    await runBori(sandbox, ['disconnect'])
    expect(readIntegrationFile()).toBe(originalFile)
  })
}
