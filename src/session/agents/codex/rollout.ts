import { z } from 'zod'
import type { QuotaUsage } from '../../../protocol/usage.ts'
import type { TranscriptEvent } from '../shared/events.ts'
import {
  contentSchema,
  countSchema,
  lenient,
  objectSchema,
  optionalStringSchema,
  parseJsonOrUndefined,
  parseRecord,
  timestampSchema,
} from '../shared/fields.ts'

const WINDOW_NAMES: Record<number, string> = { 300: 'five_hour', 10080: 'seven_day' }
const IRRELEVANT_PREFIX =
  /"type":"(?:world_state|turn_context|compacted)"|"type":"response_item","payload":\{"type":"(?:message|reasoning)"/

const lineSchema = z.object({
  timestamp: timestampSchema,
  type: z.string(),
  payload: z.looseObject({ type: optionalStringSchema }),
})

const sessionSchema = z.object({
  cwd: z.string(),
  cli_version: optionalStringSchema,
  source: z.unknown().optional(),
  git: lenient(z.object({ branch: optionalStringSchema })),
})

const windowSchema = lenient(
  z.object({ used_percent: z.number(), window_minutes: lenient(z.number()), resets_at: lenient(z.number()) }),
)
const rateLimitsSchema = z.object({ limit_id: optionalStringSchema, primary: windowSchema, secondary: windowSchema })

const usageSchema = z.object({
  response_id: z.string(),
  usage: z.object({
    input_tokens: countSchema,
    cached_input_tokens: countSchema,
    cache_write_input_tokens: countSchema,
    output_tokens: countSchema,
  }),
})

const toolCallSchema = z.object({ call_id: z.string(), name: z.string(), arguments: optionalStringSchema })

function parseQuota(rateLimits: unknown, measuredAt: number): TranscriptEvent[] {
  const { data } = rateLimitsSchema.safeParse(rateLimits)
  // Other limits belong to a single model.
  if (!data || (data.limit_id ?? 'codex') !== 'codex') return []
  const windows = (['primary', 'secondary'] as const).flatMap((name): QuotaUsage[] => {
    const { used_percent: percent, window_minutes: minutes = 0, resets_at: resetsAt } = data[name] ?? {}
    if (percent === undefined) return []
    return [{ window: WINDOW_NAMES[minutes] ?? name, percent, resetsAt: resetsAt ? resetsAt * 1000 : null, measuredAt }]
  })
  return windows.length > 0 ? [{ type: 'quota', windows }] : []
}

export const isSkippable = (linePrefix: string): boolean => IRRELEVANT_PREFIX.test(linePrefix)

/** Parses one line of a rollout, the transcript of a Codex thread. */
export function parseRolloutLine(value: unknown): TranscriptEvent[] {
  return parseRecord(lineSchema, value, ({ timestamp: at, type, payload }) => {
    switch (payload.type ?? type) {
      case 'session_meta':
        return parseRecord(sessionSchema, payload, ({ cwd, cli_version: version, source, git }) => {
          const isSubagent = typeof source === 'object' && source !== null && !('custom' in source)
          return [
            {
              type: 'details',
              details: { cwd, version, branch: git?.branch, isHeadless: source === 'exec', isSubagent },
            },
          ]
        })
      case 'task_started':
        return [
          { type: 'turn', at, state: 'working' },
          { type: 'contextWindow', tokenCount: countSchema.parse(payload.model_context_window) },
        ]
      case 'task_complete':
        return [{ type: 'turn', at, state: payload.error ? 'failed' : 'done' }]
      case 'turn_aborted':
        return [{ type: 'turn', at, state: 'interrupted' }]
      // Threads in the `legacy` history mode have these two, and no `item_completed`.
      case 'user_message':
      case 'agent_message': {
        const role = payload.type === 'user_message' ? 'user' : 'assistant'
        return type === 'event_msg' ? [{ type: 'message', at, role, text: contentSchema.parse(payload.message) }] : []
      }
      case 'item_completed': {
        const item = objectSchema.parse(payload.item)
        const role = item.type === 'UserMessage' ? 'user' : item.type === 'AgentMessage' && 'assistant'
        return role ? [{ type: 'message', at, role, text: contentSchema.parse(item.content) }] : []
      }
      case 'function_call':
      case 'custom_tool_call':
        return parseRecord(toolCallSchema, payload, ({ call_id: id, name, arguments: source }) => {
          const input = objectSchema.parse(parseJsonOrUndefined(source))
          return [{ type: 'toolCall', at, id, name, input: { command: input.cmd, ...input } }]
        })
      case 'function_call_output':
      case 'custom_tool_call_output':
        return [{ type: 'toolResult', at, id: optionalStringSchema.parse(payload.call_id) ?? '' }]
      case 'token_usage_record':
        return parseRecord(usageSchema, payload, ({ response_id: id, usage }) => {
          const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite, output_tokens: output } = usage
          const input = Math.max(0, usage.input_tokens - cacheRead - cacheWrite)
          return [{ type: 'tokens', at, id, counts: { input, output, cacheRead, cacheWrite } }]
        })
      case 'token_count':
        return parseQuota(payload.rate_limits, at)
      default:
        return []
    }
  })
}
