import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { runBori } from '../kit/bori.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { type Pet, startPet } from '../sessions/pet.ts'
import { type ClaudeTerminal, openTerminal } from '../sessions/terminal.ts'
import { startSshServer } from './server.ts'

let local: Sandbox
let remote: Sandbox
let innerRemote: Sandbox
let server: Awaited<ReturnType<typeof startSshServer>>
let pet: Pet
let terminal: ClaudeTerminal
let project: string

const getKey = () => ({ host: 'devbox', agent: 'claude', id: terminal.id })
const pollCard = () => expect.poll(() => pet.findCard(terminal.id), { timeout: 60_000 })
const sendReply = (text: string) => pet.sessions.call('sendMessage', { ...getKey(), text })
const listRemoteFiles = () =>
  [join(remote.env.HOME!, '.bori-ssh'), join(remote.paths.claudeConfig, 'skills')].filter((path) => existsSync(path))

// Only root can create the second user.
describe.skipIf(process.platform !== 'linux' || process.getuid?.() !== 0)('Claude Code behind a real sshd', () => {
  beforeAll(async () => {
    local = await createSandbox()
    remote = await createSandbox()
    project = remote.createTrustedProject('원격 shop')
    innerRemote = await createSandbox()
    innerRemote.createTrustedProject('blog')
    server = await startSshServer(local, remote, innerRemote)
    pet = await startPet(local)
  })
  afterAll(async () => {
    await terminal?.kill()
    await local.close()
    await remote.close()
    await innerRemote.close()
  })

  test('a host that cannot be used gets a specific message, and nothing is stored on either side', async () => {
    for (const [host, expected] of [
      ['-V', 'is not an SSH host'],
      ['devbox; true', 'is not an SSH host'],
      ['no-key', 'Bori cannot answer a prompt'],
      ['unknown-key', 'host key of unknown-key'],
      ['no-forwarding', 'forbids socket forwarding'],
    ] as const) {
      await expect(pet.sessions.call('connectSshHost', { host })).rejects.toThrow(expected)
    }
    expect(listRemoteFiles()).toEqual([])
    expect(existsSync(join(local.paths.home, 'ssh-hosts.json'))).toBe(false)
  })

  test('a remote session gets a row that names the host, and receives a reply', async () => {
    expect(await runBori(local, ['connect', '--ssh', 'devbox'])).toMatchObject({ code: 0, stderr: '' })
    await expect.poll(() => pet.states.sessions.sshHosts).toMatchObject([{ host: 'devbox', isOnline: true }])
    expect(server.hasUserForwarding()).toBe(false)
    terminal = await openTerminal(remote, project)
    await pollCard().toMatchObject({ host: 'devbox', project: '원격 shop', messaging: 'ready', canJump: false })
    expect(await sendReply('hello')).toEqual({ status: 'delivered' })
    await pollCard().toMatchObject({ status: 'done', reply: 'echo: hello', hasActivity: false })
    expect(await pet.sessions.call('readLastReply', getKey())).toBe('echo: hello')
    await pollCard().toMatchObject({ title: expect.stringMatching(/^(hello|Scripted title)$/) })
    expect((await runBori(local, ['sessions'])).stdout).toContain('devbox:원격 shop')
  })

  test('a request is answered from the pet, and its diff omits the local file of the same path', async () => {
    const path = join(project, 'notes.txt')
    // Both sides share a disk, so a local lookup of `path` would find this content.
    writeFileSync(path, 'local content\n')
    chmodSync(path, 0o666)
    await terminal.send(`tool: Read ${JSON.stringify({ file_path: path })}`)
    await pollCard().toMatchObject({ status: 'done', reply: expect.stringContaining('local content') })
    await terminal.send(`tool: Write ${JSON.stringify({ file_path: path, content: 'remote content' })}`)
    const prompt = JSON.stringify(await pet.waitForPrompt())
    expect(prompt).toContain('remote content')
    expect(prompt).toContain('"host":"devbox"')
    expect(prompt).not.toContain('local content')
    await pet.answer({ choice: 'deny' })
    await pet.pollStatus(terminal.id).toBe('done')

    await terminal.send('run: echo allowed > notes.txt')
    await pet.pollStatus(terminal.id).toBe('waiting_permission')
    await pet.answer({ choice: 'allow' })
    await pet.pollStatus(terminal.id).toBe('done')
    expect(readFileSync(path, 'utf8')).toBe('allowed\n')
  })

  test.each(['cut', 'freeze'] as const)(
    'after a %s the row is offline, the terminal asks, and the tunnel returns',
    async (kind) => {
      await terminal.send(`run: touch ${kind}.txt`)
      await pet.waitForPrompt()
      server.interrupt(kind)
      await pollCard().toMatchObject({ isOffline: true, messaging: 'offline' })
      await pet.waitForNoPrompt()
      expect(await sendReply('lost')).toEqual({ status: 'failed', reason: 'offline' })
      await terminal.waitForText('Do you want to proceed')
      await terminal.pressUntil('\r', () => existsSync(join(project, `${kind}.txt`)))
      await terminal.waitForText('result:')
      await terminal.send(`Is the ${kind} over?`)
      await terminal.waitForText('echo:')
      await pet.sessions.call('markAllRead')
      server.restore()
      const reply = `echo: Is the ${kind} over?`
      await pollCard().toMatchObject({
        status: 'done',
        messaging: 'ready',
        reply,
        endsWithQuestion: true,
        unread: true,
      })
      expect(await pet.sessions.call('readLastReply', getKey())).toBe(reply)
      expect((await sendReply(`after ${kind}`)).status).toMatch(/delivered|queued/)
      await pollCard().toMatchObject({ status: 'done', reply: `echo: after ${kind}` })
    },
  )

  test("a second host behind a jump host has its own rows, and its subagent's request is answered", async () => {
    await pet.sessions.call('connectSshHost', { host: 'inner' })
    await expect
      .poll(() => pet.states.sessions.sshHosts)
      .toMatchObject([{ isOnline: true }, { host: 'inner', isOnline: true }])
    const directory = join(innerRemote.root, 'blog')
    const innerTerminal = await openTerminal(innerRemote, directory)
    await terminal.send('run: touch outer.txt')
    expect((await pet.waitForPrompt()).origin).toMatchObject({ session: getKey(), title: 'Scripted title' })
    await innerTerminal.send(
      'tool: Agent {"description":"job","subagent_type":"general-purpose","prompt":"run: touch inner.txt"}',
    )
    await expect.poll(() => pet.states.permissions.pendingCount).toBe(2)
    await pet.answer({ choice: 'deny' })
    expect(await pet.waitForPrompt()).toMatchObject({
      fromSubagent: true,
      origin: { session: { host: 'inner', id: innerTerminal.id } },
    })
    await pet.answer({ choice: 'allow' })
    await pet.pollStatus(innerTerminal.id).toBe('done')
    expect([existsSync(join(directory, 'inner.txt')), existsSync(join(project, 'outer.txt'))]).toEqual([true, false])
    await innerTerminal.kill()
    await pet.sessions.call('disconnectSshHost', { host: 'inner' })
    expect(pet.states.sessions.sshHosts).toMatchObject([{ host: 'devbox', isOnline: true }])
  })

  test('the host has neither secret of the local listener', () => {
    const readSecrets = (directory: string) => readFileSync(join(directory, 'hooks.curl'), 'utf8').match(/\w{48}/g)!
    const remoteSecrets = readSecrets(join(remote.env.HOME!, '.bori-ssh', 'run'))
    expect(new Set([...remoteSecrets, ...readSecrets(local.paths.run)]).size).toBe(4)
  })

  test('a killed session ends', async () => {
    await terminal.kill()
    await pollCard().toMatchObject({ live: false })
  })

  test('the doctor has a row for the host', async () => {
    expect((await runBori(local, ['doctor'])).stdout).toContain('devbox is connected.')
  })

  test('disconnecting and uninstalling leave nothing on the host', async () => {
    expect(readdirSync(join(remote.env.HOME!, '.bori-ssh', 'run'))).toHaveLength(2)
    expect(await runBori(local, ['disconnect', '--ssh', 'devbox'])).toMatchObject({ code: 0 })
    await expect.poll(() => pet.states.sessions.sshHosts).toEqual([])
    expect(await pet.findCard(terminal.id)).toBeUndefined()
    expect(existsSync(join(local.paths.home, 'ssh-hosts.json'))).toBe(false)
    expect(listRemoteFiles()).toEqual([])

    await pet.sessions.call('connectSshHost', { host: 'devbox' })
    await expect.poll(() => pet.states.sessions.sshHosts).toMatchObject([{ isOnline: true }])
    expect(await runBori(local, ['uninstall'])).toMatchObject({ code: 0 })
    expect(listRemoteFiles()).toEqual([])
  })
})
