import { toSingleLine } from '../../../common/single-line.ts'
import type { ToolLabel } from '../../../protocol/session-status.ts'
import type { QuotaUsage } from '../../../protocol/usage.ts'
import { endsWithQuestion } from '../question.ts'
import { type ConversationDetails, mergeDetails, type TranscriptEvent, type TurnState } from './events.ts'
import { createToolLabel, formatReplyPreview, MAX_TITLE_LENGTH } from './labels.ts'

/** The state of a conversation after a sequence of events. Its size does not depend on the conversation's. */
export class ConversationSummary {
  details: ConversationDetails = {}
  firstPrompt: string | undefined
  /** Undefined if no event was recognized. */
  turn: { state: TurnState; since: number } | undefined
  /** The time of the last event that cannot occur while a dialog is open. */
  progressAt = 0
  reply: { preview: string; endsWithQuestion: boolean } | undefined
  contextTokens: number | undefined
  contextWindow: number | undefined
  quota: QuotaUsage[] = []
  hasUnknownRecords = false
  /** When each open dialog opened, by id. */
  readonly dialogs = new Map<string, number>()
  readonly pendingTools = new Map<string, ToolLabel>()
  #endsWithReply = false

  apply(event: TranscriptEvent): void {
    switch (event.type) {
      case 'details':
        mergeDetails(this.details, event.details)
        break
      case 'message':
        this.#applyMessage(event)
        break
      case 'toolCall':
        this.setTurnState('working', event.at)
        this.pendingTools.set(event.id, createToolLabel(event.name, event.input))
        this.#endsWithReply = false
        break
      case 'toolResult':
        if (this.pendingTools.delete(event.id)) this.progressAt = Math.max(this.progressAt, event.at)
        break
      case 'dialog':
        if (event.isOpen) this.dialogs.set(event.id, event.at)
        else this.dialogs.delete(event.id)
        break
      case 'stepEnd':
        if (this.#endsWithReply && this.turn?.state === 'working') this.setTurnState('done', event.at)
        break
      case 'exit':
        if (this.turn?.state === 'working') this.setTurnState('interrupted', event.at)
        break
      case 'turn':
        this.setTurnState(event.state, event.at)
        break
      case 'tokens':
        this.contextTokens = Object.values(event.counts).reduce((sum, count) => sum + count) || this.contextTokens
        break
      case 'contextWindow':
        this.contextWindow = event.tokenCount
        break
      case 'unknownRecord':
        this.hasUnknownRecords = true
        break
      case 'quota':
        this.quota = event.windows
    }
  }

  setTurnState(state: TurnState, at: number): void {
    this.progressAt = Math.max(this.progressAt, at)
    if (state !== this.turn?.state) this.turn = { state, since: at }
    if (state === 'working') return
    this.dialogs.clear()
    this.pendingTools.clear()
  }

  #applyMessage({ role, text, at }: Extract<TranscriptEvent, { type: 'message' }>): void {
    this.#endsWithReply = role === 'assistant'
    if (role === 'user') {
      this.firstPrompt ||= toSingleLine(text, MAX_TITLE_LENGTH)
      this.reply = undefined
      this.setTurnState('working', at)
    } else if (text.trim()) {
      this.reply = { preview: formatReplyPreview(text), endsWithQuestion: endsWithQuestion(text) }
    }
  }
}
