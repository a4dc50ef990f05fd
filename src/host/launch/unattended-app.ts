import { spawn } from 'node:child_process'
import { disposeAsync } from '../../common/disposable.ts'
import { getEntryPath, type Paths } from '../../platform/paths.ts'
import { isRunning, type ProcessIdentity } from '../../platform/processes.ts'
import type { Host } from '../host.ts'
import { registerLauncher } from './launchers.ts'
import { wasShellTerminated } from './shell-exit.ts'

const POLL_INTERVAL_MS = 100

/** Supervises NW.js when it was opened as an app, where no `bori start` process cleans up or restarts it. */
export class UnattendedApp {
  /** The renderer process, which runs the shell and the pages. */
  readonly #shellPid = process.ppid
  #hasRendererCrashed = false
  readonly #mainProcess: ProcessIdentity
  readonly #profileDirectory: string

  /** `mainProcess` is Chromium's browser process. */
  private constructor(mainProcess: ProcessIdentity, profileDirectory: string) {
    this.#mainProcess = mainProcess
    this.#profileDirectory = profileDirectory
  }

  static fromArgv([, , mode, mainPid, profileDirectory = '']: string[]): UnattendedApp | undefined {
    return mode === '--unattended' ? new UnattendedApp({ pid: Number(mainPid) }, profileDirectory) : undefined
  }

  watch(host: Host): void {
    const { paths, services } = host.core
    registerLauncher(paths, this.#mainProcess.pid)
    process.once('disconnect', () => {
      this.#hasRendererCrashed = isRunning(this.#mainProcess)
    })
    // If `mainProcess` is killed, the pages disconnect but the renderer keeps running in a busy loop.
    let pollTimer: NodeJS.Timeout | undefined
    const updatePolling = (): void => {
      clearInterval(pollTimer)
      if ([...services.clients].some((client) => client.kind === 'page')) return
      pollTimer = setInterval(() => isRunning(this.#mainProcess) || disposeAsync(host), POLL_INTERVAL_MS).unref()
    }
    services.clientsChanged.on(updatePolling)
    updatePolling()
  }

  /** Call after the host has closed. Kills an orphaned renderer, or spawns `bori start` after a renderer crash. */
  cleanUp(paths: Paths): void {
    if (process.connected) {
      if (!isRunning(this.#mainProcess)) process.kill(this.#shellPid, 'SIGKILL')
    } else if (this.#hasRendererCrashed && !wasShellTerminated(this.#profileDirectory)) {
      const launcher = spawn(process.execPath, [getEntryPath('cli'), 'start'], { detached: true, stdio: 'ignore' })
      launcher.unref()
      if (launcher.pid) registerLauncher(paths, launcher.pid)
    }
  }
}
