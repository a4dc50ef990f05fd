import { z } from 'zod'
import type { TranscriptEvent, TurnState } from '../shared/events.ts'
import {
  countSchema,
  lenient,
  objectSchema,
  optionalStringSchema,
  parseJsonOrUndefined,
  parseRecord,
} from '../shared/fields.ts'

const PLACEHOLDER_TITLE = /^New session - \d{4}-/
/** A tool's error after the user rejects it without a message, which ends the turn. */
const REJECTION =
  /^(?:The user rejected permission to use this specific tool call|The user dismissed this question)\.?$/

export type SessionRow = Record<string, unknown>

export interface MessageRow {
  id: string
  data: string
  /** A JSON array. */
  parts: string
}

const partSchema = z.object({
  type: z.string(),
  text: optionalStringSchema,
  /** Text that opencode added. */
  synthetic: lenient(z.boolean()),
  tool: optionalStringSchema,
  callID: optionalStringSchema,
  state: lenient(z.object({ status: z.string(), input: objectSchema, error: optionalStringSchema })),
})
const messageSchema = z.object({
  role: z.enum(['user', 'assistant']),
  time: z.object({ created: z.number(), completed: lenient(z.number()) }),
  finish: optionalStringSchema,
  error: lenient(z.object({ name: optionalStringSchema })),
  tokens: lenient(
    z.object({
      input: countSchema,
      output: countSchema,
      reasoning: countSchema,
      cache: z.object({ read: countSchema, write: countSchema }),
    }),
  ),
  parts: z.array(partSchema),
})

type Message = z.output<typeof messageSchema>

export function parseSession(row: SessionRow): TranscriptEvent {
  const [cwd, title, version] = [row.directory, row.title, row.version].map((value) =>
    optionalStringSchema.parse(value),
  )
  return { type: 'details', details: { cwd, version, title: PLACEHOLDER_TITLE.test(title ?? '') ? undefined : title } }
}

function getTurnState({ error, finish, time, parts }: Message): TurnState {
  if (error) return error.name === 'MessageAbortedError' ? 'interrupted' : 'failed'
  if (!time.completed) return 'working'
  if (parts.some(({ state }) => REJECTION.test(state?.error ?? ''))) return 'interrupted'
  return finish === 'tool-calls' || parts.some(({ tool }) => tool) ? 'working' : 'done'
}

export function parseMessage({ id, data, parts }: MessageRow): TranscriptEvent[] {
  const record = { ...objectSchema.parse(parseJsonOrUndefined(data)), parts: parseJsonOrUndefined(parts) }
  return parseRecord(messageSchema, record, (message) => {
    const { role, time, tokens } = message
    const at = time.created
    const texts = message.parts.flatMap(({ type, text, synthetic }) =>
      type === 'text' && text && !synthetic ? text : [],
    )
    const events: TranscriptEvent[] = [{ type: 'message', at, role, text: texts.join('\n\n') }]
    if (role === 'user') return events
    for (const { tool: name, callID = '', state } of message.parts) {
      if (name && state && ['pending', 'running'].includes(state.status))
        events.push({
          type: 'toolCall',
          at,
          id: callID,
          name,
          input: { file_path: state.input.filePath, ...state.input },
        })
    }
    if (tokens) {
      const { input, output, reasoning, cache } = tokens
      const counts = { input, output: output + reasoning, cacheRead: cache.read, cacheWrite: cache.write }
      events.push({ type: 'tokens', at, id, counts })
    }
    return [...events, { type: 'turn', at: time.completed ?? at, state: getTurnState(message) }]
  })
}
