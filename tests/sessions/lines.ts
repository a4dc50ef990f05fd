import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { writePrivateFile } from '../../src/platform/files.ts'

/** Returns builders of transcript lines in Claude Code's format, including its key order. */
export function createLineFactory(sessionId: string, context: Record<string, unknown> = {}) {
  const getCommonFields = (timestampMs: number) => ({
    timestamp: new Date(timestampMs).toISOString(),
    entrypoint: 'cli',
    cwd: '/work/shop',
    sessionId,
    gitBranch: 'main',
    ...context,
  })
  const chainFields = { parentUuid: null, isSidechain: false }
  const user = (content: unknown, timestampMs: number, overrides = {}) => ({
    ...chainFields,
    type: 'user',
    message: { role: 'user', content },
    ...overrides,
    ...getCommonFields(timestampMs),
  })
  const assistant = (block: object, stop_reason: string | null, timestampMs: number, overrides = {}) => ({
    ...chainFields,
    message: {
      id: `msg_${timestampMs}`,
      type: 'message',
      role: 'assistant',
      content: [block],
      stop_reason,
      usage: { input_tokens: 2_000, cache_read_input_tokens: 48_000, output_tokens: 20 },
    },
    type: 'assistant',
    ...overrides,
    ...getCommonFields(timestampMs),
  })
  return {
    user,
    prompt: (text: string, timestampMs = Date.now()) => user(text, timestampMs),
    reply: (text: string, timestampMs = Date.now()) => assistant({ type: 'text', text }, 'end_turn', timestampMs),
    apiError: (text: string, timestampMs = Date.now()) =>
      assistant({ type: 'text', text }, 'stop_sequence', timestampMs, { isApiErrorMessage: true }),
    toolUse: (id: string, name: string, input: object, timestampMs = Date.now()) =>
      assistant({ type: 'tool_use', id, name, input }, 'tool_use', timestampMs),
    toolStarted: (id: string, timestampMs = Date.now()) => ({
      type: 'call-started',
      toolUseId: id,
      timestamp: getCommonFields(timestampMs).timestamp,
    }),
    toolResult: (id: string, content = 'ok', timestampMs = Date.now()) =>
      user([{ tool_use_id: id, type: 'tool_result', content }], timestampMs),
    interrupted: (timestampMs = Date.now()) =>
      user([{ type: 'text', text: '[Request interrupted by user]' }], timestampMs),
    turnEnded: (timestampMs = Date.now(), pendingBackgroundAgentCount?: number) => ({
      ...chainFields,
      type: 'system',
      subtype: 'turn_duration',
      pendingBackgroundAgentCount,
      ...getCommonFields(timestampMs),
    }),
    /** A user message sent during a turn. */
    queued: (prompt: unknown, timestampMs = Date.now(), overrides = {}) => ({
      ...chainFields,
      attachment: { type: 'queued_command', prompt, commandMode: 'prompt', origin: { kind: 'human' }, ...overrides },
      type: 'attachment',
      ...getCommonFields(timestampMs),
    }),
    title: (aiTitle: string) => ({ type: 'ai-title', aiTitle, sessionId }),
    customTitle: (customTitle: string) => ({ type: 'custom-title', customTitle, sessionId }),
    blob: (bytes: number) => ({ type: 'api-request-blob', body: 'x'.repeat(bytes) }),
    attachment: (bytes: number) => ({ ...chainFields, attachment: { type: 'user', text: 'x'.repeat(bytes) } }),
  }
}

export const toJsonl = (...lines: unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('')

/** Appends `lines` to the transcript of session `id`, and writes its registry `entry` if given. */
export function writeSession(
  claudeConfig: string,
  id: string,
  lines: object[],
  entry?: { pid: number } & Record<string, unknown>,
) {
  const directory = join(claudeConfig, 'projects', `-work-${id}`)
  mkdirSync(directory, { recursive: true })
  appendFileSync(join(directory, `${id}.jsonl`), toJsonl(...lines))
  if (!entry) return
  const fullEntry = { sessionId: id, entrypoint: 'cli', statusUpdatedAt: Date.now(), ...entry }
  writePrivateFile(join(claudeConfig, 'sessions', `${entry.pid}.json`), JSON.stringify(fullEntry))
}
