import { disposeAsync } from '../../common/disposable.ts'
import { getMessages } from '../../common/localization.ts'
import type { Paths } from '../../platform/paths.ts'
import { printLine, printStderr } from '../cli/output.ts'
import { readAddress } from '../core/server/address.ts'
import { runShell } from './run-shell.ts'
import { fetchRuntime, findRuntime, getDisplayError } from './runtime.ts'
import { raiseOrOpenHost, raiseRunningHost } from './second-start.ts'
import { installCrashHandlers, installSignalHandlers } from './signals.ts'

const messages = getMessages('host', 'start')

async function serveToBrowser(paths: Paths, cause?: string): Promise<void> {
  const { openHost } = await import('../host.ts')
  const openBrowserHost = (): ReturnType<typeof openHost> => openHost({ paths, onAddressIssued: printLine })
  const host = (await openBrowserHost()) ?? (await raiseOrOpenHost(paths, openBrowserHost))
  if (!host) return printStderr(messages.raised())
  installCrashHandlers(host.core.log)
  installSignalHandlers(() => disposeAsync(host))
  await host.start()
  if (cause) printStderr(messages.browser({ cause }))
  printLine(host.issueUrl())
  await host.closed
}

/** Runs the pet in the foreground until it quits. */
export async function startBori(paths: Paths, options: { window: boolean; fetchRuntime?: boolean }): Promise<void> {
  const raiseOutcome = await raiseRunningHost(paths)
  if (raiseOutcome === 'raised') return printStderr(messages.raised())
  if (raiseOutcome === 'busy' && readAddress(paths)?.isTemporary) printStderr(messages.waiting())
  if (options.fetchRuntime) {
    printStderr(messages.fetching())
    await fetchRuntime(paths.cache)
  }
  if (!options.window) return serveToBrowser(paths)
  const runtime = findRuntime(paths.cache)
  if ('errorMessage' in runtime) return serveToBrowser(paths, runtime.errorMessage)
  const cause = getDisplayError()
  return cause ? serveToBrowser(paths, cause) : runShell(runtime.program, paths)
}
