import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, sep } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { combineDisposables } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { isRunning } from '../../../platform/processes.ts'
import { isActive, type SessionSnapshot } from '../../../protocol/session-status.ts'
import { ConversationLog } from '../../chat/conversation-log.ts'
import type { Agent, AgentContext } from '../agent.ts'
import { createActivitySource } from './activity/source.ts'
import { ModChannel } from './hooks/mod-channel.ts'
import { ClaudeIntegration } from './integration.ts'
import { resolveMessaging } from './messaging.ts'
import { PROFILES_FILE_NAME } from './profiles.ts'
import { QUOTA_FILE_NAME, readQuota } from './quota.ts'
import { formatAttachCommand, formatResumeCommand } from './resume-command.ts'
import { SSH_HOSTS_FILE_NAME } from './ssh/hosts-file.ts'
import { LazyTunnels } from './ssh/lazy-tunnels.ts'
import { TRANSCRIPT_LAG_MS } from './status.ts'
import { TokenSource } from './tokens/source.ts'
import { ClaudeSessionTracker, type SessionTrackerOptions } from './tracker.ts'
import { watchSessions } from './watch.ts'

const POLL_INTERVAL_MS = 100
const MOD_CONNECT_TIMEOUT_MS = 3000

/** `ownsProcess` identifies a pre-warmed `claude`, which has no conversation yet. */
function createOwnershipCheck({ paths, ownsProcess }: AgentContext): SessionTrackerOptions['isOwn'] {
  let realHome: string | undefined
  return ({ id, cwd, headless, live }, pid) => {
    if (pid !== undefined && ownsProcess(pid, id)) return true
    // Claude Code records `cwd` with symbolic links resolved.
    realHome ??= (existsSync(paths.home) ? realpathSync(paths.home) : paths.home).normalize()
    if (headless && cwd.normalize().startsWith(realHome + sep)) return true
    // A conversation of the pet's is the user's session while they have it open in a terminal.
    return (headless || !live) && existsSync(new ConversationLog(paths.home, id).path)
  }
}

export function createAgent(context: AgentContext): Agent {
  const { paths, log, flags } = context
  const integration = new ClaudeIntegration(context)
  const isOwn = createOwnershipCheck(context)
  const tracker = new ClaudeSessionTracker({ getProfiles: () => integration.profiles, isOwn, isRunning, now: Date.now })
  const mods = new ModChannel()
  const tunnels = new LazyTunnels(context, tracker)
  const tokenSource = new TokenSource()
  const usageChanged = new Emitter()
  integration.changed.on(() => tracker.changed.emit())
  integration.profilesChanged.on(() => {
    tracker.scan().catch((error) => log('failed to scan sessions', { error }))
    usageChanged.emit()
  })

  function getMessaging(id: string): ReturnType<typeof resolveMessaging> {
    const { snapshot, entry, entrypoint, profile } = tracker.findSession(id) ?? {}
    if (!snapshot?.live) return 'notRunning'
    return resolveMessaging({
      modState: mods.getMessaging(id),
      entrypoint,
      version: entry?.version,
      isPluginInstalled: integration.getStatus(profile).isInstalled,
      needsReload: integration.needsReload(snapshot, entry),
    })
  }

  function completeSnapshot(session: SessionSnapshot): SessionSnapshot {
    const needsReload = integration.needsReload(session, tracker.findSession(session.id)?.entry)
    return {
      ...session,
      contextWindow: session.contextWindow ?? flags.get(session).contextWindow,
      messaging: getMessaging(session.id),
      ...(needsReload && { reloadCommand: integration.reloadCommand }),
    }
  }

  function handleHomeFileChange(name: string): void {
    if (name === PROFILES_FILE_NAME) integration.reloadProfiles()
    if (name === SSH_HOSTS_FILE_NAME) void tunnels.reconcile()
    if (name === QUOTA_FILE_NAME) usageChanged.emit()
  }

  return {
    changed: tracker.changed,
    turnEnded: tracker.turnEnded,
    integration,

    listSessions: () => [...tracker.listSessions().map(completeSnapshot), ...(tunnels.current?.listSessions() ?? [])],

    async refresh() {
      integration.reloadProfiles()
      await tracker.scan()
      // Wait for the transcript to record the outcome of a turn that has just ended.
      for (const deadline = Date.now() + TRANSCRIPT_LAG_MS; tracker.isSettling && Date.now() < deadline;) {
        await sleep(POLL_INTERVAL_MS)
        tracker.recheck()
      }
    },

    watch: () => watchSessions(tracker, { home: paths.home, onHomeFileChange: handleHomeFileChange, integration, log }),

    async serveRequests(handler) {
      const plugin = await (await import('./serve.ts')).servePlugin(context, { tracker, integration, mods, handler })
      // Disposal need not wait: a guard ends each `ssh` when this process exits.
      return combineDisposables(plugin, tunnels.serve(handler))
    },

    sshHosts: {
      list: () => tunnels.current?.listStatuses() ?? [],
      async setConnected(host, isConnected) {
        const { connectHost, disconnectHost } = await import('./ssh/installation.ts')
        await (isConnected ? connectHost : disconnectHost)(paths.home, host).finally(() => tunnels.reconcile())
      },
    },

    async sendMessage({ host, id }, text, onLateResult) {
      if (host !== null)
        return tunnels.current?.sendMessage({ host, id }, text, onLateResult) ?? { status: 'failed', reason: 'offline' }
      // A mod connects within seconds of the start of its session or of the host.
      const deadline = Date.now() + MOD_CONNECT_TIMEOUT_MS
      while (getMessaging(id) === 'unreachable' && Date.now() < deadline) await sleep(POLL_INTERVAL_MS)
      // The exit of an idle session's process emits no event.
      tracker.recheckSession(id)
      const messaging = getMessaging(id)
      // The mod's answer is authoritative, since not every input that ends an interruption is observable.
      if (messaging !== 'ready' && messaging !== 'interrupted') return { status: 'failed', reason: messaging }
      const isBusy = isActive(tracker.findSession(id)?.snapshot?.status ?? 'done')
      return mods.sendMessage(id, text, { isBusy, onLateResult })
    },

    readLastReply: async (key) =>
      (key.host === null ? tracker.findSession(key.id) : tunnels.current?.findSession(key))?.readLastReply(),

    usageChanged,
    readUsage: async () => readQuota(paths.home, integration.profiles),
    readTokenUsage: (activeSince) => tokenSource.countTokens(integration.profiles, activeSince),

    getResumeCommand({ host, id }) {
      if (host !== null) return tunnels.current?.getResumeCommand({ host, id }) ?? ''
      const { snapshot, entry, profile } = tracker.findSession(id) ?? {}
      // With CLAUDE_CONFIG_DIR set to its default, Claude Code would look for `.claude.json` in another directory.
      const isExplicit = integration.profiles.length > 1 && profile !== join(homedir(), '.claude')
      const explicitProfile = isExplicit ? profile : undefined
      if (snapshot?.live && entry?.jobId) return formatAttachCommand(entry.jobId, process.platform, explicitProfile)
      return formatResumeCommand(id, snapshot?.cwd ?? '', process.platform, explicitProfile)
    },

    findTerminalProcess({ id }) {
      const { pid, sender } = tracker.findSession(id) ?? {}
      if (!pid) return undefined
      return sender?.pid === pid ? { pid, tmux: sender.tmux, windowId: sender.windowId } : { pid }
    },

    findProgram: async () => (await import('../../chat/find-claude.ts')).findClaude(),
    activity: createActivitySource((id) => tracker.findSession(id)),

    runChecks: async () => (await import('./checks.ts')).checkProfiles(integration, paths.home),
  }
}
