import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer as createHttpServer, request } from 'node:http'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { writePrivateFile } from '../../src/platform/files.ts'
import { listenForHooks } from '../../src/session/agents/claude/hooks/listener.ts'
import { ModChannel } from '../../src/session/agents/claude/hooks/mod-channel.ts'
import { HookPlugin } from '../../src/session/agents/claude/hooks/plugin.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { type ClaudeTerminal, openTerminal } from './terminal.ts'

const sandbox = await createSandbox()
afterAll(() => sandbox.close())

/** The session's run directory, which is not the host's, as on the far side of a tunnel. */
const farDirectory = sandbox.createDirectory(`far "run" $'s`)
const listPrompts = () => sandbox.model.turns.map(({ text }) => text)
const mods = new ModChannel()
let terminal: ClaudeTerminal
let listener: Disposable
let config: string

describe.skipIf(process.platform === 'win32')('the mod of a real claude', () => {
  test('receives a message through a forwarded socket', async () => {
    const { run, claudeConfig } = sandbox.paths
    listener = await listenForHooks({
      runDirectory: run,
      transport: 'socket',
      mods,
      handle: async () => undefined,
      log: () => {},
    })
    sandbox.onClose(() => listener[Symbol.dispose]())
    const farSocket = join(sandbox.root, 'far.sock')
    const forwarder = createServer((far) => {
      const near = connect(join(run, 'hooks.sock')).on('error', () => far.destroy())
      far
        .on('error', () => near.destroy())
        .pipe(near)
        .pipe(far)
    })
    await once(forwarder.listen(farSocket), 'listening')
    sandbox.onClose(() => forwarder.close())
    config = readFileSync(join(run, 'hooks.curl'), 'utf8')
    writePrivateFile(join(farDirectory, 'hooks.curl'), config.replace(join(run, 'hooks.sock'), farSocket))
    new HookPlugin({ claudeConfig, run: farDirectory }, () => 'sh').install()
    terminal = await openTerminal(sandbox, sandbox.createTrustedProject('shop'))
    await expect.poll(() => mods.getMessaging(terminal.id)).toBe('ready')
    expect(await mods.sendMessage(terminal.id, '안녕', { isBusy: false })).toEqual({ status: 'delivered' })
    await expect.poll(listPrompts).toEqual(['안녕'])
  })

  test('receives no message from a request that has the secret on disk', async () => {
    const [, authorization] = /Authorization: (.+)"/.exec(config)!
    const body = JSON.stringify({
      type: 'submit',
      id: '1',
      clientId: 'other',
      sessionId: terminal.id,
      text: 'from disk',
    })
    for (const path of ['/', '/mod/report', '/mod/submit']) {
      const options = { socketPath: join(sandbox.paths.run, 'hooks.sock'), method: 'POST', path }
      const [response] = await once(
        request({ ...options, headers: { authorization, host: '127.0.0.1' } }).end(body),
        'response',
      )
      expect(response.statusCode).toBe(400)
    }
    await mods.sendMessage(terminal.id, 'from a page', { isBusy: false })
    await expect.poll(listPrompts).toEqual(['안녕', 'from a page'])
  })

  test('ignores a command without the proof, and one for another session', async () => {
    const formatCommand = (proof: string, sessionId: string, text: string) =>
      `${proof}${JSON.stringify({ type: 'submit', id: text, sessionId, text })}\n`
    const server = createHttpServer(({ url }, response) => {
      if (url !== '/mod/stream') return void response.end()
      response.write(formatCommand('', terminal.id, 'no proof') + formatCommand('guess', terminal.id, 'wrong proof'))
      response.write(formatCommand('proof', 'other', 'other session') + formatCommand('proof', terminal.id, 'valid'))
    })
    const socket = join(sandbox.root, 'other.sock')
    await once(server.listen(socket), 'listening')
    sandbox.onClose(() => server.close().closeAllConnections())
    writePrivateFile(
      join(farDirectory, 'hooks.curl'),
      `# 1 ${process.pid} proof\nurl = "http://127.0.0.1/"\nunix-socket = "${socket}"\n`,
    )
    listener[Symbol.dispose]()
    await expect.poll(listPrompts).toEqual(['안녕', 'from a page', 'valid'])
  })
})
