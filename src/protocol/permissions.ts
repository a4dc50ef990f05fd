import { z } from 'zod'
import type { ChangeTotals, FileDiff } from './diff.ts'
import { type FormBody, formValueSchema, MAX_ANSWER_LENGTH } from './elicitation.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import type { SessionKey } from './session-status.ts'

export type { FormRequest, FormResult } from './elicitation.ts'

export interface TextReplacement {
  /** Must occur exactly once, unless `replacesAll`. Empty to fill an empty or missing file. */
  search: string
  replacement: string
  replacesAll?: boolean
}

/** A relative `path` is resolved against the request's `cwd`. */
export type FileChange = { path: string } & (
  | { kind: 'write'; content: string }
  | { kind: 'edit'; replacements: TextReplacement[] }
  /** `diff` is a unified diff of this one file. Its hunk headers may lack line numbers. */
  | { kind: 'patch'; diff: string; operation?: FileDiff['operation']; movePath?: string }
  | { kind: 'delete' }
  /** `cellIndex` selects the cell if none has `cellId`. */
  | { kind: 'notebookCell'; mode: 'replace' | 'insert' | 'delete'; cellId: string; cellIndex?: number; source: string }
)

export type RequestedAction =
  | { kind: 'command'; command: string; shell: 'bash' | 'powershell' }
  | { kind: 'fileChanges'; changes: FileChange[] }
  | { kind: 'mcp'; server: string; tool: string }
  | { kind: 'questions'; questions: AgentQuestion[] }
  | { kind: 'plan'; plan: string }
  | { kind: 'other' }

/** Where a grant applies. `label` is the agent's own name for a scope that Bori does not know. */
export type GrantScope = 'session' | 'project' | 'sharedProject' | 'user' | { label: string }

/** `manual` asks before each change, `acceptEdits` only for commands, and in `auto` the agent judges each request. */
export const PERMISSION_MODES = ['manual', 'acceptEdits', 'auto'] as const
export type PermissionMode = (typeof PERMISSION_MODES)[number]

/** The answers that a request accepts besides Allow and Deny. */
export interface ResponseOptions {
  /** Exactly what "Always allow" grants. */
  always?: { rules: string[]; scope: GrantScope }
  /** A denial can carry a reason to the agent. */
  acceptsDenyReason?: boolean
  /** A denial can also end the agent's turn. */
  canStop?: boolean
  /** The modes that an approval can switch the session to. With `manual` among them, a plain Allow selects it. */
  modes?: PermissionMode[]
  /** The agent's own dialog opens only after Bori releases the request, so Bori holds it for a limited time. */
  canDeferToTerminal?: boolean
  /** The agent takes no answer from Bori, not even Allow or Deny. The request links to its terminal. */
  isReadOnly?: boolean
}

/** Any agent's request for permission. All of it is untrusted. */
export interface PermissionRequest {
  /** The agent's name for the tool. The broker and the UI only display it. */
  toolName: string
  action: RequestedAction
  /** Every argument that `action` does not represent. */
  parameters: Record<string, unknown>
  /** Also displayed if a diff cannot show each replacement in its context. */
  fallbackParameters?: Record<string, unknown>
  offeredAnswers: ResponseOptions
  /** The directory in which the tool runs, if it may differ from the session's. */
  cwd?: string
  /** The user's message that started the turn. */
  userPrompt?: string
  reason?: string
  fromSubagent?: boolean
  /** The path that triggered the request. */
  blockedPath?: string
  /** No single keystroke may allow the request. */
  defaultToNo?: boolean
}

/** `answers` maps each question of a `questions` action to its answer. `always`, `mode` and `stopsTurn` occur only if offered. */
export type PermissionAnswer =
  | { choice: 'allow'; answers?: Record<string, string>; mode?: PermissionMode }
  | { choice: 'always' }
  | { choice: 'deny'; reason?: string; stopsTurn?: boolean }

export interface RepositoryInfo {
  repository?: string
  /** The name of a linked worktree. Undefined in the main one. */
  worktree?: string
  /** The abbreviated commit hash if HEAD is detached. */
  branch?: string
}

export interface RequestOrigin extends RepositoryInfo {
  /** Only a `terminal` request can also be answered outside Bori. */
  kind: 'pet' | 'terminal' | 'job'
  /** The project's or the job's name. */
  label?: string
  cwd?: string
  /** The session of a `terminal` request. If its `host` is set, no path of the request is on this computer. */
  session?: SessionKey
  /** The session's title. */
  title?: string
  /** The display name of the session's agent. */
  agentName?: string
}

export interface AgentQuestion {
  question: string
  header?: string
  multiSelect?: boolean
  /** `preview` is a mockup or a code sample, displayed in a monospace font. */
  options: { label: string; description?: string; preview?: string }[]
}

/** A `RequestedAction` as displayed, with file changes resolved to diffs. */
export type RequestPreview = Exclude<RequestedAction, { kind: 'fileChanges' }> | { kind: 'diff'; files: FileDiff[] }

/** A destructive effect of a request, or content that its preview cannot show. */
export interface RequestWarning {
  message: string
  /** The untrusted command or path that `message` refers to. */
  excerpt?: string
}

export interface ToolPrompt extends ResponseOptions {
  kind: 'tool'
  toolName: string
  origin: RequestOrigin
  preview: RequestPreview
  /** The request's parameters, formatted for display. */
  fields: { name: string; value: string }[]
  warnings: RequestWarning[]
  userPrompt?: string
  reason?: string
  fromSubagent?: boolean
  blockedPath?: string
  defaultToNo?: boolean
}

/** A confirmation that Bori itself requires, in every permission mode. */
export interface ConsentRequest {
  title: string
  /** Paragraphs, shown as plain text. */
  body: string[]
  rows?: { id: string; title: string; detail?: string; selected: boolean }[]
  confirmLabel: string
  cancelLabel: string
}

/** An MCP server's request for input. */
export interface FormPrompt {
  kind: 'form'
  origin: RequestOrigin
  serverName: string
  message: string
  body: FormBody
}

export type PermissionPrompt = { id: string } & (ToolPrompt | FormPrompt | ({ kind: 'consent' } & ConsentRequest))

/** One row of the inbox. */
export interface InboxItem {
  id: string
  kind: RequestPreview['kind'] | 'form' | 'consent'
  /** As in `RequestOrigin`. */
  label?: string
  title?: string
  toolName?: string
  /** The start of the command, question or plan, or the names of the files. */
  detail: string
  totals?: ChangeTotals
  hasWarnings?: boolean
  /** The result of `isOwnPrompt`. */
  isOwn: boolean
  isPostponed: boolean
  /** The user is looking at the terminal, which asks too. */
  isTerminalFocused: boolean
  /** The timestamp at which the request moves to its terminal. Undefined if it waits indefinitely. */
  expiresAt?: number
}

export interface PermissionsState {
  /** The prompt that the bubble displays. */
  head?: PermissionPrompt
  /** The prompt that the chat displays: the oldest of Bori's own. */
  chatHead?: PermissionPrompt
  items: InboxItem[]
  pendingCount: number
  /** The Allow hotkey was ignored for `head` because its bubble was not visible. */
  wasObscured: boolean
}

export const promptResponseSchema = z.discriminatedUnion('choice', [
  z.object({
    choice: z.literal('allow'),
    answers: z.record(z.string(), z.string().max(MAX_ANSWER_LENGTH)).optional(),
    content: z.record(z.string(), formValueSchema).optional(),
    rows: z.array(z.string()).optional(),
    mode: z.enum(PERMISSION_MODES).optional(),
  }),
  z.object({ choice: z.literal('always') }),
  z.object({
    choice: z.literal('deny'),
    reason: z.string().max(MAX_ANSWER_LENGTH).optional(),
    stopsTurn: z.boolean().optional(),
  }),
  /** Dismisses a form without declining it. */
  z.object({ choice: z.literal('cancel') }),
  z.object({ choice: z.literal('terminal') }),
])

export type PromptResponse = z.output<typeof promptResponseSchema>

export const permissionsService = {
  name: 'permissions',
  state: declareType<PermissionsState>(),
  events: {},
  commands: {
    answer: { input: z.object({ id: z.string(), answer: promptResponseSchema }), output: declareType<void>() },
    /** Makes prompt `id` the head. */
    open: { input: z.object({ id: z.string() }), output: declareType<void>() },
    /** Leaves prompt `id` in the list until it is opened again. */
    postpone: { input: z.object({ id: z.string() }), output: declareType<void>() },
    /** Widens the bubbles window until the head changes. */
    setWide: { input: z.object({ isWide: z.boolean() }), output: declareType<void>() },
    /** The user pointed at the inbox or typed in it, which postpones every `expiresAt`. */
    recordInteraction: { input: emptyInputSchema, output: declareType<void>() },
    /** Reports the `ids` of rows that are scrolled out of view. Their timeouts start when they come into view. */
    setObscured: { input: z.object({ ids: z.array(z.string()) }), output: declareType<void>() },
    /** Sent after the page paints prompt `id`. `isFullyVisible` is false if part of it is scrolled out of view. */
    reportVisibility: { input: z.object({ id: z.string(), isFullyVisible: z.boolean() }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition

/** How long a prompt rejects responses after it is displayed. */
export const INPUT_GUARD_MS = 400

/** Whether `prompt` comes from the pet's conversations or from Bori itself. */
export function isOwnPrompt(prompt: PermissionPrompt): boolean {
  return prompt.kind === 'consent' || prompt.origin.kind === 'pet'
}

/** A hotkey cannot fill in a form, and never allows a `defaultToNo` request. */
export function canAllowByHotkey(prompt: PermissionPrompt): boolean {
  return prompt.kind === 'tool' && prompt.preview.kind !== 'questions' && !prompt.defaultToNo && !prompt.isReadOnly
}
