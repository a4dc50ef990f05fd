import type { AgentContext, PermissionRequestHandler } from '../agent.ts'
import { listenForHooks } from './hooks/listener.ts'
import type { ModChannel } from './hooks/mod-channel.ts'
import { relayHookEvent } from './hooks/relay.ts'
import type { ClaudeIntegration } from './integration.ts'
import { recordQuota } from './quota.ts'
import type { ClaudeSessionTracker } from './tracker.ts'

interface ServeDependencies {
  tracker: ClaudeSessionTracker
  integration: ClaudeIntegration
  mods: ModChannel
  handler: PermissionRequestHandler
}

/** Serves the hooks and the mods of this computer's sessions, and stores what only they report, until disposed. */
export async function servePlugin(
  { paths, log, flags }: AgentContext,
  { tracker, integration, mods, handler }: ServeDependencies,
): Promise<Disposable> {
  using resources = new DisposableStack()
  resources.use(
    mods.changed.on((sessionId) => {
      const { entry } = tracker.findSession(sessionId) ?? {}
      if (mods.getMessaging(sessionId)) integration.recordPluginLoaded(sessionId, entry, entry?.pid)
      tracker.changed.emit()
    }),
  )
  resources.use(
    mods.quotaMeasured.on(({ sessionId, quota }) => {
      const profile = tracker.findSession(sessionId)?.profile
      if (profile) recordQuota(paths.home, profile, quota)
    }),
  )
  resources.use(
    tracker.turnEnded.on(({ session }) => {
      const { contextWindow } = session
      if (contextWindow && contextWindow !== flags.get(session).contextWindow) flags.update(session, { contextWindow })
    }),
  )
  resources.use(
    await listenForHooks({
      runDirectory: paths.run,
      transport: process.platform === 'win32' ? 'loopback' : 'socket',
      log,
      mods,
      handle: (event, disconnectSignal) => {
        const { session_id: sessionId, transcript_path: transcriptPath } = event.payload
        if (transcriptPath && !tracker.findSession(sessionId)?.profile) integration.discoverProfile(transcriptPath)
        integration.recordPluginLoaded(sessionId, tracker.findSession(sessionId)?.entry, event.sender.pid)
        return relayHookEvent(tracker, handler, event, disconnectSignal)
      },
    }),
  )
  integration.updateOtherProfiles()
  return resources.move()
}
