import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { runProgram } from '../../src/platform/child-process.ts'
import { writePrivateFile } from '../../src/platform/files.ts'
import { runBori } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, projectClaudePath, type Sandbox } from '../kit/sandbox.ts'
import { type Pet, startPet } from './pet.ts'
import { type ClaudeTerminal, openTerminal } from './terminal.ts'

const ENTER = '\r'
const ESCAPE = '\x1b'
const QUESTION = 'Do you want to proceed?'

let sandbox: Sandbox
let pet: Pet
let directories: Record<'shop' | 'blog' | 'korean', string>

const listSessions = async () => JSON.parse((await runBori(sandbox, ['sessions', '--json'])).stdout)
const fileExists = (directory: string, name: string) => existsSync(join(directory, name))
const getStatus = async (terminal: ClaudeTerminal) => (await pet.findCard(terminal.id))?.status
/** Returns a prompt whose command requests permission, then blocks until the file `NAME.go` exists. */
const createBlockingPrompt = (name: string) => `run: touch ${name}; until [ -e ${name}.go ]; do sleep 0.1; done`

async function openIdleTerminal(directory: string, mode?: string) {
  const terminal = await openTerminal(sandbox, directory, mode)
  await pet.pollStatus(terminal.id).toBe('done')
  return terminal
}

beforeAll(async () => {
  sandbox = await createSandbox()
  directories = {
    shop: sandbox.createTrustedProject('shop'),
    blog: sandbox.createTrustedProject('blog'),
    korean: sandbox.createTrustedProject('내 가계부'),
  }
  sandbox.writeSettings({ sessions: { subagentSeconds: 600 } })
})
afterAll(() => sandbox.close())

describe.skipIf(process.platform === 'win32')('with the real interactive claude', () => {
  test('a session started before Bori and its hooks is listed, and is answered once it reloads', async () => {
    const early = await openTerminal(sandbox, directories.shop)
    await early.send('run: touch early')
    await early.waitForText(QUESTION)
    await expect
      .poll(listSessions)
      .toMatchObject([{ id: early.id, cwd: directories.shop, status: 'waiting_permission' }])

    pet = await startPet(sandbox)
    await expect.poll(() => pet.states.petMood).toEqual({ mood: 'needsYou', count: 1 })
    expect((await runBori(sandbox, ['connect'])).code).toBe(0)
    await expect.poll(() => pet.states.sessions).toMatchObject({ connected: true, cards: [{ needsReload: true }] })
    await early.pressUntil(ENTER, () => fileExists(directories.shop, 'early'))
    await pet.pollStatus(early.id).toBe('done')

    await early.send('/reload-plugins')
    await early.waitForText('Reloaded')
    await early.send('run: touch reloaded')
    await pet.answer({ choice: 'allow' })
    await expect.poll(() => fileExists(directories.shop, 'reloaded')).toBe(true)
    await expect.poll(() => pet.findCard(early.id)).toMatchObject({ status: 'done', needsReload: false, unread: true })
    await early.send('/exit')
    await early.exited
    await expect.poll(() => pet.findCard(early.id)).toMatchObject({ status: 'done', live: false })
  })

  test('of three at once, one is allowed in the bubble, one in the terminal, and one is denied', async () => {
    const [shop, blog, korean] = await Promise.all([
      openIdleTerminal(directories.shop),
      openIdleTerminal(directories.blog),
      openIdleTerminal(directories.korean),
    ])
    const before = pet.announcements.length
    const prompts = new Map([
      [shop, 'run: touch bubble'],
      [korean, 'run: touch denied'],
      [blog, createBlockingPrompt('terminal')],
    ])
    for (const [index, [terminal, prompt]] of [...prompts].entries()) {
      await terminal.send(prompt)
      await expect.poll(() => pet.states.permissions.pendingCount).toBe(index + 1)
    }
    await expect.poll(() => pet.states.petMood).toEqual({ mood: 'needsYou', count: 3 })
    expect((await listSessions()).slice(0, 3).map(({ status }: any) => status)).toEqual(
      Array(3).fill('waiting_permission'),
    )

    // The prompt closes while the command runs, although the hook stays open and no event reports the approval.
    await blog.pressUntil(ENTER, () => fileExists(directories.blog, 'terminal'))
    await expect.poll(() => pet.states.permissions.pendingCount).toBe(2)
    await expect.poll(() => pet.findCard(blog.id)).toMatchObject({ status: 'working', tool: { name: 'Bash' } })

    expect(await pet.waitForPrompt()).toMatchObject({ origin: { label: 'shop' }, preview: { command: 'touch bubble' } })
    await pet.answer({ choice: 'allow' })
    await pet.pollStatus(shop.id).toBe('done')
    expect(fileExists(directories.shop, 'bubble')).toBe(true)

    expect((await pet.waitForPrompt()).origin.label).toBe('내 가계부')
    await pet.answer({ choice: 'deny', reason: '오늘은 안 돼요' })
    await expect.poll(async () => (await pet.findCard(korean.id))?.reply).toContain('오늘은 안 돼요')
    await pet.pollStatus(korean.id).toBe('done')
    expect(fileExists(directories.korean, 'denied')).toBe(false)

    writeFileSync(join(directories.blog, 'terminal.go'), '')
    await pet.pollStatus(blog.id).toBe('done')
    await expect
      .poll(() => pet.announcements.slice(before))
      .toEqual(['shop is done', '내 가계부 is done', 'blog is done'])
    await Promise.all([shop.kill(), blog.kill(), korean.kill()])
  })

  test('Esc at the dialog, Esc while streaming and kill -9 each end as aborted, with no bubble left', async () => {
    const [dialog, streaming, killed] = await Promise.all([
      openIdleTerminal(directories.shop),
      openIdleTerminal(directories.shop),
      openIdleTerminal(directories.blog),
    ])
    await dialog.send('run: touch escaped')
    await pet.waitForPrompt()
    await dialog.waitForText(QUESTION)
    await dialog.pressUntil(ESCAPE, () => dialog.readScreen().includes('Interrupted'))
    await pet.waitForNoPrompt()
    await pet.pollStatus(dialog.id).toBe('aborted')

    sandbox.model.script = ({ text }) =>
      text === 'go on' ? { text: 'on\nand\n', holdUntil: new Promise(() => {}) } : undefined
    await streaming.send('go on')
    await expect.poll(() => sandbox.model.turns.at(-1)?.text).toBe('go on')
    await pet.pollStatus(streaming.id).toBe('working')
    await streaming.pressUntil(ESCAPE, async () => (await getStatus(streaming)) === 'aborted')

    await killed.send('run: touch killed')
    await pet.waitForPrompt()
    await killed.kill()
    await pet.waitForNoPrompt()
    await expect.poll(() => pet.findCard(killed.id)).toMatchObject({ status: 'aborted', live: false })
    expect([fileExists(directories.shop, 'escaped'), fileExists(directories.blog, 'killed')]).toEqual([false, false])
    await Promise.all([dialog.kill(), streaming.kill()])
  })

  test("a subagent's request is its parent's, and is answered here, or in the terminal by choice, after Do not disturb or when Bori freezes", async () => {
    const parent = await openIdleTerminal(directories.shop)
    const count = (await listSessions()).length
    const runSubagent = (file: string) =>
      parent.send(`tool: Agent {"description":"job","subagent_type":"general-purpose","prompt":"run: touch ${file}"}`)
    await runSubagent('helped')
    expect(await pet.waitForPrompt()).toMatchObject({ fromSubagent: true, origin: { label: 'shop' } })
    expect(await getStatus(parent)).toBe('waiting_permission')
    await pet.answer({ choice: 'allow' })
    await expect.poll(() => fileExists(directories.shop, 'helped')).toBe(true)
    await expect.poll(async () => (await pet.findCard(parent.id))?.reply).toMatch(/^echo/)
    await pet.pollStatus(parent.id).toBe('done')

    await runSubagent('handed')
    await pet.answer({ choice: 'terminal' })
    await parent.waitForText(QUESTION)
    await pet.pollStatus(parent.id).toBe('waiting_permission')
    await parent.pressUntil(ENTER, () => fileExists(directories.shop, 'handed'))
    await pet.pollStatus(parent.id).toBe('done')

    const hasNotice = () => pet.states.bubble.messages.some(({ title }) => title === 'shop is waiting in its terminal')
    await runSubagent('muted')
    await pet.waitForPrompt()
    sandbox.writeSettings({ sessions: { subagentSeconds: 600 }, doNotDisturb: true })
    await parent.waitForText(QUESTION)
    sandbox.writeSettings({ sessions: { subagentSeconds: 600 } })
    await expect.poll(hasNotice).toBe(true)
    await parent.pressUntil(ENTER, () => fileExists(directories.shop, 'muted'))
    await expect.poll(hasNotice).toBe(false)
    await pet.pollStatus(parent.id).toBe('done')
    expect(await listSessions()).toHaveLength(count)

    await runSubagent('frozen')
    await pet.waitForPrompt()
    pet.child.kill('SIGSTOP')
    try {
      const args = ['-p', '--permission-mode', 'default', 'run: touch headless']
      const headless = await runProgram(projectClaudePath, args, { env: sandbox.env, cwd: directories.blog })
      expect(String(headless.stdout)).toMatch(/^result: /)
      await parent.waitForText(QUESTION)
    } finally {
      pet.child.kill('SIGCONT')
    }
    await pet.waitForNoPrompt()
    await pet.pollStatus(parent.id).toBe('waiting_permission')
    await parent.pressUntil(ENTER, () => fileExists(directories.shop, 'frozen'))
    await pet.pollStatus(parent.id).toBe('done')
    await parent.kill()
  })

  test('a question and a plan are answered in the bubble', async () => {
    const terminal = await openIdleTerminal(directories.blog, 'plan')
    const options = ['Red', 'Blue'].map((label) => ({ label, description: label }))
    const questions = [{ question: 'Colour?', header: 'Colour', multiSelect: false, options }]
    const pollReply = () => expect.poll(async () => (await pet.findCard(terminal.id))?.reply)
    await terminal.send(`tool: AskUserQuestion ${JSON.stringify({ questions })}`)
    await pet.answer({ choice: 'allow', answers: { 'Colour?': 'Blue' } })
    await pollReply().toContain('"Colour?"="Blue"')
    await pet.pollStatus(terminal.id).toBe('done')
    const [planFile] = /plans\/[\w-]+\.md/.exec(JSON.stringify(sandbox.model.turns.at(-1)!.body))!
    writePrivateFile(join(sandbox.paths.claudeConfig, planFile), '# Paint it')
    await terminal.send('tool: ExitPlanMode {}')
    expect((await pet.waitForPrompt()).preview).toEqual({ kind: 'plan', plan: '# Paint it' })
    await pet.answer({ choice: 'allow' })
    await pollReply().toMatch(/approved/)
    await terminal.kill()
  })

  test("another program's -p run is not held, and the pet's own conversation is never listed", async () => {
    const before = (await listSessions()).map(({ id }: any) => id)
    expect((await runBori(sandbox, ['ask', 'hello'])).stdout).toContain('echo: hello')
    const args = ['-p', '--permission-mode', 'default', 'run: touch scripted']
    await runProgram(projectClaudePath, args, { env: sandbox.env, cwd: directories.shop })
    expect(fileExists(directories.shop, 'scripted')).toBe(false)
    const added = (await listSessions()).filter(({ id }: any) => !before.includes(id))
    expect(added).toMatchObject([{ title: 'run: touch scripted', status: 'done', headless: true, unread: false }])
  })

  test("a conversation of the pet's is the user's session while they have it open in their own terminal", async () => {
    const chat = pet.page.getService<any>('chat')
    const id = await waitUntil('its id', () => pet.states.chat?.conversationId)
    await chat.call('startNew')
    const terminal = await openTerminal(sandbox, directories.shop, 'manual', id)
    await pet.pollStatus(id).toBe('done')
    await terminal.send('run: touch resumed')
    await pet.answer({ choice: 'allow' })
    await expect.poll(() => fileExists(directories.shop, 'resumed')).toBe(true)
    await terminal.kill()
  })

  test('the terminal prompts if Do not disturb is on, or the host is killed or not running', async () => {
    const terminal = await openIdleTerminal(directories.shop)
    const setNotificationsEnabled = (value: boolean) =>
      pet.page.getService<any>('settings').call('set', { path: 'doNotDisturb', value: !value })
    const answerInTerminal = async (file: string) => {
      await terminal.waitForText(QUESTION)
      expect(fileExists(directories.shop, file)).toBe(false)
      await terminal.pressUntil(ENTER, () => fileExists(directories.shop, file))
      await terminal.waitForText('result:')
      expect(terminal.readScreen()).not.toMatch(/hookfailed|hookerror/i)
    }
    await terminal.send('run: touch quiet')
    await pet.waitForPrompt()
    await setNotificationsEnabled(false)
    await pet.waitForNoPrompt()
    expect(await getStatus(terminal)).toBe('waiting_permission')
    await answerInTerminal('quiet')
    await pet.pollStatus(terminal.id).toBe('done')

    await setNotificationsEnabled(true)
    await terminal.send('run: touch crashed')
    await pet.waitForPrompt()
    const ids = (await listSessions()).map(({ id }: any) => id)
    pet.child.kill('SIGKILL')
    await pet.finished
    await answerInTerminal('crashed')
    await expect.poll(async () => (await listSessions())[0]).toMatchObject({ id: terminal.id, status: 'done' })

    await terminal.send('run: touch off')
    await answerInTerminal('off')
    expect(ids).toEqual(expect.arrayContaining((await listSessions()).map(({ id }: any) => id)))
  })
})
