import type { ChildProcess } from 'node:child_process'
import { on } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { getErrorCode, getErrorMessage, UserError } from '../../../../common/errors.ts'
import { getMessages } from '../../../../common/localization.ts'
import { toSingleLine } from '../../../../common/single-line.ts'
import { runProgram, spawnChild, stopChild } from '../../../../platform/child-process.ts'
import { withTimeout } from '../../../../platform/timeout.ts'
import { quoteForShell } from '../../../shell-quoting.ts'
import { validateHost } from './host-list.ts'
import remoteScript from './remote.sh?raw'

const messages = getMessages('ssh', 'errors')

/** These override the user's config. The connection is Bori's alone, never prompts, and exposes no key or display. */
const SSH_OPTIONS = [
  'BatchMode=yes',
  'ConnectTimeout=15',
  'ControlPersist=no',
  'ExitOnForwardFailure=no',
  'ForwardAgent=no',
  'ForwardX11=no',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
  'RequestTTY=no',
]
const CONTROL_SOCKET_NAME = 'control'
const LOGIN_TIMEOUT_MS = 30_000
const MAX_RESPONSE_LENGTH = 1024 * 1024
const MAX_STDERR_LENGTH = 2000
const REMOTE_ERRORS = [
  'missingCurl',
  'missingClaude',
  'pluginInUse',
  'unwritable',
  'forwardingDenied',
  'notInstalled',
  'replaced',
] as const

export type SshErrorCode = keyof typeof messages
/** The name and the value of a line that `remote.sh` reported. */
export type RemoteReport = [name: string, value: string]

export function createSshError(code: SshErrorCode, host: string, cause = ''): UserError {
  return new UserError(messages[code]({ host, cause }), code)
}

function classifyFailure(host: string, stderr: string): UserError {
  const cause = toSingleLine(stderr.trim().split('\n').at(-1) ?? '', 200)
  if (/Host key verification failed/.test(stderr)) return createSshError('unknownHostKey', host)
  if (/Permission denied \(|Too many authentication failures|password has expired/.test(stderr))
    return createSshError('loginPrompt', host)
  return cause ? createSshError('unreachable', host, cause) : createSshError('connectionLost', host)
}

/** Returns a call of a function in `remote.sh`. */
export const formatCall = (name: string, ...args: string[]): string => [name, ...args.map(quoteForShell)].join(' ')

/**
 * `ClearAllForwardings` keeps the user's own ports and sockets off Bori's connection, but also clears `-R`. So `forward`
 * is added later through `controlPath`, except on Windows, whose `ssh` has no control socket.
 */
function formatForwardingOptions(forward: string | undefined, controlPath: string | undefined): string[] {
  if (forward && !controlPath) return ['-S', 'none', '-o', 'ClearAllForwardings=no', '-R', forward]
  return [
    '-S',
    controlPath ?? 'none',
    '-o',
    `ControlMaster=${controlPath ? 'yes' : 'no'}`,
    '-o',
    'ClearAllForwardings=yes',
  ]
}

/** One `ssh` process, whose remote `sh` has run `remote.sh` and then `calls`. `forward` is the argument of `-R`. */
export class RemoteShell implements AsyncDisposable {
  readonly #host: string
  readonly #child: ChildProcess
  readonly #chunks: AsyncIterator<string[]>
  readonly #closed: Promise<unknown>
  readonly #forward: string | undefined
  /** Contains the control socket until `#forward` is added. */
  #controlDirectory: string | undefined
  #output = ''
  #stderr = ''
  #spawnError: unknown

  constructor(host: string, calls: string[], forward?: string) {
    validateHost(host)
    this.#host = host
    this.#forward = forward
    // The temporary directory of macOS is too long for a socket's path.
    if (forward && process.platform !== 'win32') this.#controlDirectory = mkdtempSync('/tmp/bori-ssh-')
    const controlPath = this.#controlDirectory && join(this.#controlDirectory, CONTROL_SOCKET_NAME)
    const options = [...SSH_OPTIONS.flatMap((value) => ['-o', value]), ...formatForwardingOptions(forward, controlPath)]
    const child = spawnChild('ssh', [...options, '--', host, 'sh'], {
      stdio: 'pipe',
      // BatchMode does not apply to a jump host.
      env: { ...process.env, SSH_ASKPASS_REQUIRE: 'never' },
    })
    this.#child = child
    this.#closed = new Promise((resolve) => child.once('close', resolve))
    child.on('error', (error) => {
      this.#spawnError = error
    })
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-MAX_STDERR_LENGTH)
    })
    this.#chunks = on(child.stdout?.setEncoding('utf8') ?? child, 'data', { close: ['close'], highWaterMark: 16 })
    const script = [remoteScript.replaceAll('\r', ''), ...(controlPath ? ['wait_for_forwarding'] : []), ...calls]
    // The braces make `sh` parse the whole script before any of it reads stdin.
    child.stdin?.write(`{\n${script.join('\n')}\nexit\n}\n`)
  }

  /** Resolves to the reports that precede the one named `lastName`. Rejects with a `UserError`. */
  readUntil(lastName: string, timeoutMs = LOGIN_TIMEOUT_MS): Promise<RemoteReport[]> {
    return withTimeout(this.#readReports(lastName), timeoutMs, () => {
      throw createSshError('connectionLost', this.#host)
    })
  }

  sendLine(text = ''): void {
    this.#child.stdin?.write(`${text}\n`)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#chunks.return?.()
    await stopChild(this.#child)
    this.#removeControlDirectory()
  }

  #removeControlDirectory(): void {
    if (this.#controlDirectory) rmSync(this.#controlDirectory, { recursive: true, force: true })
    this.#controlDirectory = undefined
  }

  /** `check_socket` reports a forwarding that failed. */
  async #addForwarding(): Promise<void> {
    if (!this.#controlDirectory || !this.#forward) return
    const controlPath = join(this.#controlDirectory, CONTROL_SOCKET_NAME)
    const args = ['-F', 'none', '-S', controlPath, '-O', 'forward', '-R', this.#forward, '--', this.#host]
    await runProgram('ssh', args, { timeoutMs: LOGIN_TIMEOUT_MS })
    this.#removeControlDirectory()
    this.sendLine()
  }

  async #readReports(lastName: string): Promise<RemoteReport[]> {
    const reports: RemoteReport[] = []
    for (let length = 0; length < MAX_RESPONSE_LENGTH;) {
      const lineEnd = this.#output.indexOf('\n')
      if (lineEnd < 0) {
        const { done, value: chunk } = await this.#chunks.next()
        if (done) throw await this.#getExitError()
        this.#output += chunk[0]
        length += chunk[0]?.length ?? 0
        continue
      }
      const [, name, value = ''] = /^bori:(\w+) (.*)$/s.exec(this.#output.slice(0, lineEnd)) ?? []
      this.#output = this.#output.slice(lineEnd + 1)
      if (name === lastName) return reports
      if (name === 'error')
        throw createSshError(REMOTE_ERRORS.find((code) => code === value) ?? 'connectionLost', this.#host)
      if (name === 'connected') await this.#addForwarding()
      else if (name) reports.push([name, value])
    }
    throw createSshError('connectionLost', this.#host)
  }

  async #getExitError(): Promise<UserError> {
    await this.#closed
    if (getErrorCode(this.#spawnError) === 'ENOENT') return createSshError('missingSsh', this.#host)
    return classifyFailure(this.#host, this.#spawnError ? getErrorMessage(this.#spawnError) : this.#stderr)
  }
}

/** Runs `calls` on `host`, and resolves to their reports by name. */
export async function runRemoteCalls(host: string, calls: string[], forward?: string): Promise<Map<string, string>> {
  await using shell = new RemoteShell(host, [...calls, 'report done'], forward)
  return new Map(await shell.readUntil('done'))
}
