import { dirname, join } from 'node:path'
import { getErrorMessage } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { readTextIfPresent } from '../../../platform/files.ts'
import { isActive, type SessionSnapshot } from '../../../protocol/session-status.ts'
import type { QuotaUsage } from '../../../protocol/usage.ts'
import type { Agent, AgentContext } from '../agent.ts'
import type { Diagnosis } from '../shared/checks.ts'
import type { HookDefinition } from '../shared/hook-installation.ts'
import { createHookIntegration } from '../shared/hook-integration.ts'
import { getAgentDataDirectory } from '../shared/integration.ts'
import { StateFiles } from '../shared/state-files.ts'
import type { ConversationStore } from '../shared/store.ts'
import { createTrackedAgent } from '../shared/tracked-agent.ts'
import { CodexDaemon } from './daemon.ts'
import { codexDescriptor as descriptor } from './descriptor.ts'
import { TerminalFinder, WriterLocks } from './processes.ts'
import { createStore, getThreadId, getTitleIndexPath, listLatestDirectories } from './store.ts'

const messages = getMessages('agents', 'codex')

const LONGEST_QUOTA_WINDOW_MS = 7 * 24 * 60 * 60 * 1000
const QUOTA_SAMPLE_COUNT = 10

/** For sessions outside the daemon. An `async` hook neither delays the dialog nor decides. */
const HOOKS: HookDefinition = {
  // `SessionStart` fires at the first prompt.
  states: { SessionStart: 'working', PermissionRequest: 'waiting' },
  getOptions: (timeoutSeconds) => ({ async: true, timeout: timeoutSeconds + 3 }),
}

/** Returns the latest quota that a recent conversation recorded. */
function readQuota(store: ConversationStore): QuotaUsage[] {
  const conversations = store.listConversations({ since: Date.now() - LONGEST_QUOTA_WINDOW_MS })
  let latest: QuotaUsage[] = []
  const getLatestTime = (quota = latest): number => quota[0]?.measuredAt ?? 0
  for (const { id, modifiedAt } of conversations
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .slice(0, QUOTA_SAMPLE_COUNT)) {
    if (modifiedAt < getLatestTime()) break
    const { quota } = store.readSummary(id)
    if (getLatestTime(quota) > getLatestTime()) latest = quota
  }
  return latest
}

export function createAgent(context: AgentContext): Agent {
  const { paths, log } = context
  const directory = descriptor.getDirectory(paths)
  const dataDirectory = getAgentDataDirectory(paths.home, descriptor.id)
  const hooksPath = join(directory, 'hooks.json')
  const integration = createHookIntegration(hooksPath, dataDirectory, HOOKS)
  const store = createStore(paths)
  const stateFiles = new StateFiles(dataDirectory, descriptor.id)
  const locks = new WriterLocks(directory)
  const terminals = new TerminalFinder()
  const daemon = new CodexDaemon(directory)

  function getMessaging({ id, live, headless }: SessionSnapshot): NonNullable<SessionSnapshot['messaging']> {
    if (!live) return 'notRunning'
    if (headless) return 'unsupported'
    if (!integration.getStatus().isInstalled) return 'notConnected'
    // An interruption pauses the queue, which is the only way to a thread outside the daemon.
    const isPaused = !daemon.threads.has(id) && tracker.sessions.get(id)?.summary.turn?.state === 'interrupted'
    return isPaused ? 'interrupted' : 'ready'
  }

  async function getDiagnosis(): Promise<Diagnosis | undefined> {
    using _ = daemon.acquire()
    await daemon.connect()
    if (daemon.error)
      return { detail: messages.daemonFailed({ cause: getErrorMessage(daemon.error) }), fix: messages.restartDaemon() }
    const isTrusted = readTextIfPresent(join(directory, 'config.toml'))?.includes('hooks.json:permission_request:')
    return isTrusted ? undefined : { detail: messages.untrusted(), fix: messages.trust() }
  }

  const { agent, tracker } = createTrackedAgent(context, {
    descriptor,
    store,
    integration,
    stateFiles,
    observableTools: ['exec_command', 'shell', 'shell_command', 'apply_patch'],
    getMessaging,
    diagnose: getDiagnosis,
    listOpenIds: () => [...daemon.threads.keys(), ...locks.listThreadIds()],
    getReport: (id) => daemon.getReport(id) ?? locks.getReport(id, stateFiles.getReport(id)),
    listPaths: (ids) => [
      ...[locks.directory, getTitleIndexPath(directory), ...listLatestDirectories(directory)],
      ...ids.flatMap((id) => store.getPath(id) ?? []).map((path) => dirname(path)),
    ],
    getSessionId: getThreadId,
    // The socket is not watched, because the daemon adopts the name of its first client.
    handleFileChange: () => void daemon.connect(),
  })
  daemon.changed.on((id) => daemon.threads.get(id)?.info?.ephemeral || tracker.recheck([daemon.getRootId(id)]))

  return {
    ...agent,
    async refresh() {
      using _ = daemon.acquire()
      await agent.refresh()
      await daemon.connect()
    },
    async watch() {
      await using resources = new AsyncDisposableStack()
      resources.use(daemon.acquire())
      resources.use(await agent.watch())
      return resources.move()
    },
    serveRequests: async (handler) =>
      (await import('./relay.ts')).relayRequests({ daemon, tracker, integration, log }, handler),
    async sendMessage({ id }, text) {
      const { sendThroughDaemon, sendThroughQueue } = await import('./messages.ts')
      tracker.update([id])
      const session = tracker.sessions.get(id)?.snapshot
      const messaging = session ? getMessaging(session) : 'notRunning'
      if (messaging !== 'ready') return { status: 'failed', reason: messaging }
      if (!daemon.connection || !daemon.threads.has(id)) return sendThroughQueue(id, text)
      const isBusy = session !== undefined && isActive(session.status)
      return sendThroughDaemon(daemon.connection, { threadId: id, text, isBusy })
    },
    findTerminalProcess({ id }) {
      const { report, snapshot } = tracker.sessions.get(id) ?? {}
      const busyPids = [...tracker.sessions.values()].map((session) => session.report?.terminal?.pid)
      return terminals.find(report?.terminal, snapshot?.cwd ?? '', busyPids)
    },
    readUsage: async () => readQuota(store),
  }
}
