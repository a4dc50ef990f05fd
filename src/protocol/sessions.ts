import { z } from 'zod'
import type { RecentProject } from './projects.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import { CHANGE_GROUPS, type FileChanges, type SessionActivity } from './session-activity.ts'
import { type DeliveryResult, MAX_SESSION_MESSAGE_LENGTH } from './session-messages.ts'
import type { DisplayStatus, TerminalSession } from './session-status.ts'

export interface AgentLabel {
  id: string
  displayName: string
  mark: string
}

export interface SessionCard extends TerminalSession {
  agentLabel: AgentLabel
  /** Whether `jump`, `getResumeCommand` and `getActivity` can work for this session. */
  canJump: boolean
  canResume: boolean
  hasActivity: boolean
  /** The session finished, and the user has not viewed it since. */
  unread: boolean
  dismissed: boolean
  /** The session has a `reloadCommand`. */
  needsReload: boolean
}

export interface SshHostStatus {
  host: string
  isOnline: boolean
  /** Why the tunnel is down. Undefined during the first attempt. */
  error?: string
}

export interface SessionsState {
  sshHosts: SshHostStatus[]
  /** Whether every agent's integration is installed. */
  connected: boolean
  /** The other home that an installed integration reports to. `connect` takes it over. */
  otherHome?: string
  /** The cards displayed beside the pet. */
  cards: SessionCard[]
  /** The count of cards that did not fit in `cards`. */
  overflowCount: number
  /** Status indicators: one per entry of `cards`, then those of the first overflow cards. */
  dots: { status: DisplayStatus; unread: boolean }[]
  isCollapsed: boolean
  /** The counts of sessions that wait for the user, and of other unread ones. */
  waitingCount: number
  unreadCount: number
}

const sessionKeySchema = z.object({
  host: z.string().max(255).nullable(),
  agent: z.string().max(64),
  id: z.string().max(200),
})

const sshHostInputSchema = z.object({ host: z.string().max(255) })

const pathSchema = z.string().min(1).max(4096)

export const sessionsService = {
  name: 'sessions',
  state: declareType<SessionsState>(),
  /** The list can be long, so it is not in the state: a client that displays it calls `list`. */
  events: declareType<{
    listChanged: null
    /** The final result of a `queued` message. Only the page that sent it receives this. */
    deliverySettled: { messageId: number; result: DeliveryResult }
  }>(),
  commands: {
    /** `isWatched` is false for a temporary host, which emits no `listChanged`. */
    list: {
      input: emptyInputSchema,
      output: declareType<{ sessions: SessionCard[]; isWatched: boolean }>(),
      cli: true,
    },
    /** Returns whether the session's terminal was focused. */
    jump: { input: sessionKeySchema, output: declareType<boolean>() },
    /** Returns null if the agent cannot resume a session. */
    getResumeCommand: { input: sessionKeySchema, output: declareType<string | null>() },
    /** Displays the session's pending request or, if it has none, its detail view. */
    open: { input: sessionKeySchema, output: declareType<void>() },
    readLastReply: { input: sessionKeySchema, output: declareType<string | undefined>() },
    /** The unsent reply, which persists across restarts. An empty `text` deletes it. */
    readDraft: { input: sessionKeySchema, output: declareType<string>() },
    saveDraft: { input: sessionKeySchema.extend({ text: z.string() }), output: declareType<void>() },
    /** Speaks as the user, so it must never be exposed to the CLI or to a tool. */
    sendMessage: {
      input: sessionKeySchema.extend({
        messageId: z.int().default(0),
        text: z.string().max(MAX_SESSION_MESSAGE_LENGTH).regex(/\S/),
      }),
      output: declareType<DeliveryResult>(),
    },
    getActivity: { input: sessionKeySchema, output: declareType<SessionActivity | undefined>() },
    getFileChanges: {
      input: sessionKeySchema.extend({ group: z.enum(CHANGE_GROUPS), path: pathSchema }),
      output: declareType<FileChanges | undefined>(),
    },
    /** `agents` are those that `startSession` accepts. */
    listProjects: {
      input: emptyInputSchema,
      output: declareType<{ projects: RecentProject[]; agents: AgentLabel[] }>(),
    },
    /** Runs `agent` in `directory`, in a new window of the user's terminal. */
    startSession: {
      input: z.object({ agent: z.string().max(64), directory: pathSchema }),
      output: declareType<void>(),
    },
    markRead: { input: sessionKeySchema, output: declareType<void>() },
    dismiss: { input: sessionKeySchema, output: declareType<void>() },
    markAllRead: { input: emptyInputSchema, output: declareType<void>() },
    connect: { input: emptyInputSchema, output: declareType<void>() },
    disconnect: { input: emptyInputSchema, output: declareType<void>() },
    connectSshHost: { input: sshHostInputSchema, output: declareType<void>() },
    disconnectSshHost: { input: sshHostInputSchema, output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
