import { rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { forkChild, stopChild } from '../../platform/child-process.ts'
import { createPrivateDirectory } from '../../platform/files.ts'
import { getEntryPath, type Paths } from '../../platform/paths.ts'

const MAX_SOCKET_PATH_BYTES = 100
const CONNECT_TIMEOUT_MS = 1000

export interface EarlyHost extends AsyncDisposable {
  /** The Unix socket that accepts one connection from the shell. */
  socketPath: string
  /**
   * Call when the shell has started. Stops this host unless the shell connects within `CONNECT_TIMEOUT_MS`, since it
   * has then forked its own.
   */
  startConnectTimeout(): void
}

/**
 * Starts the first host in parallel with NW.js and passes it the shell's connection. Returns undefined if that is
 * unsupported; the shell then forks a host, as it does after a crash.
 */
export function startEarlyHost(paths: Paths, env: NodeJS.ProcessEnv): EarlyHost | undefined {
  const socketPath = join(paths.run, `shell-${process.pid}`)
  if (process.platform !== 'linux' || Buffer.byteLength(socketPath) > MAX_SOCKET_PATH_BYTES) return undefined
  createPrivateDirectory(paths.run)
  rmSync(socketPath, { force: true })
  const host = forkChild(getEntryPath('host'), ['--early'], { env, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
  const server = createServer({ pauseOnConnect: true }, (shell) => {
    server.close()
    host.send('shell', shell, (error) => error && shell.destroy())
  })
  const stopHost = (): Promise<void> => {
    server.close()
    return stopChild(host)
  }
  host.once('exit', () => server.close())
  server.on('error', stopHost).listen(socketPath)
  return {
    socketPath,
    [Symbol.asyncDispose]: stopHost,
    startConnectTimeout: () => void setTimeout(() => server.listening && stopHost(), CONNECT_TIMEOUT_MS).unref(),
  }
}
