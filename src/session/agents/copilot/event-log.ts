import { z } from 'zod'
import type { TranscriptEvent } from '../shared/events.ts'
import { countSchema, objectSchema, optionalStringSchema, parseRecord, timestampSchema } from '../shared/fields.ts'

/** Tools that wait for the user. */
const INTERACTIVE_TOOLS = ['ask_user', 'exit_plan_mode']

/** The start of the system prompt is the only record of `-p`. */
const HEADLESS_PROMPT = /^.{0,200}You are running in non-interactive mode/

export const isSkippable = (linePrefix: string): boolean =>
  linePrefix.startsWith('{"type":"system.message"') && !HEADLESS_PROMPT.test(linePrefix)

const lineSchema = z.object({
  type: z.string(),
  id: z.string(),
  timestamp: timestampSchema,
  /** Set on a subagent's events. */
  agentId: optionalStringSchema,
  data: objectSchema,
})
const messageSchema = z.object({ content: z.string() })
const toolCallSchema = z.object({ toolCallId: z.string(), toolName: z.string(), arguments: objectSchema })
const usageSchema = z.object({
  inputTokens: countSchema,
  outputTokens: countSchema,
  cacheReadTokens: countSchema,
  cacheWriteTokens: countSchema,
  maxPromptTokens: countSchema,
})

function parseMainAgentEvent({ type, id, timestamp: at, data }: z.output<typeof lineSchema>): TranscriptEvent[] {
  switch (type) {
    case 'session.start':
      return [{ type: 'details', details: { version: optionalStringSchema.parse(data.copilotVersion) } }]
    case 'system.message':
      return HEADLESS_PROMPT.test(String(data.content)) ? [{ type: 'details', details: { isHeadless: true } }] : []
    case 'user.message':
      // Any other source is a notification or a skill.
      if ((data.source ?? 'user') !== 'user' || data.isAutopilotContinuation) return []
      return parseRecord(messageSchema, data, ({ content }) => [{ type: 'message', at, role: 'user', text: content }])
    case 'assistant.turn_start':
      return [{ type: 'turn', at, state: 'working' }]
    case 'assistant.message':
      return parseRecord(messageSchema, data, ({ content }) => [
        { type: 'message', at, role: 'assistant', text: content },
      ])
    case 'tool.execution_start':
      return parseRecord(toolCallSchema, data, ({ toolCallId, toolName: name, arguments: input }) => [
        { type: 'toolCall', at, id: toolCallId, name, input: { file_path: input.path, ...input } },
        { type: 'dialog', at, id: toolCallId, isOpen: INTERACTIVE_TOOLS.includes(name) },
      ])
    case 'tool.execution_complete':
      return [
        { type: 'toolResult', at, id: String(data.toolCallId) },
        { type: 'dialog', at, id: String(data.toolCallId), isOpen: false },
      ]
    case 'assistant.turn_end':
      return [{ type: 'stepEnd', at }]
    case 'session.task_complete':
      return [{ type: 'turn', at, state: 'done' }]
    case 'abort':
      return [{ type: 'turn', at, state: 'interrupted' }]
    case 'session.error':
      return [{ type: 'turn', at, state: 'failed' }]
    case 'session.shutdown':
      return [{ type: 'exit', at }]
    case 'session.resume':
      return [
        { type: 'exit', at },
        { type: 'details', details: { isHeadless: false } },
      ]
    case 'session.usage_record':
      return parseRecord(usageSchema, data.usage, (usage) => {
        const { outputTokens: output, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = usage
        const input = Math.max(0, usage.inputTokens - cacheRead - cacheWrite)
        return [
          { type: 'tokens', at, id, counts: { input, output, cacheRead, cacheWrite } },
          { type: 'contextWindow', tokenCount: usage.maxPromptTokens },
        ]
      })
    default:
      return []
  }
}

/** Parses one line of `events.jsonl`. A subagent's dialogs count, since they block the same terminal. */
export function parseEventLine(value: unknown): TranscriptEvent[] {
  return parseRecord(lineSchema, value, (line) => {
    const { type, timestamp: at, agentId, data } = line
    if (type === 'permission.requested' || type === 'permission.completed')
      return [
        {
          type: 'dialog',
          at,
          id: String(data.requestId),
          isOpen: type === 'permission.requested' && !data.resolvedByHook,
        },
      ]
    return agentId || data.parentToolCallId ? [] : parseMainAgentEvent(line)
  })
}
