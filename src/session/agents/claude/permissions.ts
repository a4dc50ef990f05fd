import { z } from 'zod'
import type {
  FileChange,
  GrantScope,
  PermissionAnswer,
  PermissionMode,
  PermissionRequest,
  RequestedAction,
  ResponseOptions,
} from '../../../protocol/permissions.ts'

/** A tool call that awaits permission, from a `can_use_tool` control request or a PermissionRequest hook. */
export interface ClaudeToolCall {
  toolName: string
  input: Record<string, unknown>
  /** `permission_suggestions`. Omit to offer no "Always allow", as `suppress_always_allow_rule` requires. */
  suggestions?: unknown[]
  reason?: string
  fromSubagent?: boolean
  blockedPath?: string
  defaultToNo?: boolean
}

/** The response format of both the control request and the hook. */
export type ClaudeDecision =
  | { behavior: 'allow'; updatedInput?: Record<string, unknown>; updatedPermissions?: unknown[] }
  | { behavior: 'deny'; message: string; interrupt?: boolean }

/** `consumedKeys` are the keys of the tool input that `action` represents in full. */
interface ParsedAction extends Pick<PermissionRequest, 'fallbackParameters'> {
  action: RequestedAction
  consumedKeys: string[]
}

const COMMAND_TOOLS = ['Bash', 'PowerShell', 'Monitor']
/** A `decision_reason` that adds nothing to the prompt itself. */
const GENERIC_REASON = 'This command requires approval'
const GRANT_SCOPES = new Map<string, GrantScope>([
  ['localSettings', 'project'],
  ['projectSettings', 'sharedProject'],
  ['userSettings', 'user'],
  ['session', 'session'],
])

const CLAUDE_MODES: Record<PermissionMode, string> = { manual: 'default', acceptEdits: 'acceptEdits', auto: 'auto' }

const acceptEditsSchema = z.object({ type: z.literal('setMode'), mode: z.literal('acceptEdits') })
const questionsSchema = z.array(
  z.object({
    question: z.string(),
    header: z.string().optional(),
    multiSelect: z.boolean().optional(),
    options: z.array(
      z.object({ label: z.string(), description: z.string().optional(), preview: z.string().optional() }),
    ),
  }),
)
const editsSchema = z.array(
  z
    .object({ old_string: z.string(), new_string: z.string(), replace_all: z.boolean().optional() })
    .transform((edit) => ({ search: edit.old_string, replacement: edit.new_string, replacesAll: edit.replace_all })),
)
const notebookEditSchema = z.object({
  notebook_path: z.string(),
  cell_id: z.string().default(''),
  new_source: z.string().default(''),
  edit_mode: z.enum(['replace', 'insert', 'delete']).default('replace'),
})
const allowRulesSchema = z.object({
  type: z.literal('addRules'),
  behavior: z.literal('allow'),
  destination: z.string(),
  rules: z.array(z.object({ toolName: z.string(), ruleContent: z.string().optional() })).min(1),
})

/** Returns the suggestion that "Always allow" grants. Mode changes and added directories are never granted. */
function findAllowRules({ suggestions }: ClaudeToolCall): z.output<typeof allowRulesSchema> | undefined {
  return suggestions?.map((suggestion) => allowRulesSchema.safeParse(suggestion).data).find(Boolean)
}

function createFileAction(change: FileChange, consumedKeys: string[]): ParsedAction {
  return { action: { kind: 'fileChanges', changes: [change] }, consumedKeys }
}

function parseNotebookEdit(input: ClaudeToolCall['input']): ParsedAction | undefined {
  const edit = notebookEditSchema.safeParse(input).data
  if (!edit) return undefined
  const { notebook_path: path, cell_id: cellId, new_source: source, edit_mode: mode } = edit
  // Claude Code names a cell without an id `cell-INDEX`.
  const [, index] = /^cell-(\d+)$/.exec(cellId) ?? []
  const cellIndex = index === undefined ? undefined : Number(index)
  return createFileAction({ kind: 'notebookCell', path, mode, cellId, cellIndex, source }, [
    'notebook_path',
    'new_source',
  ])
}

/** Returns undefined unless `call` is a well-formed call of a tool that changes a file. */
function parseFileAction({ toolName, input }: ClaudeToolCall): ParsedAction | undefined {
  if (toolName === 'NotebookEdit') return parseNotebookEdit(input)
  const { file_path: path, content } = input
  if (typeof path !== 'string') return undefined
  if (toolName === 'Write' && typeof content === 'string') {
    return createFileAction({ kind: 'write', path, content }, ['file_path', 'content'])
  }
  if (toolName !== 'Edit' && toolName !== 'MultiEdit') return undefined
  const replacements = editsSchema.safeParse(toolName === 'Edit' ? [input] : input.edits).data
  if (!replacements) return undefined
  const change: FileChange = { kind: 'edit', path, replacements }
  // A true `replace_all` stays visible as a parameter, since the diff may not show each occurrence.
  const replacesAll = replacements.some((replacement) => replacement.replacesAll)
  if (toolName === 'Edit') {
    return createFileAction(change, ['file_path', 'old_string', 'new_string', ...(replacesAll ? [] : ['replace_all'])])
  }
  const fallbackParameters = replacesAll ? { edits: input.edits } : undefined
  return { ...createFileAction(change, ['file_path', 'edits']), fallbackParameters }
}

function parseAction(call: ClaudeToolCall): ParsedAction {
  const { toolName, input } = call
  const { command, plan } = input
  if (COMMAND_TOOLS.includes(toolName) && typeof command === 'string') {
    const shell = toolName === 'PowerShell' ? 'powershell' : 'bash'
    return { action: { kind: 'command', command, shell }, consumedKeys: ['command'] }
  }
  if (toolName === 'ExitPlanMode' && typeof plan === 'string') {
    return { action: { kind: 'plan', plan }, consumedKeys: ['plan', 'planFilePath'] }
  }
  const questions = toolName === 'AskUserQuestion' && questionsSchema.safeParse(input.questions).data
  if (questions) return { action: { kind: 'questions', questions }, consumedKeys: ['questions'] }
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(toolName) ?? []
  if (server && tool) return { action: { kind: 'mcp', server, tool }, consumedKeys: [] }
  return parseFileAction(call) ?? { action: { kind: 'other' }, consumedKeys: [] }
}

function getResponseOptions(call: ClaudeToolCall, { kind }: RequestedAction): ResponseOptions {
  const grant = kind === 'questions' || kind === 'plan' ? undefined : findAllowRules(call)
  return {
    acceptsDenyReason: kind !== 'questions',
    always: grant && {
      scope: GRANT_SCOPES.get(grant.destination) ?? { label: grant.destination },
      rules: grant.rules.map(({ toolName, ruleContent }) => (ruleContent ? `${toolName}(${ruleContent})` : toolName)),
    },
  }
}

/** Returns the answers that only a terminal's dialog has. The pet's chat has its own mode picker and Stop button. */
export function getTerminalAnswers(call: ClaudeToolCall, { kind }: RequestedAction): ResponseOptions {
  // The terminal shows no dialog for a subagent while its hook is held.
  if (call.fromSubagent) return { canDeferToTerminal: true }
  if (kind === 'plan') return { canStop: true, modes: ['manual', 'acceptEdits', 'auto'] }
  const canAcceptEdits =
    kind === 'fileChanges' && call.suggestions?.some((suggestion) => acceptEditsSchema.safeParse(suggestion).success)
  return { canStop: true, modes: canAcceptEdits ? ['acceptEdits'] : undefined }
}

/** Whether `claudeMode`, a hook's `permission_mode`, is `mode`. */
export function isSameMode(mode: PermissionMode, claudeMode: string): boolean {
  return claudeMode === mode || claudeMode === CLAUDE_MODES[mode]
}

/** Every key of `call.input` ends up in either `action` or `parameters`. */
export function toPermissionRequest(call: ClaudeToolCall): PermissionRequest {
  const { action, consumedKeys, fallbackParameters } = parseAction(call)
  const { toolName, input, reason, fromSubagent, blockedPath, defaultToNo } = call
  return {
    toolName,
    action,
    parameters: Object.fromEntries(Object.entries(input).filter(([key]) => !consumedKeys.includes(key))),
    fallbackParameters,
    offeredAnswers: getResponseOptions(call, action),
    reason: reason === GENERIC_REASON ? undefined : reason,
    fromSubagent,
    blockedPath,
    defaultToNo,
  }
}

export function toClaudeDecision(call: ClaudeToolCall, answer: PermissionAnswer): ClaudeDecision {
  if (answer.choice === 'deny') {
    const reason = answer.reason?.trim()
    // Claude Code attributes the message to the hook, which would hide who wants the change.
    const prefix = call.toolName === 'ExitPlanMode' ? 'The user asks for changes to the plan: ' : ''
    const message = reason ? prefix + reason : 'The user denied this.'
    return { behavior: 'deny', message, ...(answer.stopsTurn && { interrupt: true }) }
  }
  if (answer.choice === 'always') {
    const grant = findAllowRules(call)
    return { behavior: 'allow', updatedPermissions: grant ? [grant] : [] }
  }
  // Through a hook, these two tools ignore an allow without `updatedInput`.
  if (call.toolName === 'AskUserQuestion') {
    return { behavior: 'allow', updatedInput: { ...call.input, answers: answer.answers ?? {} } }
  }
  return {
    behavior: 'allow',
    ...(call.toolName === 'ExitPlanMode' && { updatedInput: call.input }),
    ...(answer.mode && {
      updatedPermissions: [{ type: 'setMode', mode: CLAUDE_MODES[answer.mode], destination: 'session' }],
    }),
  }
}
