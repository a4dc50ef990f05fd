import type { QuotaUsage, TokenCounts } from '../../../protocol/usage.ts'

export type TurnState = 'working' | 'done' | 'failed' | 'interrupted'

export interface ConversationDetails {
  cwd?: string
  branch?: string
  title?: string
  /** The version of the agent that wrote the conversation. */
  version?: string
  isHeadless?: boolean
  isSubagent?: boolean
}

/** One fact from any agent's record of a conversation. `at` is in epoch milliseconds. */
export type TranscriptEvent =
  | { type: 'details'; details: ConversationDetails }
  /** A later message with the same `id` replaces this one. */
  | { type: 'message'; at: number; role: 'user' | 'assistant'; text: string; id?: string }
  | { type: 'toolCall'; at: number; id: string; name: string; input: Record<string, unknown> }
  | { type: 'toolResult'; at: number; id: string }
  /** A dialog opened or closed. */
  | { type: 'dialog'; at: number; id: string; isOpen: boolean }
  /** One model call ended. That ends the turn if the call produced a reply and no tool call. */
  | { type: 'stepEnd'; at: number }
  /** The process exited, which interrupts a running turn. */
  | { type: 'exit'; at: number }
  | { type: 'turn'; at: number; state: TurnState }
  /** The tokens of the model call `id`. */
  | { type: 'tokens'; at: number; id: string; counts: TokenCounts }
  | { type: 'contextWindow'; tokenCount: number }
  /** A record that Bori depends on has an unexpected shape. */
  | { type: 'unknownRecord' }
  | { type: 'quota'; windows: QuotaUsage[] }

/** Copies the values of `source` that are set into `target`. `isHeadless` is also cleared, as when a run is resumed. */
export function mergeDetails(target: ConversationDetails, source: ConversationDetails): void {
  for (const [key, value] of Object.entries(source)) if (value) Object.assign(target, { [key]: value })
  if (source.isHeadless === false) target.isHeadless = undefined
}
