import { z } from 'zod'

/** The events Bori's plugin listens to. */
export const HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolUseFailure',
  'SubagentStop',
  'Stop',
  'StopFailure',
  'Interrupt',
  'SessionEnd',
] as const

const optionalString = z.string().optional().catch(undefined)

export const hookPayloadSchema = z.object({
  hook_event_name: z.enum(HOOK_EVENTS),
  session_id: z.string().regex(/^[\w-]{1,128}$/),
  cwd: optionalString,
  transcript_path: optionalString,
  prompt_id: optionalString,
  prompt: optionalString,
  permission_mode: optionalString,
  agent_id: optionalString,
  tool_name: optionalString,
  tool_input: z.record(z.string(), z.unknown()).optional().catch(undefined),
  tool_use_id: optionalString,
  permission_suggestions: z.array(z.unknown()).optional().catch(undefined),
  last_assistant_message: optionalString,
  background_tasks: z
    .array(z.object({ type: optionalString, status: optionalString }))
    .optional()
    .catch(undefined),
  context_window: z.object({ context_window_size: z.number().positive() }).optional().catch(undefined),
})

export type HookPayload = z.output<typeof hookPayloadSchema>

/** The environment variables that a hook reports. */
export interface HookSender {
  pid?: number
  entrypoint?: string
  /** `$TMUX`: the server's socket, its pid and a session number. */
  tmux?: string
  /** `$WINDOWID`, which some X11 terminals set. */
  windowId?: number
}

export interface HookEvent {
  payload: HookPayload
  sender: HookSender
}
