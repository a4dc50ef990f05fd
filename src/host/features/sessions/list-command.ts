import type { HostClient } from '../../../common/client.ts'
import { getErrorMessage } from '../../../common/errors.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { TerminalSession } from '../../../protocol/session-status.ts'
import type { sessionsService } from '../../../protocol/sessions.ts'
import { connectToRunningHost } from '../../cli/connect-host.ts'
import { printJson, printLine, printStderr } from '../../cli/output.ts'
import { listVisibleSessions } from './cards.ts'
import { createCommandMonitor } from './create-monitor.ts'
import { serializeSession } from './serialize.ts'

interface ListOptions {
  json?: boolean
  watch?: boolean
}

type SessionPrinter = (sessions: TerminalSession[]) => void

const HOST_TIMEOUT_MS = 5000
const CLEAR_SCREEN = '\x1b[H\x1b[J'

/** With `watch`, the returned function prints only if the output differs from the previous one. */
async function createPrinter({ json, watch }: ListOptions): Promise<SessionPrinter> {
  if (json && !watch) return (sessions) => printJson(sessions.map(serializeSession))
  const formatTable = json ? undefined : (await import('./table.ts')).formatSessionTable
  const { stdout } = process
  let latestSessions: TerminalSession[] = []
  let previousOutput: string | undefined
  const printSessions: SessionPrinter = (sessions) => {
    latestSessions = sessions
    const isRedrawn = watch && formatTable && stdout.isTTY
    const lines = formatTable?.(sessions, Date.now(), stdout.columns || undefined) ?? [
      JSON.stringify(sessions.map(serializeSession)),
    ]
    const output = (isRedrawn && stdout.rows > 1 ? lines.slice(0, stdout.rows - 1) : lines).join('\n')
    if (output === previousOutput) return
    if (isRedrawn) stdout.write(CLEAR_SCREEN)
    else if (formatTable && previousOutput !== undefined) printLine('')
    previousOutput = output
    printLine(output)
  }
  if (watch && stdout.isTTY) {
    stdout.on('resize', () => printSessions(latestSessions))
    setInterval(() => printSessions(latestSessions), 30_000).unref()
  }
  return printSessions
}

/** Preferred, since only a host receives hook events. Resolves to false if the caller must read the sessions itself. */
async function listFromHost(host: HostClient, printSessions: SessionPrinter, watch: boolean): Promise<boolean> {
  const service = host.getService<typeof sessionsService>('sessions')
  const closed = new Promise((resolve) => host.closed.on(resolve))
  const fetchSessions = async (): Promise<boolean> => {
    const response = await service.call('list').catch(() => undefined)
    if (response) printSessions(response.sessions)
    return response !== undefined && (response.isWatched || !watch)
  }
  if (watch) service.on('listChanged', fetchSessions)
  const isServed = await fetchSessions()
  if (isServed && watch) await closed
  host.close()
  return isServed && !watch
}

/** The list needs no host, so an unresponsive one is reported and skipped. */
function joinResponsiveHost(paths: Paths): Promise<HostClient | undefined> {
  return connectToRunningHost(paths, HOST_TIMEOUT_MS).catch((error) => void printStderr(getErrorMessage(error)))
}

export async function listSessions(paths: Paths, options: ListOptions): Promise<void> {
  const [printSessions, host] = await Promise.all([createPrinter(options), joinResponsiveHost(paths)])
  if (host && (await listFromHost(host, printSessions, options.watch ?? false))) return
  await using monitor = createCommandMonitor(paths)
  if (!options.watch) {
    await monitor.refresh()
    return printSessions(listVisibleSessions(monitor))
  }
  await monitor.watch()
  monitor.changed.on(() => printSessions(listVisibleSessions(monitor)))
  printSessions(listVisibleSessions(monitor))
  await new Promise(() => {})
}
