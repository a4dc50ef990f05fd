import type { AttachmentSummary, UserItem } from '../../protocol/chat.ts'
import type { FormPrompt, PromptResponse, ToolPrompt } from '../../protocol/permissions.ts'
import type { TurnFailure } from './failures.ts'
import type { UserMessageContent } from './stream.ts'

/** Shows `prompt` to the user. Resolves with undefined if `signal` aborts first. */
export type PromptPresenter = (
  prompt: ToolPrompt | FormPrompt,
  signal: AbortSignal,
) => Promise<PromptResponse | undefined>

export interface OutgoingMessage {
  text: string
  /** The id of its item, and the `turnId` of its turn's events. Defaults to a new UUID. */
  id?: string
  /** The content sent to Claude, if it differs from `text`. */
  content?: UserMessageContent
  attachments?: AttachmentSummary[]
  /** Replaces `content` if the API rejects that. `notice` is shown if the turn then succeeds. */
  fallback?: { content: UserMessageContent; notice: string }
  /** Shows this turn's prompts instead of a bubble. The sender has no window, so it cannot await a pending restart. */
  presenter?: PromptPresenter
  /** Aborting it removes the message from the queue, or stops its turn. */
  signal?: AbortSignal
}

export interface TurnResult {
  /** The last reply of the turn. */
  reply: string
  isStopped: boolean
  failure?: TurnFailure
}

export interface ConversationTurn {
  message: OutgoingMessage
  item: UserItem
  /** The uuid of the message that Claude Code has, or will have. */
  uuid: string
  /** `queued`: written, but behind a turn that a background task has started. */
  phase: 'starting' | 'written' | 'queued' | 'running'
  /** The uuid of a failed attempt, to remove from Claude's context before this one is written. */
  rewindUuid?: string
  /** Sent instead of the message when an earlier attempt remains in Claude's context. */
  retryContent?: UserMessageContent
  /** The item is already shown, above the output of an earlier attempt. */
  keepsPosition?: boolean
  usesFallback?: boolean
  hasOutput?: boolean
  /** The user has stopped it, so an exit of the process is not a failure. */
  isInterrupted?: boolean
  /** Earlier background tasks were running, so a subagent's request may belong to another turn. */
  sharesProcess?: boolean
  reply: string
  resolve(result: TurnResult): void
}
