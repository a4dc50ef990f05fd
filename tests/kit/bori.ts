import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { WebSocket } from 'ws'
import { HostClient } from '../../src/common/client.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import { waitUntil } from './processes.ts'
import type { Sandbox } from './sandbox.ts'

export const boriScriptPath = getPackagePath('bin', 'bori.js')

interface SpawnBoriOptions {
  env?: Record<string, string>
  cwd?: string
  input?: string
  /** The path of another installation's `bori` script. */
  program?: string
}

/** Spawns the built CLI in `sandbox`. Closing the sandbox terminates it. */
export function spawnBori(
  sandbox: Sandbox,
  args: string[],
  { env, cwd = sandbox.root, input, program = boriScriptPath }: SpawnBoriOptions = {},
) {
  const child = spawn(process.execPath, [program, ...args], { env: { ...sandbox.env, ...env }, cwd })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  child.stdin.on('error', () => {}).end(input)
  const finished = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }))
  const stop = () => {
    child.kill()
    return finished
  }
  sandbox.onClose(stop)
  return { child, output, finished, stop }
}

/** Runs a CLI command to completion. */
export const runBori = (sandbox: Sandbox, args: string[], options?: SpawnBoriOptions) =>
  spawnBori(sandbox, args, options).finished

/** Connects to the host as a page client, consuming the single-use ticket in `address`. */
export async function connectAsPage(address: string): Promise<HostClient> {
  const { host, origin, hash } = new URL(address)
  const socket = new WebSocket(`ws://${host}/rpc?ticket=${hash.slice(1)}`, { origin })
  await once(socket, 'open')
  return new HostClient(socket)
}

/** Runs `bori start --no-window`. `page` has a window's privileges: `page.getService<typeof someService>('name')`. */
export async function startHost(sandbox: Sandbox, options?: SpawnBoriOptions) {
  const bori = spawnBori(sandbox, ['start', '--no-window'], options)
  const address = await waitUntil('the address', () => {
    if (bori.child.exitCode !== null) throw new Error(`Bori exited: ${bori.output.stderr}`)
    return /^http\S+(?=\n)/m.exec(bori.output.stdout)?.[0]
  })
  return { ...bori, address, page: await connectAsPage(address) }
}
