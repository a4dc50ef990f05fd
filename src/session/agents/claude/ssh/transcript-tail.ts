import { parseJsonOrUndefined } from '../../shared/fields.ts'
import type { HookPayload } from '../hooks/events.ts'
import { findLastReply } from '../transcripts/last-reply.ts'
import { parseTranscriptLine, type TranscriptLine } from '../transcripts/lines.ts'
import { applyTranscriptLine, type TranscriptSummary } from '../transcripts/summary.ts'

export function summarizeLines(rawLines: string[]): { lines: TranscriptLine[]; summary: TranscriptSummary } {
  const lines = rawLines.flatMap((text) => parseTranscriptLine(parseJsonOrUndefined(text)) ?? [])
  const summary: TranscriptSummary = { tools: [] }
  for (const line of lines) applyTranscriptLine(summary, line, 0)
  return { lines, summary }
}

/** Returns the hook payload that ended the last turn in `rawLines`, the end of a transcript, if that turn is over. */
export function inferTurnEnd(sessionId: string, rawLines: string[]): HookPayload | undefined {
  const { lines, summary } = summarizeLines(rawLines)
  const { turn, cwd } = summary
  if (turn?.status !== 'done' && turn?.status !== 'aborted') return undefined
  return {
    hook_event_name: turn.status === 'done' ? 'Stop' : turn.failed ? 'StopFailure' : 'Interrupt',
    session_id: sessionId,
    cwd,
    prompt_id: turn.promptId,
    last_assistant_message: findLastReply(lines.toReversed()),
  }
}
