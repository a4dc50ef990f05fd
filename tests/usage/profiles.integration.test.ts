import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { runBori } from '../kit/bori.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { createLineFactory, writeSession } from '../sessions/lines.ts'
import { type Pet, startPet } from '../sessions/pet.ts'
import { type ClaudeTerminal, openTerminal } from '../sessions/terminal.ts'
import { createQuotaHeaders, createSubscriptionEnvironment } from './subscription.ts'

const HOUR_MS = 3_600_000
const sandbox = await createSandbox()
afterAll(() => sandbox.close())

const directory = sandbox.createTrustedProject('shop')
const profile = sandbox.createDirectory('claude work')
cpSync(sandbox.paths.claudeState, join(profile, '.claude.json'))
const env = { CLAUDE_CONFIG_DIR: profile }
const resetsAt = Math.round(Date.now() / 1000) * 1000 + 2 * HOUR_MS
const runJson = async (...args: string[]) => JSON.parse((await runBori(sandbox, [...args, '--json'])).stdout)
const listBubbleTexts = () =>
  pet.states.bubble.messages.map(({ text }: any) => text).filter((text: string) => /limit/.test(text))
let pet: Pet
let terminal: ClaudeTerminal

describe.skipIf(process.platform === 'win32')('a real claude with a subscription, in a second profile', () => {
  test('an API key gives tokens and no quota', async () => {
    sandbox.model.headers = createQuotaHeaders({ '5h': [0.42, resetsAt], '7d': [0.1, resetsAt + 72 * HOUR_MS] })
    pet = await startPet(sandbox)
    expect(await runBori(sandbox, ['ask', 'hello'])).toMatchObject({ code: 0 })
    expect(await runJson('usage')).toEqual([])
    await expect.poll(() => runJson('usage', '--tokens')).toMatchObject([{ agent: 'claude', input: 1200, output: 40 }])
  })

  test("its session has a title and a history, and the terminal's answer closes the bubble", async () => {
    await runBori(sandbox, ['connect'], { env })
    terminal = await openTerminal({ ...sandbox, env: { ...createSubscriptionEnvironment(sandbox), ...env } }, directory)
    await expect.poll(() => pet.findCard(terminal.id)).toMatchObject({ messaging: 'ready' })
    await terminal.send('run: touch refund; until [ -e proceed ]; do sleep 0.1; done')
    await pet.waitForPrompt()
    await terminal.pressUntil('\r', () => existsSync(join(directory, 'refund')))
    await pet.waitForNoPrompt()
    writeFileSync(join(directory, 'proceed'), '')
    await expect
      .poll(() => pet.findCard(terminal.id))
      .toMatchObject({ status: 'done', title: 'Scripted title', unread: true })
    expect(await runJson('history', 'refund')).toMatchObject([{ id: terminal.id }])
    expect(await pet.sessions.call('getResumeCommand', { host: null, agent: 'claude', id: terminal.id })).toBe(
      `cd ${directory} && CLAUDE_CONFIG_DIR='${profile}' claude --resume ${terminal.id}`,
    )
  })

  test('its quota is printed, and reaching 80% is announced', async () => {
    await expect
      .poll(() => runJson('usage'))
      .toMatchObject([
        { agent: 'claude', window: 'five_hour', percent: 42, resetsAt: new Date(resetsAt).toISOString(), profile },
        { agent: 'claude', window: 'seven_day', percent: 10 },
      ])
    expect(listBubbleTexts()).toEqual([])
    sandbox.model.headers = createQuotaHeaders({ '5h': [0.835, resetsAt], '7d': [0.1, resetsAt + 72 * HOUR_MS] })
    await terminal.send('once more')
    await expect
      .poll(listBubbleTexts)
      .toEqual([expect.stringMatching(/^Claude Code \(claude work\): 83% of the 5-hour limit is used\. It resets /)])
    expect((await runBori(sandbox, ['usage'])).stdout).toMatch(
      /5 hours +█{17}░{3} +83% +Resets .*shop · Scripted title/s,
    )
  })

  test('a restart keeps the context window and the cleared unread mark, and announces only the reset', async () => {
    await expect.poll(() => pet.findCard(terminal.id)).toMatchObject({ reply: 'echo: once more', unread: true })
    // A slash command makes the registry busy and then idle, which clears the mark without a transcript line.
    const line = createLineFactory('read', { promptId: 'p' })
    const setStatus = async (status: string, ...lines: object[]) => {
      writeSession(profile, 'read', lines, { pid: process.pid, status })
      await pet.pollStatus('read').toBe(status === 'busy' ? 'working' : 'done')
    }
    await setStatus('busy', line.prompt('go'))
    await setStatus('idle', line.reply('ok'), line.turnEnded())
    await expect.poll(() => pet.findCard('read')).toMatchObject({ unread: true })
    await setStatus('busy')
    await setStatus('idle')
    expect(await pet.findCard('read')).toMatchObject({ unread: false })
    await pet.stop()
    pet = await startPet(sandbox)
    await expect
      .poll(() => pet.findCard(terminal.id))
      .toMatchObject({ messaging: 'ready', unread: true, contextWindow: expect.any(Number) })
    expect(await pet.findCard('read')).toMatchObject({ unread: false })
    expect(listBubbleTexts()).toEqual([])

    await terminal.kill()
    const quotaPath = join(sandbox.paths.home, 'claude-quota.json')
    writeFileSync(quotaPath, readFileSync(quotaPath, 'utf8').replace(String(resetsAt), String(Date.now() + 1000)))
    await expect.poll(listBubbleTexts).toEqual(['Claude Code (claude work): the 5-hour limit has reset.'])
    expect(await runJson('usage')).toMatchObject([{ percent: 0, resetsAt: null }, { percent: 10 }])
  })

  test('a profile that the released version connected is found by its first hook, and uninstalling clears it', async () => {
    rmSync(join(sandbox.paths.home, 'claude-profiles.json'))
    await expect.poll(() => pet.findCard(terminal.id)).toBeUndefined()
    const next = await openTerminal({ ...sandbox, env: { ...sandbox.env, ...env } }, directory)
    await expect.poll(() => pet.findCard(next.id)).toMatchObject({ live: true, messaging: 'ready' })
    expect(await pet.findCard(terminal.id)).toMatchObject({ title: 'Scripted title' })
    await runBori(sandbox, ['uninstall'])
    expect(existsSync(join(profile, 'skills'))).toBe(false)
  })
})
