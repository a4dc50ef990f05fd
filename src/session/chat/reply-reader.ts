import { randomUUID } from 'node:crypto'
import { stripVTControlCharacters } from 'node:util'
import type { ChatActivity, ChatChange, ChatItem, RetryStatus, ToolItem } from '../../protocol/chat.ts'
import { createApiFailure, createRetryStatus, failureMessages, type TurnFailure } from './failures.ts'
import type { StreamMessage, StreamMessageByKind } from './stream.ts'

/** The maximum stored length of a tool's input or output, or of a notice. */
const MAX_TEXT_LENGTH = 8000
const SUMMARY_FIELDS = ['command', 'file_path', 'pattern', 'url', 'query', 'skill', 'description', 'path']
/** `terminal_reason` values that need no explanation when `is_error` is false. */
const ORDINARY_TERMINAL_REASONS = ['completed', 'aborted_streaming', 'aborted_tools', 'background_requested']

const truncateText = (value: string, maxLength: number): string =>
  value.length > maxLength ? `${value.slice(0, maxLength)}…` : value
const putItem = (item: ChatItem): ChatChange => ({ type: 'put', item })

function createToolItem(id: string, name: string, input: Record<string, unknown>): ToolItem {
  const summary = [...SUMMARY_FIELDS.map((field) => input[field]), ...Object.values(input)].find(
    (value) => typeof value === 'string',
  )
  const json = truncateText(JSON.stringify(input, null, 2), MAX_TEXT_LENGTH)
  return { kind: 'tool', id, name, summary: truncateText(summary ?? '', 200), input: json, state: 'running' }
}

function formatToolOutput(content: unknown): string {
  if (!Array.isArray(content)) return String(content ?? '')
  return content.map((block) => block?.text ?? `[${block?.type}]`).join('\n')
}

function putNotice(content: string | false | undefined): ChatChange[] {
  const plainText = stripVTControlCharacters(content || '').trim()
  return plainText
    ? [putItem({ kind: 'notice', id: randomUUID(), text: truncateText(plainText, MAX_TEXT_LENGTH) })]
    : []
}

export interface TurnOutcome {
  failure?: TurnFailure
  isStopped: boolean
  /** The prompt never entered Claude's context. */
  isUndelivered: boolean
}

/** Reduces Claude Code's stream to changes of the chat's items. It does no I/O. */
export class ReplyReader {
  activity: ChatActivity = 'idle'
  retry?: RetryStatus
  /** The outcome of the last `result`. */
  outcome: TurnOutcome = { isStopped: false, isUndelivered: false }
  /** The text blocks of the streaming API message, by index. */
  readonly #blocks = new Map<number, { id: string; text: string; isComplete: boolean }>()
  readonly #runningTools = new Map<string, ToolItem>()
  /** This turn's item ids by message uuid, for retraction. */
  readonly #itemIds = new Map<string, string[]>()
  readonly #reportedNotices = new Set<string>()
  #hasOutput = false
  #apiError?: string
  #blockReason?: string
  #totalCostUsd = 0

  read(message: StreamMessage): ChatChange[] {
    // A subagent's steps are summarised by its tool's row.
    if ('parent_tool_use_id' in message && message.parent_tool_use_id) return []
    const changes = this.#reduce(message)
    this.#hasOutput = message.kind !== 'result' && (this.#hasOutput || changes.length > 0)
    return changes
  }

  /** Finalises the open items at the end of a turn or of the process. */
  finalizeOpenItems(): ChatChange[] {
    const replies = [...this.#blocks.values()].filter((block) => !block.isComplete)
    const changes = [
      ...replies.map(({ id, text }) => putItem({ kind: 'reply', id, text, interrupted: true })),
      ...[...this.#runningTools.values()].map((tool) => putItem({ ...tool, state: 'failed' })),
    ]
    this.#blocks.clear()
    this.#runningTools.clear()
    this.#itemIds.clear()
    this.#apiError = undefined
    this.#blockReason = undefined
    this.activity = 'idle'
    this.retry = undefined
    return changes
  }

  #reduce(message: StreamMessage): ChatChange[] {
    switch (message.kind) {
      case 'stream_event':
        return this.#reduceEvent(message)
      case 'assistant':
        return [...this.#retract(message.supersedes), ...this.#reduceAssistant(message)]
      case 'user':
        return this.#reduceToolResults(message)
      case 'result':
        return this.#reduceResult(message)
      case 'system/init':
        this.activity = 'thinking'
        return []
      case 'system/api_retry':
        this.activity = 'thinking'
        this.retry = createRetryStatus(message.attempt, message.max_retries, message.error_status ?? undefined)
        return []
      case 'system/local_command_output':
        return [putItem({ kind: 'reply', id: randomUUID(), text: stripVTControlCharacters(message.content) })]
      case 'system/informational':
        // Before any output, this means that a hook has blocked the prompt; `result` reports it as the failure.
        if (!message.prevent_continuation || this.#itemIds.size > 0) return putNotice(message.content)
        this.#blockReason = message.prompt_submit_outcome?.reason ?? message.content
        return []
      case 'system/model_refusal_fallback':
        return [...this.#retract(message.retracted_message_uuids), ...putNotice(message.content)]
      case 'system/model_refusal_no_fallback':
        return putNotice(message.content)
      case 'system/compact_boundary':
        return putNotice(failureMessages.compacted())
      case 'system/status':
        return putNotice(message.compact_error)
      case 'system/task_notification':
        return putNotice(message.status === 'failed' && message.summary)
      case 'conversation_reset':
        return putNotice(failureMessages.contextCleared())
      case 'system/session_writes_lost':
        return putNotice(failureMessages.writesLost())
      case 'auth_status':
        return this.#putNoticeOnce([...message.output, message.error ?? ''].join('\n'))
      case 'active_goal':
        return this.#putNoticeOnce(
          message.value !== null && failureMessages.activeGoal({ condition: message.value.condition }),
        )
      case 'system/notification':
        return this.#putNoticeOnce(message.text)
      case 'system/hook_response': {
        const { outcome, hook_name: name, stderr: detail } = message
        return this.#putNoticeOnce(outcome === 'error' && failureMessages.hookFailed({ name, detail }))
      }
      case 'system/plugin_install': {
        const { status, name = '', error: detail = '' } = message
        return this.#putNoticeOnce(status === 'failed' && failureMessages.pluginFailed({ name, detail }))
      }
      case 'system/files_persisted':
        return putNotice(message.failed.map(({ filename, error }) => `${filename}: ${error}`).join('\n'))
      case 'system/mirror_error':
        return this.#putNoticeOnce(message.error)
      case 'unknown':
        return this.#putNoticeOnce(message.text || failureMessages.unknownMessage({ name: message.name }))
      // Consumed by `ClaudeProcess` or `Conversation`.
      case 'command_lifecycle':
      case 'control_cancel_request':
      case 'control_request':
      case 'control_response':
      case 'keep_alive':
      case 'system/background_tasks_changed':
      case 'system/commands_changed':
      case 'system/hook_started':
      case 'system/session_state_changed':
      // Progress and duplicates of what a tool row, the task list, a failed `result` or the exit already shows.
      case 'rate_limit_event':
      case 'tool_progress':
      case 'tool_use_summary':
      case 'system/elicitation_complete':
      case 'system/hook_progress':
      case 'system/memory_recall':
      case 'system/permission_denied':
      case 'system/task_progress':
      case 'system/task_started':
      case 'system/task_updated':
      case 'system/thinking_tokens':
      case 'system/worker_shutting_down':
      // Sent only for options and requests that Bori does not use.
      case 'prompt_suggestion':
      case 'system/control_request_progress':
        return []
    }
  }

  /** Returns a notice only for the first occurrence of `content`, which `claude` may repeat at each start or turn. */
  #putNoticeOnce(content: string | false): ChatChange[] {
    if (!content || this.#reportedNotices.has(content)) return []
    this.#reportedNotices.add(content)
    return putNotice(content)
  }

  #reduceEvent({ event, abandoned_blocks: abandoned }: StreamMessageByKind<'stream_event'>): ChatChange[] {
    if (abandoned) return this.#removeBlocks((index) => index >= abandoned.from_block_index)
    if (event.type === 'message_start') {
      this.retry = undefined
      const removals = this.#removeBlocks((index) => !this.#blocks.get(index)?.isComplete)
      this.#blocks.clear()
      return removals
    }
    const delta = event.delta?.text
    if (!delta || event.index === undefined) return []
    this.activity = 'talking'
    const block = this.#blocks.get(event.index)
    if (block) {
      block.text += delta
      return [{ type: 'append', id: block.id, text: delta }]
    }
    const id = randomUUID()
    this.#blocks.set(event.index, { id, text: delta, isComplete: false })
    return [putItem({ kind: 'reply', id, text: delta, streaming: true })]
  }

  /** A broken stream is sent again from its start, so its partial text is removed. */
  #removeBlocks(shouldRemove: (index: number) => boolean): ChatChange[] {
    const removed = [...this.#blocks].filter(([index]) => shouldRemove(index))
    for (const [index] of removed) this.#blocks.delete(index)
    return removed.map(([, { id }]) => ({ type: 'remove', id }))
  }

  #retract(uuids: string[] = []): ChatChange[] {
    const ids = uuids.flatMap((uuid) => this.#itemIds.get(uuid) ?? [])
    for (const id of ids) this.#runningTools.delete(id)
    return ids.map((id) => ({ type: 'remove', id }))
  }

  #reduceAssistant(message: StreamMessageByKind<'assistant'>): ChatChange[] {
    if (message.error || message.api_error) {
      this.#apiError = (message.api_error === 'no_credential' ? message.api_error : message.error) ?? undefined
      return []
    }
    const items = message.message.content.flatMap((block): ChatItem[] => {
      if (block.type === 'tool_use' && block.id && block.name) {
        const tool = createToolItem(block.id, block.name, block.input ?? {})
        this.#runningTools.set(tool.id, tool)
        this.activity = 'working'
        return [tool]
      }
      if (block.type !== 'text' || !block.text) return []
      const streamedBlock = [...this.#blocks.values()].find(({ isComplete }) => !isComplete)
      if (streamedBlock) streamedBlock.isComplete = true
      return [{ kind: 'reply', id: streamedBlock?.id ?? randomUUID(), text: block.text }]
    })
    this.#itemIds.set(
      message.uuid ?? '',
      items.map(({ id }) => id),
    )
    return items.map(putItem)
  }

  #reduceToolResults({ message }: StreamMessageByKind<'user'>): ChatChange[] {
    return message.content.flatMap((block) => {
      const tool = this.#runningTools.get(block.tool_use_id ?? '')
      if (!tool) return []
      this.#runningTools.delete(tool.id)
      if (this.#runningTools.size === 0) this.activity = 'thinking'
      const output = truncateText(formatToolOutput(block.content), MAX_TEXT_LENGTH)
      return [putItem({ ...tool, state: block.is_error ? 'failed' : 'done', output })]
    })
  }

  #reduceResult(result: StreamMessageByKind<'result'>): ChatChange[] {
    const { terminal_reason: reason, errors = [] } = result
    const blockReason = this.#blockReason
    const isStopped = Boolean(result.is_error && reason?.startsWith('aborted'))
    let failure: TurnFailure | undefined
    if (blockReason !== undefined) failure = { text: failureMessages.blockedByHook({ reason: blockReason }) }
    else if (result.is_error && !isStopped) {
      failure = createApiFailure(
        this.#apiError,
        result.api_error_status ?? undefined,
        result.result ?? errors.join(' '),
      )
    }
    const isUndelivered = blockReason !== undefined || errors.some((error) => error.startsWith('prompt_check'))
    this.outcome = { failure, isStopped, isUndelivered }
    const isSuccess = !failure && !isStopped
    return [
      ...this.finalizeOpenItems(),
      ...putNotice(isSuccess && !this.#hasOutput && (result.result ?? undefined)),
      ...putNotice(
        isSuccess && reason && !ORDINARY_TERMINAL_REASONS.includes(reason)
          ? failureMessages.endedEarly({ reason })
          : '',
      ),
      ...this.#putUsage(result),
    ]
  }

  #putUsage(result: StreamMessageByKind<'result'>): ChatChange[] {
    const {
      usage,
      model_usage_since_last_result: usageByModel,
      total_cost_usd: totalCostUsd = 0,
      duration_ms: milliseconds = 0,
    } = result
    // Older versions report only a running total, which may restart from zero in a new process.
    const costSinceLastUsd = totalCostUsd >= this.#totalCostUsd ? totalCostUsd - this.#totalCostUsd : totalCostUsd
    const costUsd = usageByModel
      ? Object.values(usageByModel).reduce((sum, model) => sum + model.costUSD, 0)
      : costSinceLastUsd
    this.#totalCostUsd = totalCostUsd
    if (!usage || usage.output_tokens === 0) return []
    const inputTokens = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
    const outputTokens = usage.output_tokens
    return [putItem({ kind: 'usage', id: randomUUID(), inputTokens, outputTokens, costUsd, milliseconds })]
  }
}
