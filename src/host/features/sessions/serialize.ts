import type { TerminalSession } from '../../../protocol/session-status.ts'
import type { SessionCard } from '../../../protocol/sessions.ts'

/** The public format of `bori sessions --json`. The last three keys are present only if a host answered. */
export function serializeSession(session: TerminalSession & Partial<SessionCard>): object {
  return {
    id: session.id,
    agent: session.agent,
    host: session.host,
    title: session.title,
    cwd: session.cwd,
    project: session.project,
    branch: session.branch,
    status: session.status,
    unconfirmed: session.isUnconfirmed,
    since: session.since,
    activeAt: session.activeAt,
    tool: session.tool && { name: session.tool.name, detail: session.tool.detail },
    reply: session.reply,
    endsWithQuestion: session.endsWithQuestion || undefined,
    contextTokens: session.contextTokens,
    contextWindow: session.contextWindow,
    live: session.live,
    offline: session.isOffline,
    headless: session.headless,
    unread: session.unread,
    dismissed: session.dismissed,
    needsReload: session.needsReload,
  }
}
