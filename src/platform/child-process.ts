import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { spawn as crossSpawn } from 'cross-spawn'
import { UserError } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import { withTimeout } from './timeout.ts'

const messages = getMessages('common', 'childProcess')

const IS_WINDOWS = process.platform === 'win32'

// The guard's stdin closes when the child exits, when it is stopped, and when this process terminates for any reason.
// SIGTERM comes first because only that lets `claude` terminate its own Bash children, and a stopped process handles it
// only after SIGCONT.
const GUARD_SCRIPT = `read -r _
kill -TERM "-$1" || exit 0
kill -CONT "-$1"
for _ in 1 2 3 4 5 6 7 8 9 10; do sleep 0.2; kill -0 "-$1" || exit 0; done
kill -KILL "-$1"`

/** The guard needs two seconds to reach SIGKILL. */
const GUARD_TIMEOUT_MS = 3000
const KILL_TIMEOUT_MS = 2000

const guards = new WeakMap<ChildProcess, ChildProcess>()

/**
 * Spawns a guard that terminates process group `pid` when this process exits or the guard's stdin closes. Returns
 * undefined on Windows, where libuv's job object terminates direct children but not their descendants.
 */
export function spawnGroupGuard(pid: number): ChildProcess | undefined {
  if (IS_WINDOWS) return undefined
  const guard = spawn('/bin/sh', ['-c', GUARD_SCRIPT, 'bori-guard', String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: '/usr/bin:/bin' },
  })
  guard.on('error', () => {}).unref()
  return guard
}

/**
 * Returns the target executable of an npm `.cmd` shim such as `claude.cmd`, or else `program` unchanged. The shim runs
 * in cmd.exe, which truncates an argument at its first line break, and whose child would escape the job object.
 */
export function resolveCmdShim(program: string): string {
  if (!/\.cmd$/i.test(program) || !existsSync(program)) return program
  const [, target] = /^@?"%(?:dp0%|~dp0)\\([^"]+\.exe)" +%\*/im.exec(readFileSync(program, 'utf8')) ?? []
  return target ? join(dirname(program), ...target.split('\\')) : program
}

/** Spawns `program` without a shell. The child and its descendants are terminated when this process exits. */
export function spawnChild(program: string, args: readonly string[], options: SpawnOptions = {}): ChildProcess {
  const child = crossSpawn(resolveCmdShim(program), args, { windowsHide: true, ...options, detached: !IS_WINDOWS })
  // Ignores EPIPE from a child that has exited; the exit is reported instead.
  child.stdin?.on('error', () => {})
  const guard = child.pid === undefined ? undefined : spawnGroupGuard(child.pid)
  if (guard) {
    guards.set(child, guard)
    child.once('exit', () => guard.stdin?.destroy())
  }
  return child
}

/** Runs a built entry in the runtime of this process, with an IPC channel that carries typed arrays. */
export function forkChild(entry: string, args: readonly string[] = [], options: SpawnOptions = {}): ChildProcess {
  return spawnChild(process.execPath, [entry, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
    ...options,
  })
}

/**
 * Awaits `exited` after the guard of `pid` was released. After `GUARD_TIMEOUT_MS`, sends SIGKILL and waits at most
 * `KILL_TIMEOUT_MS` more.
 */
export async function waitOrKillGroup(pid: number, exited: Promise<unknown>): Promise<void> {
  await withTimeout(exited, GUARD_TIMEOUT_MS, () => {
    try {
      process.kill(IS_WINDOWS ? pid : -pid, 'SIGKILL')
    } catch {
      // The process has already exited.
    }
    // A process in an uninterruptible system call does not exit on SIGKILL.
    return withTimeout(exited, KILL_TIMEOUT_MS, () => {})
  })
}

/** Terminates `child` and its descendants. Resolves when it has exited, or after five seconds at most. */
export async function stopChild(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
  const exited = new Promise((resolve) => child.once('exit', resolve))
  if (IS_WINDOWS) {
    spawn('taskkill', ['/pid', String(child.pid), '/T', '/F'], { windowsHide: true, stdio: 'ignore' }).on(
      'error',
      () => {},
    )
  } else guards.get(child)?.stdin?.destroy()
  await waitOrKillGroup(child.pid, exited)
}

export interface ProcessResult {
  code: number | null
  stdout: Buffer
  stderr: string
}

/** Runs `program` to completion. Rejects only on spawn failure, timeout or abort, not on a non-zero exit code. */
export async function runProgram(
  program: string,
  args: readonly string[],
  { input, timeoutMs = 60_000, ...options }: SpawnOptions & { input?: string | Uint8Array; timeoutMs?: number } = {},
): Promise<ProcessResult> {
  const child = spawnChild(program, args, { ...options, stdio: 'pipe' })
  const stdout: Buffer[] = []
  const stderr: Buffer[] = []
  child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk))
  child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk))
  child.stdin?.end(input)
  try {
    const [code] = await withTimeout(once(child, 'close'), timeoutMs, () => {
      throw new UserError(messages.timedOut({ program: basename(program), seconds: timeoutMs / 1000 }), 'timeout')
    })
    return { code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }
  } finally {
    await stopChild(child)
  }
}
