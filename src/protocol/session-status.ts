import type { MessageBlocker } from './session-messages.ts'

/** In descending order of urgency. */
export const SESSION_STATUSES = ['waiting_permission', 'working', 'done', 'aborted'] as const
export type SessionStatus = (typeof SESSION_STATUSES)[number]

export function isActive(status: SessionStatus): boolean {
  return status === 'waiting_permission' || status === 'working'
}

export interface ToolLabel {
  name: string
  /** The command, path or pattern, truncated to one line. */
  detail: string
}

/** Identifies a session among those of one agent. */
export interface SessionRef {
  /** Null on this computer. */
  host: string | null
  /** The agent's own id for the session. */
  id: string
}

export interface SessionKey extends SessionRef {
  /** A key of the agent registry. */
  agent: string
}

/** Returns a string that is unique to the key. Only `id` may contain a slash. */
export function formatSessionKey({ host, agent, id }: SessionKey): string {
  return `${agent}/${host ?? ''}/${id}`
}

/** Copies only the key fields of `session`. */
export function getSessionKey({ host, agent, id }: SessionKey): SessionKey {
  return { host, agent, id }
}

/** What an agent reports about one session. */
export interface SessionSnapshot extends SessionRef {
  /** Falls back to the first prompt, and then to `project`. */
  title: string
  cwd: string
  project: string
  branch?: string
  status: SessionStatus
  /** `status` is active, but the agent would give no signal if it had changed. */
  isUnconfirmed?: boolean
  /** A request that Bori has released to the terminal, and cannot answer, still waits there. */
  hasTerminalOnlyRequest?: boolean
  /** The timestamp of the last change of `status`. */
  since: number
  activeAt: number
  tool?: ToolLabel
  /** The start of the last reply, on one line. `Agent.readLastReply` returns all of it. */
  reply?: string
  /** The session is `done`, and its last reply asks the user something. */
  endsWithQuestion?: boolean
  /** Whether `Agent.sendMessage` can deliver a message now. Undefined is equivalent to `unsupported`. */
  messaging?: 'ready' | MessageBlocker
  contextTokens?: number
  contextWindow?: number
  /** The session's process is known to be running. */
  live: boolean
  /** The tunnel to `host` is down. `live` is the last known value, and an active status is reported as `aborted`. */
  isOffline?: boolean
  /** A non-interactive run, which has no terminal. */
  headless: boolean
  /** Set while the session has not loaded Bori's integration: the command that loads it. */
  reloadCommand?: string
}

/** One of the user's sessions, of any agent. */
export interface TerminalSession extends SessionSnapshot, SessionKey {}

/** Distinguishes a turn that ended with a question, which awaits an answer for as long as the session is live. */
export type DisplayStatus = SessionStatus | 'question' | 'offline'

export function getDisplayStatus({ status, endsWithQuestion, live, isOffline }: SessionSnapshot): DisplayStatus {
  if (isOffline) return 'offline'
  return status === 'done' && endsWithQuestion && live ? 'question' : status
}

export function isWaitingForUser(session: SessionSnapshot): boolean {
  return session.status === 'waiting_permission' || getDisplayStatus(session) === 'question'
}

/** Orders by urgency, and then by the most recent activity. */
export function compareSessions(a: SessionSnapshot, b: SessionSnapshot): number {
  return SESSION_STATUSES.indexOf(a.status) - SESSION_STATUSES.indexOf(b.status) || b.activeAt - a.activeAt
}
