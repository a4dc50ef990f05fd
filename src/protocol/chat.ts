import { z } from 'zod'
import { type PermissionPrompt, promptResponseSchema } from './permissions.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

export const MAX_MESSAGE_LENGTH = 500_000
export const MAX_TITLE_LENGTH = 80
export const PERMISSION_MODES = ['default', 'acceptEdits', 'plan', 'auto'] as const

export interface AttachmentSummary {
  name: string
  size: number
  /** A thumbnail as a `data:` URL. */
  thumbnail?: string
  /** The path from which a retry reads the file again. */
  path?: string
}

export interface UserItem {
  kind: 'user'
  id: string
  text: string
  /** Unix time in milliseconds. */
  at: number
  state: 'queued' | 'sent' | 'unsent'
  attachments?: AttachmentSummary[]
  /** The message's uuid in Claude Code, if it differs from `id`. */
  uuid?: string
}

export interface NoticeItem {
  kind: 'notice'
  id: string
  text: string
  failure?: true
  /** The recovery action that the window shows as a button beside `text`. */
  cure?: 'install' | 'signIn' | 'settings'
  /** The id of the user item that "Try again" resends. */
  retry?: string
}

export interface ToolItem {
  kind: 'tool'
  id: string
  name: string
  summary: string
  input: string
  state: 'running' | 'done' | 'failed'
  output?: string
}

export type ChatItem =
  | UserItem
  | NoticeItem
  | ToolItem
  | { kind: 'reply'; id: string; text: string; streaming?: true; interrupted?: true }
  | { kind: 'usage'; id: string; inputTokens: number; outputTokens: number; costUsd: number; milliseconds: number }

export type ChatChange =
  { type: 'put'; item: ChatItem } | { type: 'append'; id: string; text: string } | { type: 'remove'; id: string }

/** The chat's one event stream. `turnId` is the id of the user item whose turn caused the change. */
export type ChatEvent = ChatChange & { turnId?: string }

export type ChatActivity = 'idle' | 'thinking' | 'talking' | 'working'

export interface SlashCommand {
  name: string
  description: string
  argumentHint?: string
  /** True for one of Claude Code's own commands. */
  builtin?: boolean
  /** True for an alias of another command. Completion lists it only after part of its name is typed. */
  isAlias?: boolean
}

export interface RetryStatus {
  attempt: number
  maxAttempts: number
  text: string
}

export interface BackgroundTask {
  id: string
  /** Claude Code's `task_type`, such as `local_bash` or `local_agent`. */
  type: string
  description: string
}

/** A configuration change that requires a restart, which a running reply or background task is delaying. */
export interface PendingRestartView {
  /** The requested working directory, if it differs from the current one. */
  directory?: string
  /** Whether the restart changes the directories or the MCP servers. */
  changesAccess: boolean
  delaysMessages: boolean
}

export interface ChatState {
  conversationId: string
  activity: ChatActivity
  /** `handedOff`: the conversation is open in a terminal. */
  process: 'cold' | 'starting' | 'warm' | 'handedOff'
  retry?: RetryStatus
  /** The selected alias or id; empty for Claude Code's default. */
  model: string
  /** `modelId`, `permissionMode` and `directory` are the effective values, as reported by `claude`. */
  modelId?: string
  permissionMode: string
  directory: string
  isInBrain: boolean
  /** True if a write of the conversation failed and its changes are buffered in memory. */
  hasUnsavedChanges: boolean
  backgroundTasks: BackgroundTask[]
  pendingRestart?: PendingRestartView
  /** The error message if `chat.json` could not be read. */
  storeError?: string
}

export interface ChatCatalog {
  commands: SlashCommand[]
  models: { value: string; displayName: string; resolvedModel?: string }[]
}

const messageFields = {
  text: z.string().max(MAX_MESSAGE_LENGTH),
  attachments: z.array(z.string()).max(100).default([]),
}

export const chatService = {
  name: 'chat',
  state: declareType<ChatState>(),
  events: declareType<{ changed: ChatEvent; catalog: ChatCatalog }>(),
  commands: {
    load: {
      input: emptyInputSchema,
      output: declareType<{ conversationId: string; items: ChatItem[]; draft: string; catalog: ChatCatalog }>(),
    },
    send: { input: z.object(messageFields), output: declareType<void>() },
    retry: { input: z.object({ id: z.string() }), output: declareType<void>() },
    /** Replaces user item `id` and all later items with a new message. Without `text`, regenerates the reply. */
    replace: { input: z.object({ id: z.string(), text: messageFields.text.optional() }), output: declareType<void>() },
    /** Removes the queued message `id` from the queue. Returns its text, unless it stays in the chat as unsent. */
    withdraw: { input: z.object({ id: z.string() }), output: declareType<string | undefined>() },
    suggestFiles: { input: z.object({ query: z.string().max(4096) }), output: declareType<string[]>() },
    /** Returns the directories that complete the path `query`. */
    suggestDirectories: { input: z.object({ query: z.string().max(4096) }), output: declareType<string[]>() },
    stop: { input: emptyInputSchema, output: declareType<void>() },
    stopTask: { input: z.object({ id: z.string() }), output: declareType<void>() },
    /** Changes the current conversation only. */
    configure: {
      input: z.object({
        model: z.string().trim().max(200).optional(),
        permissionMode: z.enum(PERMISSION_MODES).optional(),
      }),
      output: declareType<void>(),
    },
    /** Stops the reply and the background tasks, and applies the pending restart. */
    restart: { input: emptyInputSchema, output: declareType<void>() },
    /** Allows messages to be sent before the pending restart. */
    deferRestart: { input: emptyInputSchema, output: declareType<void>() },
    startNew: { input: emptyInputSchema, output: declareType<void>() },
    /** Moves the current conversation. With `isDefault`, new conversations also start in `directory`. */
    setDirectory: {
      input: z.object({ directory: z.string().trim().max(4096), isDefault: z.boolean().default(false) }),
      output: declareType<void>(),
    },
    saveDraft: { input: z.object({ conversationId: z.guid(), text: messageFields.text }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition

export interface ConversationSummary {
  id: string
  /** Without a message, the draft of a conversation that is not current, or else empty. */
  title: string
  updatedAtMs: number
  /** Empty for the brain directory. */
  directory: string
  /** `done` and `failed`: a turn ended while another conversation was current, and the user has not seen it. */
  status: 'idle' | 'working' | 'done' | 'failed'
  hasDraft: boolean
}

const conversationIdSchema = z.object({ id: z.guid() })

export const conversationsService = {
  name: 'conversations',
  state: declareType<{ currentId: string; conversations: ConversationSummary[] }>(),
  events: {},
  commands: {
    select: { input: conversationIdSchema, output: declareType<void>() },
    rename: { input: conversationIdSchema.extend({ title: z.string().trim().min(1) }), output: declareType<void>() },
    /** Removes a conversation from the list. It stays in the history. */
    remove: { input: conversationIdSchema, output: declareType<void>() },
  },
} as const satisfies ServiceDefinition

/** Runs one turn for the CLI. Its events are sent only to the requesting client. */
export const askService = {
  name: 'ask',
  state: undefined,
  events: declareType<{
    changed: ChatEvent
    retry: RetryStatus
    warning: string
    prompt: PermissionPrompt
    withdrawn: string
  }>(),
  commands: {
    run: {
      input: z.object({
        ...messageFields,
        startsNewConversation: z.boolean(),
      }),
      output: declareType<void>(),
      cli: true,
    },
    answer: {
      input: z.object({ id: z.string(), answer: promptResponseSchema }),
      output: declareType<void>(),
      cli: true,
    },
  },
} as const satisfies ServiceDefinition
