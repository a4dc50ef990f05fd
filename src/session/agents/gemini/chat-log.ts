import { z } from 'zod'
import type { TranscriptEvent } from '../shared/events.ts'
import {
  contentSchema,
  countSchema,
  lenient,
  objectSchema,
  optionalStringSchema,
  parseRecord,
  timestampSchema,
} from '../shared/fields.ts'

/** Text that Gemini adds in the user's role. */
const INJECTED_TEXT = /^\s*<(?:session_context|state_snapshot|hook_context)>/
const FINISHED_STATUSES = ['success', 'error', 'cancelled']

const messageSchema = z.object({
  id: z.string(),
  timestamp: timestampSchema,
  type: z.string(),
  content: contentSchema,
  /** The prompt as typed, before files were attached. */
  displayContent: contentSchema,
  tokens: lenient(z.object({ input: countSchema, output: countSchema, cached: countSchema, thoughts: countSchema })),
  toolCalls: z
    .array(
      z.object({
        id: z.string(),
        name: z.string(),
        args: objectSchema,
        status: z.string(),
        timestamp: timestampSchema,
      }),
    )
    .default([]),
})

function parseReply({ id, timestamp: at, content: text, tokens, toolCalls }: z.output<typeof messageSchema>) {
  const events: TranscriptEvent[] = [{ type: 'message', at, role: 'assistant', text, id }]
  if (tokens) {
    const { input, output, cached, thoughts } = tokens
    const counts = { input: Math.max(0, input - cached), output: output + thoughts, cacheRead: cached, cacheWrite: 0 }
    events.push({ type: 'tokens', at, id, counts })
  }
  for (const call of toolCalls) {
    events.push({ type: 'toolCall', at, id: call.id, name: call.name, input: call.args })
    if (FINISHED_STATUSES.includes(call.status)) events.push({ type: 'toolResult', at: call.timestamp, id: call.id })
  }
  // A reply with tool calls is written twice, first without them.
  if (text.trim() && toolCalls.length === 0) events.push({ type: 'stepEnd', at })
  return events
}

function parseMessage(message: z.output<typeof messageSchema>): TranscriptEvent[] {
  const { id, timestamp: at, type } = message
  const text = message.displayContent || message.content
  if (type === 'gemini') return parseReply(message)
  if (type === 'user') return text && !INJECTED_TEXT.test(text) ? [{ type: 'message', at, role: 'user', text, id }] : []
  if (type === 'error') return text.startsWith('[API Error') ? [{ type: 'turn', at, state: 'failed' }] : []
  if (type === 'info') return text.startsWith('Request cancelled') ? [{ type: 'turn', at, state: 'interrupted' }] : []
  return type === 'warning' ? [] : [{ type: 'unknownRecord' }]
}

/** Parses one line of a chat log. A line that starts with `$` amends the header or the model's context. */
export function parseChatLine(value: unknown): TranscriptEvent[] {
  const record = objectSchema.parse(value)
  if (!('sessionId' in record) && !Object.keys(record)[0]?.startsWith('$'))
    return parseRecord(messageSchema, record, parseMessage)
  const header = objectSchema.parse(record.$set ?? record)
  const details = { title: optionalStringSchema.parse(header.summary), isSubagent: header.kind === 'subagent' }
  return [{ type: 'details', details }]
}
