import { z } from 'zod'
import type { RecentProject } from './projects.ts'
import { MAX_QUERY_LENGTH } from './search-limits.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

/** The index entry for one calendar day of one conversation. */
export interface HistoryEntry {
  id: string
  /** YYYY-MM-DD, in the time zone that was current at indexing. */
  date: string
  branch: string | null
  title: string
  /** Epoch milliseconds. */
  lastMessageAt: number
  cwd: string | null
  /** The agent's id and display name. Null for Claude Code, whose conversations the pet can continue. */
  agent: string | null
  agentName: string | null
  /** The shell command that continues another agent's conversation, while that agent still has it. */
  resumeCommand?: string
  /** True for a conversation with the pet, false for a terminal session. */
  isPet: boolean
  summary: string | null
  topics: string[]
  /** True if the day has no summary, or has messages newer than its summary. */
  needsSummary: boolean
  /** The most complete record that exists. Only `transcript` can be resumed. */
  source: 'transcript' | 'archive' | 'chat' | 'summary'
}

export interface HistoryHit extends HistoryEntry {
  /** The text around the first match in the day's messages. */
  snippet?: string
}

export interface HistoryQuery {
  query?: string
  from?: string
  to?: string
  /** A project's directory, or its name. */
  project?: string
  limit?: number
  snippets?: boolean
}

export interface HistoryResults {
  hits: HistoryHit[]
  total: number
}

export interface HistoryMessage {
  role: 'user' | 'command' | 'assistant'
  text: string
  at: number
}

export interface IndexProgress {
  done: number
  total: number
}

export interface IndexStatus {
  /** Incremented whenever search results may have changed. */
  revision: number
  progress: IndexProgress | null
  error: string | null
}

/** The note from conversation `conversationId` that is offered to a new conversation. */
export interface HandoffNote {
  conversationId: string
  title: string
  note: string
}

/** A contiguous range of one day's messages. */
export interface HistoryExcerpt {
  days: HistoryEntry[]
  day: HistoryEntry
  messages: HistoryMessage[]
  /** The index of `messages[0]` among the day's `total` messages. */
  start: number
  total: number
  /** True if another `claude` process has the session open, so `continue` forks it. */
  isLive: boolean
}

const idSchema = z.string().min(1).max(200)
const querySchema = z.string().max(MAX_QUERY_LENGTH).default('')

export const historyService = {
  name: 'history',
  state: declareType<IndexStatus>(),
  events: {},
  commands: {
    /** Resolves once the index is up to date. */
    refresh: { input: z.object({ rebuild: z.boolean() }), output: declareType<IndexStatus>(), cli: true },
    /** Queries the index without refreshing it. */
    search: {
      input: z.object({
        query: querySchema,
        from: z.iso.date().optional(),
        to: z.iso.date().optional(),
        project: z.string().max(4096).optional(),
        limit: z.int().positive().optional(),
        snippets: z.boolean().default(false),
      }),
      output: declareType<HistoryResults>(),
      cli: true,
    },
    /** Newest first. A directory may no longer exist. */
    listProjects: { input: emptyInputSchema, output: declareType<RecentProject[]>() },
    /** If `start` is omitted, the excerpt starts just before the first match of `query`. */
    read: {
      input: z.object({
        id: idSchema,
        date: z.iso.date(),
        query: querySchema,
        start: z.int().nonnegative().optional(),
      }),
      output: declareType<HistoryExcerpt>(),
    },
    getText: { input: z.object({ id: idSchema }), output: declareType<string>(), cli: true },
    continue: { input: z.object({ id: idSchema }), output: declareType<void>() },
    /** The number of conversations that the setting `history.retentionDays` would delete at this value. */
    countExpired: { input: z.object({ retentionDays: z.int().nonnegative() }), output: declareType<number>() },
    delete: { input: z.object({ id: idSchema }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition

export const handoffService = {
  name: 'handoff',
  state: declareType<{ offer: HandoffNote | null }>(),
  events: {},
  commands: { accept: { input: emptyInputSchema, output: declareType<void>() } },
} as const satisfies ServiceDefinition
