import { getMessages } from '../../../common/localization.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { sessionsService } from '../../../protocol/sessions.ts'
import { type IntegrationChange, setIntegrationsInstalled } from '../../../session/monitor/integrations.ts'
import { printJson, printLine, printStderr } from '../../cli/output.ts'
import { checkSessions } from './checks.ts'
import { createCommandMonitor } from './create-monitor.ts'

const messages = getMessages('sessions', 'connectCommand')

const HOST_TIMEOUT_MS = 2_000

function describeChange({ integration, isChanged, otherHome }: IntegrationChange, isConnected: boolean): string {
  if (isConnected)
    return (isChanged ? messages.installed : messages.alreadyInstalled)({ directory: integration.directory })
  return otherHome ? '' : isChanged ? messages.removed() : messages.notInstalled()
}

function listNotes(change: IntegrationChange, isConnected: boolean, json?: boolean): string[] {
  const { integration, isChanged, otherHome, nextStep } = change
  return [
    otherHome && (isConnected ? messages.takenFromOtherHome : messages.ownedByOtherHome)({ home: otherHome }),
    isChanged && !json && integration.reloadCommand && messages.reload({ command: integration.reloadCommand }),
    nextStep,
  ].flatMap((note) => note || [])
}

/** A host that started before an agent was installed loads it at its next refresh. */
async function refreshRunningHost(paths: Paths): Promise<void> {
  const { connectToRunningHost } = await import('../../cli/connect-host.ts')
  const host = await connectToRunningHost(paths, HOST_TIMEOUT_MS).catch(() => undefined)
  await host
    ?.getService<typeof sessionsService>('sessions')
    .call('list')
    .catch(() => {})
  host?.close()
}

/** Integrations live in the agents' own directories, so this needs no host. A running host observes the change. */
export async function setConnected(
  paths: Paths,
  isConnected: boolean,
  { json, isEveryProfile }: { json?: boolean; isEveryProfile?: boolean },
): Promise<void> {
  const monitor = createCommandMonitor(paths)
  const { changes, error } = await setIntegrationsInstalled(monitor, isConnected, { isEveryProfile })
  if (json && !error) {
    const changed = changes.some(({ isChanged }) => isChanged)
    printJson({ connected: isConnected, changed, folder: changes[0]?.integration.directory })
  }
  for (const change of changes) {
    const prefix = monitor.agents.size > 1 ? `${change.agentName}: ` : ''
    const description = describeChange(change, isConnected)
    if (description && !json) printLine(prefix + description)
    for (const note of listNotes(change, isConnected, json)) printStderr(`${prefix && '  '}${note}`)
  }
  const explainedIds = changes.flatMap(({ agentId, nextStep }) => (nextStep ? agentId : []))
  if (explainedIds.length > 0) await refreshRunningHost(paths)
  if (error) throw error
  for (const { name, ok, detail, fix } of isConnected ? await checkSessions(paths) : [])
    if (!ok && !explainedIds.includes(name)) printStderr(`${detail} ${fix}`)
}
