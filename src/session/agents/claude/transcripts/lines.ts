import type { TokenCounts } from '../../../../protocol/usage.ts'

/** The session metadata that most lines carry. */
export interface TranscriptLineContext {
  /** Milliseconds since the epoch. */
  timestamp?: number
  uuid?: string
  /** The turn's id, which hook payloads carry too. */
  promptId?: string
  cwd?: string
  branch?: string
  /** `cli` in a terminal, `sdk-cli` for `claude -p`. */
  entrypoint?: string
  /** The line belongs to a subagent. */
  sidechain: boolean
}

export interface ToolUse {
  id: string
  name: string
  input: Record<string, unknown>
}

type LineContent =
  /** A user message. `text` is empty for an image-only message. */
  | { kind: 'prompt'; text: string }
  /** A user message sent during a turn, which continues. */
  | { kind: 'interjection'; text: string }
  /** A slash command or a `!` shell line, as typed. */
  | { kind: 'command'; text: string }
  /** The output of a command that did not reach the model. */
  | { kind: 'command-output' }
  /** A turn that Claude Code started itself, such as when a background task ends. */
  | { kind: 'wake' }
  /** One content block of an assistant message. The blocks of one message share `messageId`. */
  | {
      kind: 'reply'
      messageId?: string
      text: string
      tools: ToolUse[]
      stopReason?: string
      /** The synthetic reply that resuming appends after an interruption. */
      isPlaceholder: boolean
      contextTokens?: number
      /** The usage of the whole message. */
      tokens: TokenCounts
      /** Set on a line that was copied from another session. */
      requestSessionId?: string
      failed: boolean
    }
  | { kind: 'tool-results'; ids: string[] }
  /** A tool was allowed and began to run. */
  | { kind: 'tool-started'; id: string }
  | { kind: 'interrupted' }
  /** `backgroundAgents` counts the running subagents and workflows. */
  | { kind: 'turn-ended'; backgroundAgents: number }
  | { kind: 'compacted' }
  /**
   * A user-defined (`custom`) title takes precedence over a generated one. A title with `leafUuid` describes the
   * conversation that contains that line, which is often another session's.
   */
  | { kind: 'title'; text: string; custom: boolean; leafUuid?: string }

export type TranscriptLine = TranscriptLineContext & LineContent

type JsonObject = Record<string, unknown>

const isJsonObject = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null
export const toObject = (value: unknown): JsonObject => (isJsonObject(value) ? value : {})
const toNonEmptyString = (value: unknown): string | undefined =>
  typeof value === 'string' && value ? value : undefined
const toCount = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0)

const RELEVANT_TYPE = /^(?:user|assistant|system|attachment|call-started|ai-title|custom-title|summary)$/
const QUEUED_COMMAND_TYPE = 'queued_command'
// Matches the `type` of the line or of its attachment. Only scalar values may precede it, so it is not a nested key.
const TYPE_PREFIX = /^\{(?:"\w+": ?(?:"[^"\\]*"|[\w.]+), ?)*?(?:"attachment": ?(\{))?"type": ?"([^"\\]*)"/

/** The length of the prefix that `isSkippable` needs. */
/** Whether `linePrefix` proves the line irrelevant. About 90% of a transcript is, and is never decoded. */
export function isSkippable(linePrefix: string): boolean {
  const [, inAttachment, type] = TYPE_PREFIX.exec(linePrefix) ?? []
  return type !== undefined && (inAttachment ? type !== QUEUED_COMMAND_TYPE : !RELEVANT_TYPE.test(type))
}

/** Validates each field separately, so that a malformed field does not discard the line. */
export function parseTranscriptLine(value: unknown): TranscriptLine | undefined {
  const raw = toObject(value)
  const content = parseContent(raw)
  if (!content) return undefined
  return Object.assign(content, {
    timestamp: Date.parse(toNonEmptyString(raw.timestamp) ?? '') || undefined,
    uuid: toNonEmptyString(raw.uuid),
    promptId: toNonEmptyString(raw.promptId),
    cwd: toNonEmptyString(raw.cwd),
    // Claude Code writes HEAD outside a repository.
    branch: raw.gitBranch === 'HEAD' ? undefined : toNonEmptyString(raw.gitBranch),
    entrypoint: toNonEmptyString(raw.entrypoint),
    sidechain: raw.isSidechain === true,
  })
}

function parseContent(raw: JsonObject): LineContent | undefined {
  switch (raw.type) {
    case 'user':
      return parseUserContent(raw)
    case 'assistant':
      return parseReplyContent(raw)
    case 'system':
      return parseSystemContent(raw)
    case 'attachment':
      return parseQueuedContent(toObject(raw.attachment))
    case 'call-started':
      return { kind: 'tool-started', id: toNonEmptyString(raw.toolUseId) ?? '' }
    case 'ai-title':
    case 'custom-title':
    case 'summary': {
      const text = toNonEmptyString(raw.customTitle ?? raw.aiTitle ?? raw.summary)
      return text
        ? { kind: 'title', text, custom: raw.type === 'custom-title', leafUuid: toNonEmptyString(raw.leafUuid) }
        : undefined
    }
    default:
      return undefined
  }
}

function parseSystemContent(raw: JsonObject): LineContent | undefined {
  if (raw.subtype === 'turn_duration') {
    return {
      kind: 'turn-ended',
      backgroundAgents: toCount(raw.pendingBackgroundAgentCount) + toCount(raw.pendingWorkflowCount),
    }
  }
  if (raw.subtype === 'compact_boundary') return { kind: 'compacted' }
  return raw.subtype === 'local_command' ? { kind: 'command-output' } : undefined
}

/** A reply sent from Bori has the origin `plugin` with `asUser`. */
function isUserOrigin(origin: unknown): boolean {
  const { kind, asUser } = toObject(origin)
  return kind === 'human' || asUser === true
}

/** Ignores the messages that other sessions and finished tasks enqueue. */
function parseQueuedContent({
  type,
  commandMode = 'prompt',
  origin,
  isMeta,
  prompt,
}: JsonObject): LineContent | undefined {
  const isUserInput =
    type === QUEUED_COMMAND_TYPE &&
    commandMode === 'prompt' &&
    (origin === undefined || isUserOrigin(origin)) &&
    !isMeta
  return isUserInput ? { kind: 'interjection', text: joinTextBlocks(getContentBlocks(prompt)) } : undefined
}

export function getContentBlocks(content: unknown): JsonObject[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }]
  return Array.isArray(content) ? content.filter(isJsonObject) : []
}

const INJECTED_BLOCK = /^\s*<(?:system-reminder|ide_\w+)>[\s\S]*<\/(?:system-reminder|ide_\w+)>\s*$/

export function joinTextBlocks(blocks: JsonObject[]): string {
  return blocks
    .flatMap((block) => (block.type === 'text' && toNonEmptyString(block.text)) || [])
    .filter((text) => !INJECTED_BLOCK.test(text))
    .join('\n')
}

export function getTagContent(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`)
  const end = text.indexOf(`</${tag}>`, start)
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end)
}

function parseUserContent(raw: JsonObject): LineContent | undefined {
  const blocks = getContentBlocks(toObject(raw.message).content)
  const text = joinTextBlocks(blocks)
  if (text.startsWith('[Request interrupted by user')) return { kind: 'interrupted' }
  const ids = blocks.flatMap((block) =>
    block.type === 'tool_result' ? (toNonEmptyString(block.tool_use_id) ?? '') : [],
  )
  if (ids.length > 0) return { kind: 'tool-results', ids }
  if (raw.isMeta === true || raw.isCompactSummary === true || blocks.length === 0) return undefined
  if ((raw.promptSource === 'system' && !isUserOrigin(raw.origin)) || text.startsWith('<task-notification>')) {
    // A notice that is only recorded, such as the one after the first turn of a `/fork`, starts no turn.
    return raw.queueTranscriptOnly === true ? undefined : { kind: 'wake' }
  }
  if (/^<(?:local-command|bash)-std(?:out|err)>/.test(text)) return { kind: 'command-output' }
  if (text.startsWith('<local-command-caveat>')) return undefined
  if (text.startsWith('<bash-input>')) return { kind: 'command', text: `!${getTagContent(text, 'bash-input') ?? ''}` }
  const command = text.startsWith('<command-') && getTagContent(text, 'command-name')
  if (command) return { kind: 'command', text: `${command} ${getTagContent(text, 'command-args') ?? ''}`.trim() }
  return { kind: 'prompt', text }
}

function parseReplyContent(raw: JsonObject): LineContent {
  const message = toObject(raw.message)
  const usage = toObject(message.usage)
  const blocks = getContentBlocks(message.content)
  const tokens = {
    input: toCount(usage.input_tokens),
    output: toCount(usage.output_tokens),
    cacheRead: toCount(usage.cache_read_input_tokens),
    cacheWrite: toCount(usage.cache_creation_input_tokens),
  }
  return {
    kind: 'reply',
    messageId: toNonEmptyString(message.id),
    text: joinTextBlocks(blocks),
    tools: blocks
      .filter((block) => block.type === 'tool_use')
      .map((block) => ({
        id: toNonEmptyString(block.id) ?? '',
        name: toNonEmptyString(block.name) ?? '',
        input: toObject(block.input),
      })),
    stopReason: toNonEmptyString(message.stop_reason),
    isPlaceholder: message.model === '<synthetic>' && raw.isApiErrorMessage !== true,
    contextTokens: tokens.input + tokens.cacheRead + tokens.cacheWrite || undefined,
    tokens,
    requestSessionId: toNonEmptyString(raw.requestSessionId),
    failed: raw.isApiErrorMessage === true,
  }
}
