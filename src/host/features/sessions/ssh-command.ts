import { getErrorMessage } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { Paths } from '../../../platform/paths.ts'
import { listHosts } from '../../../session/agents/claude/ssh/host-list.ts'
import { connectHost, disconnectHost } from '../../../session/agents/claude/ssh/installation.ts'
import { printJson, printLine, printStderr } from '../../cli/output.ts'

const messages = getMessages('ssh', 'commands')

/** Needs no running pet. One that runs observes the change of the list. */
export async function setSshHostConnected(
  { home }: Paths,
  host: string,
  isConnected: boolean,
  { json }: { json?: boolean } = {},
): Promise<void> {
  await (isConnected ? connectHost : disconnectHost)(home, host)
  if (json) printJson({ connected: isConnected, host })
  else printLine((isConnected ? messages.connected : messages.disconnected)({ host }))
}

/** Prints each failure, which does not affect the other hosts. */
export async function disconnectSshHosts(paths: Paths): Promise<void> {
  const printError = (error: unknown): void => printStderr(getErrorMessage(error))
  const hosts = await Promise.try(listHosts, paths.home).catch(printError)
  await Promise.all((hosts ?? []).map((host) => setSshHostConnected(paths, host, false).catch(printError)))
}
