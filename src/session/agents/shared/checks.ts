import { getErrorMessage } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { AgentDescriptor } from '../descriptor.ts'
import type { FileIntegration } from './integration.ts'
import type { ConversationStore } from './store.ts'

const messages = getMessages('agents', 'checks')

const SAMPLE_COUNT = 3

export type Diagnosis = Pick<CheckResult, 'detail' | 'fix'>

function diagnoseIntegration(integration: FileIntegration): Diagnosis | undefined {
  const { installation } = integration
  const { isInstalled, otherHome } = integration.getStatus()
  try {
    if (installation.isCurrent()) return undefined
  } catch (error) {
    return { detail: getErrorMessage(error), fix: messages.connectAfterward() }
  }
  if (otherHome) return { detail: messages.otherHome({ home: otherHome }), fix: messages.connect() }
  const detail = isInstalled ? messages.outdated({ path: installation.path }) : messages.notConnected()
  return { detail, fix: messages.connect() }
}

/** Judges the format by the latest conversation that has content. */
function inspectConversations(store: ConversationStore): { version?: string; diagnosis?: Diagnosis } {
  try {
    const latest = store.listConversations().toSorted((a, b) => b.modifiedAt - a.modifiedAt)
    const summaries = latest.slice(0, SAMPLE_COUNT).map(({ id }) => store.readSummary(id))
    const isUnknown = summaries.find(({ turn, hasUnknownRecords }) => turn || hasUnknownRecords)?.hasUnknownRecords
    const diagnosis = isUnknown ? { detail: messages.unknownFormat(), fix: messages.updateBori() } : undefined
    return { version: summaries[0]?.details.version, diagnosis }
  } catch (error) {
    return { diagnosis: { detail: messages.unreadable({ cause: getErrorMessage(error) }), fix: messages.updateBori() } }
  }
}

/** Returns the agent's row of `bori doctor`. `diagnose` finds faults that are particular to the agent. */
export async function checkAgent(
  { id, displayName: name, testedVersion }: AgentDescriptor,
  store: ConversationStore,
  integration: FileIntegration | undefined,
  diagnose?: () => Promise<Diagnosis | undefined>,
): Promise<CheckResult> {
  const { version, diagnosis: formatDiagnosis } = inspectConversations(store)
  const diagnosis = formatDiagnosis ?? (integration && diagnoseIntegration(integration)) ?? (await diagnose?.())
  const heading = version
    ? messages.version({ name, version, testedVersion })
    : messages.noVersion({ name, testedVersion })
  const detail = diagnosis?.detail ?? integration?.installation.path ?? messages.noIntegration()
  return { name: id, ok: !diagnosis, detail: `${heading}: ${detail}`, fix: diagnosis?.fix ?? '' }
}
