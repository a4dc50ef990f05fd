import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { writePrivateFile } from '../../src/platform/files.ts'
import { listenForHooks, MAX_HOOK_BYTES } from '../../src/session/agents/claude/hooks/listener.ts'
import { HookPlugin } from '../../src/session/agents/claude/hooks/plugin.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { getHookCommand, runHookCommand } from './hook-command.ts'

let sandbox: Sandbox
let paths: { claudeConfig: string; run: string }
let plugin: HookPlugin

beforeEach(async () => {
  sandbox = await createSandbox()
  // Contains quotes and a variable, and exceeds the length limit of a socket path.
  const run = join(sandbox.root, `보리's "home" $HOME`, '긴'.repeat(30), 'run')
  paths = { claudeConfig: sandbox.createDirectory('설정 폴더 (2)'), run }
  plugin = new HookPlugin(paths, () => 'sh')
})
afterEach(() => sandbox.close())

const request = { hook_event_name: 'PermissionRequest', session_id: 's1', tool_name: 'Bash', tool_input: { a: '한' } }
const EMPTY_RESULT = { code: 0, stdout: '', stderr: '' }

const runHook = (payload: any, variables = {}) =>
  runHookCommand(sandbox, getHookCommand(paths.claudeConfig, payload.hook_event_name), payload, variables)

test('the plugin installs once, does not modify settings.json, and is removed completely', () => {
  writeFileSync(join(paths.claudeConfig, 'settings.json'), '{ // mine')
  expect([plugin.install(), plugin.install(), plugin.isCurrent()]).toEqual([true, false, true])
  writeFileSync(join(plugin.directory, 'hooks', 'hook.sh'), '# from an older Bori')
  expect([plugin.isCurrent(), plugin.install(), plugin.isCurrent()]).toEqual([false, true, true])
  expect([plugin.remove(), plugin.remove(), plugin.getInstallTime()]).toEqual([true, false, undefined])
  expect(readdirSync(paths.claudeConfig)).toEqual(['settings.json'])
  expect(readFileSync(join(paths.claudeConfig, 'settings.json'), 'utf8')).toBe('{ // mine')
})

test.each(['SKILL.md', 'hooks/hooks.json'])(
  "a directory of the same name with the user's %s is not modified",
  (name) => {
    writePrivateFile(join(plugin.directory, name), 'mine')
    expect(() => plugin.install()).toThrow(/did not put there/)
    expect(() => plugin.remove()).toThrow(/did not put there/)
    expect(readFileSync(join(plugin.directory, name), 'utf8')).toBe('mine')
  },
)

test("removing keeps what the user added, and a file manager's metadata does not block the next install", () => {
  plugin.install()
  for (const name of ['.DS_Store', 'notes.md']) writeFileSync(join(plugin.directory, name), 'mine')
  expect([plugin.remove(), readdirSync(plugin.directory)]).toEqual([true, ['.DS_Store', 'notes.md']])
  rmSync(join(plugin.directory, 'notes.md'))
  expect([plugin.remove(), plugin.install()]).toEqual([false, true])
})

test.skipIf(process.platform === 'win32')('an unwritable skills directory is named in the error', () => {
  symlinkSync(join(sandbox.root, 'unmounted'), join(paths.claudeConfig, 'skills'))
  expect(() => plugin.install()).toThrow(/cannot write in .*skills/)
})

test.each(['sh', 'powershell'] as const)('%s hooks of another home are kept until a connect replaces them', (shell) => {
  const first = new HookPlugin(paths, () => shell)
  const second = new HookPlugin({ ...paths, run: join(sandbox.root, 'second', 'run') }, () => shell)
  first.install()
  expect([second.findOtherHome(), second.getInstallTime(), second.remove()]).toEqual([
    dirname(paths.run),
    undefined,
    false,
  ])
  expect([first.findOtherHome(), first.isCurrent()]).toEqual([undefined, true])

  symlinkSync(dirname(paths.run), join(sandbox.root, 'link'))
  const linked = new HookPlugin({ ...paths, run: join(sandbox.root, 'link', 'run') }, () => shell)
  expect(linked.findOtherHome()).toBeUndefined()

  second.install()
  expect(first.findOtherHome()).toBe(join(sandbox.root, 'second'))
  rmSync(join(sandbox.root, 'second'), { recursive: true })
  expect([first.findOtherHome(), first.getInstallTime()]).toEqual([undefined, expect.any(Number)])
})

test.skipIf(process.platform === 'win32')(
  'a hook waits for a slow user, but times out on a host without a heartbeat',
  async () => {
    plugin.install()
    const decision = Promise.withResolvers<object>()
    const handle = vi.fn(() => decision.promise)
    using _listener = await listenForHooks({ runDirectory: paths.run, transport: 'socket', handle, log: () => {} })
    const heldHook = runHook(request)
    await expect.poll(() => handle).toHaveBeenCalled()

    const silentServer = createServer(() => {})
    const socket = join(sandbox.root, 'silent.sock')
    await once(silentServer.listen(socket), 'listening')
    sandbox.onClose(() => silentServer.close())
    const addressFile = join(paths.run, 'hooks.curl')
    writeFileSync(
      addressFile,
      readFileSync(addressFile, 'utf8').replace(/(?<=unix-socket = ).*/, JSON.stringify(socket)),
    )
    expect(await runHook(request)).toEqual(EMPTY_RESULT)

    decision.resolve({ behavior: 'deny' })
    expect(JSON.parse((await heldHook).stdout).hookSpecificOutput.decision).toEqual({ behavior: 'deny' })
  },
)

describe.skipIf(process.platform === 'win32').each(['socket', 'loopback'] as const)('over a %s', (transport) => {
  const getAddressFile = () => join(paths.run, 'hooks.curl')
  async function startListener(decision?: object) {
    plugin.install()
    const handle = vi.fn(async () => decision)
    const listener = await listenForHooks({ runDirectory: paths.run, transport, handle, log: () => {} })
    const close = () => listener[Symbol.dispose]()
    sandbox.onClose(close)
    return { handle, close }
  }

  test('a hook prints a decision and nothing else, whatever proxy or .curlrc the user has', async () => {
    const decision = { behavior: 'allow', updatedInput: { plan: `100% \\n "계획" ${'x'.repeat(2_000_000)}` } }
    const { handle } = await startListener(decision)
    writeFileSync(join(sandbox.env.HOME!, '.curlrc'), 'include\n')
    const { stdout, ...rest } = await runHook(request, { http_proxy: sandbox.model.url, TMUX: '/소켓,1,0' })
    expect(rest).toEqual({ code: 0, stderr: '' })
    expect(JSON.parse(stdout)).toEqual({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } })
    const sender = { pid: process.pid, entrypoint: 'cli', tmux: '/소켓,1,0' }
    expect(handle).toHaveBeenCalledWith({ payload: request, sender }, expect.anything())
    expect(await runHook({ ...request, hook_event_name: 'PreToolUse' })).toEqual(EMPTY_RESULT)
    expect(statSync(getAddressFile()).mode & 0o777).toBe(0o600)
  })

  test("a hook is silent with no decision, in Bori's own process, with bad input and with the pet off", async () => {
    const { handle, close } = await startListener()
    expect(await runHook(request)).toEqual(EMPTY_RESULT)
    expect(await runHook(request, { BORI_OWN: '1' })).toEqual(EMPTY_RESULT)
    expect(await runHook({ ...request, session_id: '../x' })).toEqual(EMPTY_RESULT)
    expect(await runHook({ ...request, cwd: 'x'.repeat(MAX_HOOK_BYTES) })).toEqual(EMPTY_RESULT)
    expect(await runHook(request, { PATH: sandbox.createDirectory('no-curl') })).toEqual(EMPTY_RESULT)
    writeFileSync(getAddressFile(), readFileSync(getAddressFile(), 'utf8').replace('Bearer ', 'Bearer 0'))
    expect(await runHook(request)).toEqual(EMPTY_RESULT)
    expect(handle).toHaveBeenCalledTimes(1)
    close()
    expect(existsSync(getAddressFile())).toBe(false)
    expect(await runHook(request)).toEqual(EMPTY_RESULT)
    const command = getHookCommand(paths.claudeConfig, 'PermissionRequest')
    rmSync(plugin.directory, { recursive: true })
    expect(await runHookCommand(sandbox, command, request)).toEqual(EMPTY_RESULT)
  })

  test.runIf(transport === 'loopback')(
    'under Git Bash, a hook sends only while hooks.alive cannot be opened',
    async () => {
      const { handle } = await startListener()
      const alivePath = join(paths.run, 'hooks.alive')
      // Linux does not lock the file, so it is in the state that a power cut leaves.
      expect(await runHook(request, { OSTYPE: 'msys' })).toEqual(EMPTY_RESULT)
      rmSync(alivePath)
      expect(await runHook(request, { OSTYPE: 'msys' })).toEqual(EMPTY_RESULT)
      expect(handle).not.toHaveBeenCalled()
      // Opening a socket file fails, as opening a locked file does.
      await using socketServer = createServer().listen(join(sandbox.root, 'alive.sock'))
      await once(socketServer, 'listening')
      symlinkSync(join(sandbox.root, 'alive.sock'), alivePath)
      await runHook(request, { OSTYPE: 'msys' })
      expect(handle).toHaveBeenCalledTimes(1)
    },
  )

  test("another server at a dead host's address cannot answer, and a truncated response is discarded", async () => {
    const { close } = await startListener()
    const originalConfig = readFileSync(getAddressFile(), 'utf8')
    close()
    const allow = '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'
    const respond = vi.fn<RequestListener>((_, response) => response.end(allow))
    const otherServer = createServer(respond)
    const socket = join(sandbox.root, 'other.sock')
    await once(transport === 'socket' ? otherServer.listen(socket) : otherServer.listen(0, '127.0.0.1'), 'listening')
    sandbox.onClose(() => otherServer.close())
    const staleConfig = originalConfig
      .replace(/(?<=unix-socket = ).*/, JSON.stringify(socket))
      .replace(/(?<=127\.0\.0\.1:)\d+/, (otherServer.address() as any).port)
    writeFileSync(getAddressFile(), staleConfig)
    expect(await runHook(request)).toEqual(EMPTY_RESULT)

    const proof = originalConfig.split(/\s/)[3]
    respond.mockImplementation((_, response) => {
      response.writeHead(200, { 'content-length': 999 }).write(proof + allow, () => response.destroy())
    })
    expect(await runHook(request)).toEqual(EMPTY_RESULT)
    expect(respond).toHaveBeenCalledTimes(2)

    const exitedProcess = spawn('/bin/sh', ['-c', ':'], { env: sandbox.env })
    await once(exitedProcess, 'exit')
    writeFileSync(getAddressFile(), staleConfig.replace(`# 1 ${process.pid} `, `# 1 ${exitedProcess.pid} `))
    expect(await runHook(request)).toEqual(EMPTY_RESULT)
    expect(respond).toHaveBeenCalledTimes(2)
  })
})
