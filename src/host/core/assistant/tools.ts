import { z } from 'zod'
import { describeIssues, getErrorMessage } from '../../../common/errors.ts'
import { TOOL_SERVER_NAME } from '../../../session/chat/claude-process.ts'
import type { McpMessage } from '../../../session/chat/control-requests.ts'

/** The conversation that calls a tool. It may be one that runs in the background. */
export interface ToolCaller {
  conversationId: string
  directory: string
}

export interface AssistantTool<Input extends z.ZodType = z.ZodType> {
  name: string
  /** English text for the model. A function is called each time a process starts. */
  description: string | (() => string)
  input: Input
  /**
   * If true, runs without a permission prompt. Such a tool calls `permissions.confirm` for actions that need consent.
   */
  isTrusted: boolean
  /** A string result is sent as it is, any other as JSON. A thrown error's message is sent as an error result. */
  run(input: z.output<Input>, signal: AbortSignal, caller: ToolCaller): unknown
}

/** Bori's tools for Claude: an in-process MCP server, reached through the `claude` control stream. */
export class ToolRegistry {
  readonly #tools = new Map<string, AssistantTool>()

  add<Input extends z.ZodType>(tool: AssistantTool<Input>): void {
    this.#tools.set(tool.name, tool)
  }

  get trustedNames(): string[] {
    return [...this.#tools.values()]
      .filter((tool) => tool.isTrusted)
      .map((tool) => `mcp__${TOOL_SERVER_NAME}__${tool.name}`)
  }

  readonly handleMessage = async (
    { id = 0, method, params }: McpMessage,
    signal: AbortSignal,
    caller: ToolCaller,
  ): Promise<object> => ({
    jsonrpc: '2.0',
    id,
    result: await this.#handleRequest(method, params ?? {}, signal, caller),
  })

  async #handleRequest(
    method: string,
    params: Record<string, unknown>,
    signal: AbortSignal,
    caller: ToolCaller,
  ): Promise<object> {
    if (method === 'initialize') {
      const serverInfo = { name: TOOL_SERVER_NAME, version: import.meta.env.VERSION }
      return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo }
    }
    if (method === 'tools/list') return { tools: [...this.#tools.values()].map(toToolListing) }
    if (method !== 'tools/call') return {}
    try {
      const tool = this.#tools.get(String(params.name))
      if (!tool) throw new Error(`There is no tool ${params.name}.`)
      const input = tool.input.safeParse(params.arguments ?? {})
      if (!input.success) throw new Error(describeIssues(input.error))
      const output = await tool.run(input.data, signal, caller)
      return {
        content: [{ type: 'text', text: typeof output === 'string' ? output : JSON.stringify(output ?? 'Done.') }],
      }
    } catch (error) {
      return { content: [{ type: 'text', text: getErrorMessage(error) }], isError: true }
    }
  }
}

function toToolListing({ name, description, input }: AssistantTool): object {
  return {
    name,
    description: typeof description === 'string' ? description : description(),
    inputSchema: z.toJSONSchema(input, { io: 'input' }),
    // Otherwise the model must search for the tool before it can call it.
    _meta: { 'anthropic/alwaysLoad': true },
  }
}
