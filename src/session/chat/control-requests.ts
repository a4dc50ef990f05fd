import { z } from 'zod'
import type { FormRequest, FormResult, PermissionAnswer, PermissionRequest } from '../../protocol/permissions.ts'
import { type ClaudeToolCall, toClaudeDecision, toPermissionRequest } from '../agents/claude/permissions.ts'
import type { BuiltInToolUse, ToolUseDecision } from './tool-policy.ts'

const recordSchema = z.record(z.string(), z.unknown())
const optionalStringSchema = z.string().optional().catch(undefined)

const mcpMessageSchema = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().default(''),
  params: recordSchema.optional(),
})

export type McpMessage = z.output<typeof mcpMessageSchema>

/** The control requests that `claude` sends to its client. */
export const inboundRequestSchema = z.discriminatedUnion('subtype', [
  z.object({
    subtype: z.literal('can_use_tool'),
    tool_name: z.string(),
    input: recordSchema,
    permission_suggestions: z.array(z.unknown()).nullish(),
    suppress_always_allow_rule: z.boolean().nullish(),
    default_to_no: z.boolean().optional().catch(true),
    blocked_path: optionalStringSchema,
    decision_reason: optionalStringSchema,
    agent_id: z.string().nullish(),
  }),
  z.object({ subtype: z.literal('mcp_message'), message: mcpMessageSchema }),
  z.object({
    subtype: z.literal('elicitation'),
    mcp_server_name: z.string(),
    message: z.string(),
    mode: z.enum(['form', 'url']).optional(),
    url: optionalStringSchema,
    requested_schema: recordSchema.optional(),
  }),
  z.object({
    subtype: z.literal('hook_callback'),
    input: z.object({
      hook_event_name: z.string(),
      cwd: z.string(),
      agent_id: optionalStringSchema,
      tool_name: z.string(),
      tool_input: recordSchema.catch({}),
    }),
  }),
  z.object({ subtype: z.literal('request_user_dialog') }),
])

type InboundRequest = z.output<typeof inboundRequestSchema>

/** The control requests that only a client sends. One that arrives from `claude` is answered with an error. */
export const OUTBOUND_REQUEST_SUBTYPES = [
  'apply_flag_settings',
  'background_tasks',
  'cancel_async_message',
  'file_suggestions',
  'get_binary_version',
  'get_context_usage',
  'get_hooks_listing',
  'get_session_cost',
  'get_settings',
  'get_task_output',
  'get_usage',
  'initialize',
  'interrupt',
  'list_models',
  'list_permission_rules',
  'mcp_call',
  'mcp_read_resource',
  'mcp_reconnect',
  'mcp_set_servers',
  'mcp_status',
  'mcp_toggle',
  'read_file',
  'register_repo_root',
  'reload_output_styles',
  'reload_plugins',
  'reload_skills',
  'rename_session',
  'rewind_files',
  'seed_read_state',
  'set_color',
  'set_max_thinking_tokens',
  'set_model',
  'set_permission_mode',
  'stop_task',
  'update_settings',
  // The last two are not in `sdk.d.ts`.
  'get_status',
  'rewind_conversation',
] as const

export interface OutboundRequest {
  subtype: (typeof OUTBOUND_REQUEST_SUBTYPES)[number]
  [field: string]: unknown
}

/** Each `signal` aborts when `claude` cancels the request or exits. */
export interface RequestHandlers {
  requestPermission(request: PermissionRequest, signal: AbortSignal): Promise<PermissionAnswer>
  /** If undefined, every MCP elicitation is cancelled. */
  requestForm?(request: FormRequest, signal: AbortSignal): Promise<FormResult>
  /** Resolves with the JSON-RPC response. If undefined, Bori's MCP server is not registered. */
  handleMcpMessage?(message: McpMessage, signal: AbortSignal): Promise<object>
  /** Runs before every built-in tool, in any permission mode. */
  checkToolUse?(toolUse: BuiltInToolUse): Promise<ToolUseDecision | undefined>
  /** Reports the main agent's working directory before and after a tool. */
  reportDirectory?(cwd: string): void
}

/** The `hooks` of the `initialize` request. They run even under `disableAllHooks`. */
export const CALLBACK_HOOKS = {
  PreToolUse: [{ matcher: '^(?!mcp__).*', hookCallbackIds: ['before-tool'], onFailure: 'block' }],
  PostToolUse: [{ matcher: 'Bash|PowerShell|EnterWorktree|ExitWorktree', hookCallbackIds: ['after-tool'] }],
}

/** Dispatches the inbound control requests of one `claude` process to `RequestHandlers`. */
export class RequestDispatcher {
  /** In-flight calls to Bori's tools, by JSON-RPC id. */
  readonly #toolCalls = new Map<unknown, AbortController>()
  readonly #handlers: RequestHandlers

  constructor(handlers: RequestHandlers) {
    this.#handlers = handlers
  }

  /** Resolves with the response, or with undefined if the protocol forbids one. */
  async dispatch(request: InboundRequest, signal: AbortSignal): Promise<object | undefined> {
    const handlers = this.#handlers
    switch (request.subtype) {
      case 'can_use_tool': {
        const call: ClaudeToolCall = {
          toolName: request.tool_name,
          input: request.input,
          suggestions: request.suppress_always_allow_rule ? [] : (request.permission_suggestions ?? []),
          reason: request.decision_reason,
          fromSubagent: Boolean(request.agent_id),
          blockedPath: request.blocked_path,
          defaultToNo: request.default_to_no,
        }
        return toClaudeDecision(call, await handlers.requestPermission(toPermissionRequest(call), signal))
      }
      case 'mcp_message':
        return { mcp_response: await this.#dispatchMcp(request.message, signal) }
      case 'elicitation': {
        const { mcp_server_name: serverName, message, mode, url, requested_schema: requestedSchema } = request
        return (
          handlers.requestForm?.({ serverName, message, mode, url, requestedSchema }, signal) ?? { action: 'cancel' }
        )
      }
      case 'hook_callback':
        return this.#runHook(request)
      // Bori declares no `supportedDialogKinds`, and an undeclared kind must not be answered.
      case 'request_user_dialog':
        return undefined
    }
  }

  async #dispatchMcp(message: McpMessage, signal: AbortSignal): Promise<object> {
    if (!this.#handlers.handleMcpMessage) throw new Error('This client hosts no MCP server.')
    if (message.method === 'notifications/cancelled') this.#toolCalls.get(message.params?.requestId)?.abort()
    const controller = new AbortController()
    if (message.method === 'tools/call') this.#toolCalls.set(message.id, controller)
    try {
      return await this.#handlers.handleMcpMessage(message, AbortSignal.any([signal, controller.signal]))
    } finally {
      if (message.method === 'tools/call') this.#toolCalls.delete(message.id)
    }
  }

  async #runHook({ input }: Extract<InboundRequest, { subtype: 'hook_callback' }>): Promise<object> {
    const { hook_event_name: hookEventName, cwd } = input
    if (!input.agent_id) this.#handlers.reportDirectory?.(cwd)
    if (hookEventName !== 'PreToolUse') return {}
    const decision = await this.#handlers.checkToolUse?.({ toolName: input.tool_name, input: input.tool_input, cwd })
    if (!decision) return {}
    const { behavior: permissionDecision, reason: permissionDecisionReason } = decision
    return { hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason } }
  }
}
