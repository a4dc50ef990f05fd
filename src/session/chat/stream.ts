import { z } from 'zod'

// Claude Code's stream-json output, as `sdk.d.ts` specifies it. Each schema holds only the fields that Bori reads.

const recordSchema = z.record(z.string(), z.unknown())
const optionalStringSchema = z.string().optional().catch(undefined)
const emptySchema: z.ZodType<object> = z.object({})
const contentSchema = z.object({ content: z.string() })
const parentToolUseFields = { parent_tool_use_id: z.string().nullish() }

const contentBlockSchema = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: recordSchema.optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
  is_error: z.boolean().nullish(),
})

const slashCommandsSchema = z.array(
  z.object({
    name: z.string(),
    description: z.string(),
    builtin: z.boolean().optional(),
    argumentHint: optionalStringSchema,
  }),
)
const tokenCountSchema = z.number().catch(0)

/** Keyed by `type`, or by `system/SUBTYPE`. */
export const streamMessageSchemas = {
  stream_event: z.object({
    ...parentToolUseFields,
    abandoned_blocks: z.object({ from_block_index: z.number() }).nullish(),
    event: z.object({
      type: z.string(),
      index: z.number().optional(),
      message: z.object({ model: optionalStringSchema }).optional(),
      delta: z.object({ text: z.string().optional() }).optional(),
    }),
  }),
  assistant: z.object({
    ...parentToolUseFields,
    uuid: optionalStringSchema,
    supersedes: z.array(z.string()).optional(),
    error: z.string().nullish(),
    api_error: z.string().nullish(),
    message: z.object({ content: z.array(contentBlockSchema) }),
  }),
  // String content is an echo of input, which has no tool results.
  user: z.object({ ...parentToolUseFields, message: z.object({ content: z.array(contentBlockSchema).catch([]) }) }),
  result: z.object({
    is_error: z.boolean().optional(),
    result: z.string().nullish(),
    errors: z.array(z.string()).optional().catch(undefined),
    num_turns: z.number().optional(),
    terminal_reason: z.string().nullish(),
    startup_failure_reason: z.string().nullish(),
    api_error_status: z.number().nullish(),
    total_cost_usd: z.number().optional(),
    model_usage_since_last_result: z
      .record(z.string(), z.object({ costUSD: z.number() }))
      .optional()
      .catch(undefined),
    duration_ms: z.number().optional(),
    usage: z
      .object({
        input_tokens: tokenCountSchema,
        cache_creation_input_tokens: tokenCountSchema,
        cache_read_input_tokens: tokenCountSchema,
        output_tokens: tokenCountSchema,
      })
      .optional(),
  }),
  active_goal: z.object({ value: z.object({ condition: z.string() }).nullable() }),
  auth_status: z.object({ output: z.array(z.string()), error: optionalStringSchema }),
  command_lifecycle: z.object({ command_uuid: z.string(), state: z.string() }),
  control_request: z.object({ request_id: z.string(), request: z.looseObject({ subtype: z.string() }) }),
  control_cancel_request: z.object({ request_id: z.string() }),
  control_response: z.object({
    response: z.object({ request_id: z.string(), response: z.unknown().optional(), error: optionalStringSchema }),
  }),
  conversation_reset: emptySchema,
  keep_alive: emptySchema,
  prompt_suggestion: emptySchema,
  rate_limit_event: z.object({
    rate_limit_info: z
      .object({
        /** `utilization` is a fraction, and `resetsAt` is in epoch seconds. */
        unifiedWindows: z.record(z.string(), z.object({ utilization: z.number(), resetsAt: z.number().nullish() })),
      })
      .optional()
      .catch(undefined),
  }),
  tool_progress: emptySchema,
  tool_use_summary: emptySchema,
  'system/api_retry': z.object({
    attempt: z.number().catch(1),
    max_retries: z.number().catch(1),
    error_status: z.number().nullish(),
  }),
  'system/background_tasks_changed': z.object({
    tasks: z.array(
      z.object({
        task_id: z.string(),
        task_type: z.string().catch(''),
        description: z.string().catch(''),
        ambient: z.boolean().optional(),
      }),
    ),
  }),
  'system/commands_changed': z.object({ commands: slashCommandsSchema }),
  'system/compact_boundary': emptySchema,
  'system/control_request_progress': emptySchema,
  'system/elicitation_complete': emptySchema,
  'system/files_persisted': z.object({ failed: z.array(z.object({ filename: z.string(), error: z.string() })) }),
  'system/hook_progress': emptySchema,
  'system/hook_response': z.object({
    hook_id: z.string(),
    hook_name: z.string(),
    outcome: z.string(),
    stderr: z.string().catch(''),
  }),
  'system/hook_started': z.object({ hook_id: z.string() }),
  'system/informational': z.object({
    content: z.string(),
    tool_use_id: optionalStringSchema,
    prevent_continuation: z.boolean().optional(),
    prompt_submit_outcome: z.object({ reason: optionalStringSchema }).optional().catch(undefined),
  }),
  'system/init': z.object({
    session_id: z.string(),
    cwd: z.string(),
    model: z.string(),
    permissionMode: z.string(),
    memory_paths: z.object({ auto: z.string() }).optional().catch(undefined),
  }),
  'system/local_command_output': contentSchema,
  'system/memory_recall': emptySchema,
  'system/mirror_error': z.object({ error: z.string() }),
  'system/model_refusal_fallback': z.object({
    content: z.string(),
    retracted_message_uuids: z.array(z.string()).optional(),
  }),
  'system/model_refusal_no_fallback': contentSchema,
  'system/notification': z.object({ text: z.string() }),
  'system/permission_denied': emptySchema,
  'system/plugin_install': z.object({ status: z.string(), name: optionalStringSchema, error: optionalStringSchema }),
  'system/session_state_changed': z.object({ state: z.string() }),
  'system/session_writes_lost': emptySchema,
  'system/status': z.object({ permissionMode: optionalStringSchema, compact_error: optionalStringSchema }),
  'system/task_notification': z.object({ status: z.string(), summary: z.string().catch('') }),
  'system/task_progress': emptySchema,
  'system/task_started': emptySchema,
  'system/task_updated': emptySchema,
  'system/thinking_tokens': emptySchema,
  'system/worker_shutting_down': emptySchema,
}

/** Internal `system` subtypes that are not declared in `sdk.d.ts` and have no user-visible content. */
const INTERNAL_SYSTEM_SUBTYPES = [
  'code_change_published',
  'dev_intent',
  'file_snapshot',
  'per_turn_effort_changed',
  'permission_check_status',
  'post_turn_summary',
  'session_metadata',
  'session_title_changed',
  'stop_hook_summary',
  'subagent_file_changes',
  'task_list_statuses',
  'task_summary',
  'turn_duration',
  'turn_handoff_available',
  'turn_starting',
  'ui_invalidate',
  'ui_panes',
  'vcs_state_changed',
]

type MessageKind = keyof typeof streamMessageSchemas

/** A message that has no schema, or does not match it. `text` is its human-readable part, if any. */
interface UnknownMessage {
  kind: 'unknown'
  name: string
  text?: string
}

export type StreamMessage =
  | { [Kind in MessageKind]: { kind: Kind } & z.output<(typeof streamMessageSchemas)[Kind]> }[MessageKind]
  | UnknownMessage

export type StreamMessageByKind<Kind extends StreamMessage['kind']> = Extract<StreamMessage, { kind: Kind }>

const envelopeSchema = z.object({
  type: z.string(),
  subtype: optionalStringSchema,
  content: optionalStringSchema,
  text: optionalStringSchema,
})

/** Returns undefined if `line` is not a JSON message, such as the banner of a wrapper script. */
export function parseStreamLine(line: string): StreamMessage | undefined {
  let json: unknown
  try {
    json = JSON.parse(line)
  } catch {
    return undefined
  }
  const envelope = envelopeSchema.safeParse(json).data
  if (!envelope) return undefined
  if (INTERNAL_SYSTEM_SUBTYPES.includes(envelope.subtype ?? '')) return { kind: 'keep_alive' }
  const kind = envelope.type === 'system' ? `system/${envelope.subtype}` : envelope.type
  const fields =
    Object.hasOwn(streamMessageSchemas, kind) && streamMessageSchemas[kind as MessageKind].safeParse(json).data
  if (fields) return { ...fields, kind } as StreamMessage
  return { kind: 'unknown', name: kind, text: envelope.content ?? envelope.text }
}

export const initializeResponseSchema = z.object({
  commands: slashCommandsSchema.catch([]),
  models: z
    .array(z.object({ value: z.string(), displayName: z.string(), resolvedModel: optionalStringSchema }))
    .catch([]),
  claude_code_version: optionalStringSchema,
  current_permission_mode: optionalStringSchema,
})

export type InitializeResponse = z.output<typeof initializeResponseSchema>

/** A user message for the API: text, or text, image and document blocks. */
export type UserMessageContent = string | object[]
