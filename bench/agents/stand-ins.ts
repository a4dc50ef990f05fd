import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readFileSync, realpathSync, rmSync, utimesSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { DaemonConnection } from '../../src/session/agents/codex/connection.ts'
import { TURN_WRITERS, writeFile } from '../../tests/agents/records.ts'
import { waitUntil } from '../../tests/kit/processes.ts'
import type { Sandbox } from '../../tests/kit/sandbox.ts'
import { sendHook } from '../../tests/sessions/hook-command.ts'
import { createLineFactory, writeSession } from '../../tests/sessions/lines.ts'

/** Raises a request to run `command`, and resolves once it is sent. */
export type RaiseRequest = (command: string) => Promise<{ sentAt: number; withdraw(): unknown }>

/** Without BORI_HOME, the process does not count as Bori's. */
function startProcess(sandbox: Sandbox, program: string, args: string[], argv0?: string) {
  const { BORI_HOME: _, ...env } = sandbox.env
  const child = spawn(program, args, { env, argv0, stdio: 'ignore', detached: true })
  sandbox.onClose(() => process.kill(-child.pid!, 'SIGKILL'))
  return child.pid!
}

/** Writes the files of an open session, whose process is a `sleep`. Returns its id and pid. */
export function addSession(sandbox: Sandbox, agent: 'claude' | 'gemini' | 'opencode' | 'copilot', isWorking: boolean) {
  const id = randomUUID()
  const pid = startProcess(sandbox, 'sleep', ['3600'], agent)
  const cwd = sandbox.createDirectory('shop')
  if (agent === 'claude') {
    const line = createLineFactory(id)
    const lines = [line.prompt('Fix the checkout'), ...(isWorking ? [] : [line.reply('Fixed.')])]
    writeSession(sandbox.paths.claudeConfig, id, lines, { pid, status: isWorking ? 'busy' : 'idle' })
    return { id, pid }
  }
  const state = [1, isWorking ? 'working' : 'idle', pid, '', '', '', '', cwd, ''].join('\n')
  const lockPath = join(sandbox.env.HOME!, '.copilot/session-state', id, `inuse.${pid}.lock`)
  // The process opened the session before its turn began.
  if (agent === 'copilot') utimesSync(writeFile(lockPath, ''), new Date(), new Date(Date.now() - 1_000))
  else writeFile(join(sandbox.paths.home, 'agents', agent, 'sessions', id), state)
  TURN_WRITERS[agent](sandbox.env.HOME!, {
    id,
    cwd,
    prompt: 'Fix the checkout',
    reply: isWorking ? undefined : 'Fixed.',
  })
  return { id, pid }
}

export function createHookRequester(sandbox: Sandbox, { id, pid }: ReturnType<typeof addSession>): RaiseRequest {
  return async (command) => {
    const turn = { session_id: id, prompt_id: command }
    const sentAt = Date.now()
    const result = sendHook(sandbox, 'PermissionRequest', { ...turn, tool_name: 'Bash', tool_input: { command } }, pid)
    return { sentAt, withdraw: () => sendHook(sandbox, 'Interrupt', turn, pid).then(() => result) }
  }
}

/** Speaks the plugin's side of the bridge. */
export async function createBridgeRequester(
  sandbox: Sandbox,
  agent: 'opencode' | 'copilot',
  sessionId: string,
): Promise<RaiseRequest> {
  const { port, token } = JSON.parse(readFileSync(join(sandbox.paths.run, `${agent}-bridge.json`), 'utf8'))
  const socket = connect({ port, host: '127.0.0.1', noDelay: true }).on('error', () => {})
  socket.write(`${token}\n`)
  await once(socket, 'data')
  const send = (message: object) => socket.write(`${JSON.stringify(message)}\n`)
  return async (command) => {
    const id = randomUUID()
    const properties = { permission: 'bash', patterns: [command], metadata: { command } }
    const payload =
      agent === 'copilot'
        ? { request: { kind: 'shell', fullCommandText: command } }
        : { type: 'permission.asked', properties, fromSubagent: false }
    const sentAt = Date.now()
    send({ type: 'request', id, sessionId, payload })
    return { sentAt, withdraw: () => send({ type: 'resolved', id }) }
  }
}

/** Starts the real daemon, with a client in the role of the terminals. */
export async function startCodexDaemon(sandbox: Sandbox) {
  const socketPath = join(sandbox.env.HOME!, '.codex/app-server-control/app-server-control.sock')
  startProcess(sandbox, join(sandbox.createDirectory('bin'), 'codex'), ['app-server', '--listen', 'unix://'])
  await waitUntil('the daemon', () => existsSync(socketPath))
  const socketTarget = realpathSync(socketPath)
  sandbox.onClose(() => rmSync(socketTarget, { force: true }))
  const connection = new DaemonConnection(socketPath)
  await connection.initialize('1.0.0')
  const waitForMessage = (expectedMethod: string) =>
    new Promise<any>((resolve) =>
      connection.received.on((message) => message.method === expectedMethod && resolve(message)),
    )
  const startTurn = (threadId: string, text: string) =>
    connection.call('turn/start', { threadId, input: [{ type: 'text', text }] })
  return {
    startTurn,
    async addThread() {
      const { thread } = (await connection.call('thread/start', { cwd: sandbox.createDirectory('shop') })) as any
      await Promise.all([waitForMessage('turn/completed'), startTurn(thread.id, 'Fix the checkout')])
      return thread.id as string
    },
    createRequester:
      (threadId: string): RaiseRequest =>
      async (command) => {
        const [{ id }] = await Promise.all([
          waitForMessage('item/commandExecution/requestApproval'),
          startTurn(threadId, `run: ${command}`),
        ])
        const withdraw = () => {
          connection.respond(id, { decision: 'cancel' })
          return waitForMessage('turn/completed')
        }
        return { sentAt: Date.now(), withdraw }
      },
  }
}
