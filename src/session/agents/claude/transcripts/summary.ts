import { toSingleLine } from '../../../../common/single-line.ts'
import type { SessionStatus, ToolLabel } from '../../../../protocol/session-status.ts'

import { endsWithQuestion } from '../../question.ts'

import { createToolLabel, formatReplyPreview, MAX_TITLE_LENGTH } from '../../shared/labels.ts'
import { isInteractiveTool, MAX_USER_PROMPT_LENGTH } from '../labels.ts'

import type { TranscriptLine } from './lines.ts'

/** The state of a session's turn according to one input: the hooks or the transcript. */
export interface TurnState {
  status: SessionStatus
  since: number
  /** The timestamp of the turn's latest activity. */
  updatedAt: number
  promptId?: string
  /** The ids of up to eight preceding turns. */
  previousPromptIds?: string[]
  /** Aborted by an API error. */
  failed?: boolean
  /** The main agent has stopped, and subagents or workflows are still running. */
  background?: boolean
  /** The reply is complete, but a Stop hook may still be running and may continue the turn. */
  awaitsStopHooks?: boolean
  /** The last reply has text and no pending tool call. Older versions record no stop reason. */
  looksComplete?: boolean
}

/** The transcript data that a snapshot needs. */
export interface TranscriptSummary {
  turn?: TurnState
  customTitle?: string
  generatedTitle?: string
  firstPrompt?: string
  lastPrompt?: { text: string; promptId?: string }
  cwd?: string
  branch?: string
  entrypoint?: string
  reply?: string
  endsWithQuestion?: boolean
  contextTokens?: number
  /** Calls with no result yet. */
  tools: (ToolLabel & { id: string })[]
}

const FINAL_STOP_REASONS = new Set(['end_turn', 'stop_sequence', 'refusal'])

/** Mutates `summary`. `writtenAt` is the fallback for a line without a timestamp. */
export function applyTranscriptLine(summary: TranscriptSummary, line: TranscriptLine, writtenAt: number): void {
  if (line.sidechain) return
  if (line.cwd) {
    summary.cwd = line.cwd
    summary.branch = line.branch
  }
  summary.entrypoint = line.entrypoint ?? summary.entrypoint
  const previous = summary.turn
  const timestamp = line.timestamp ?? writtenAt
  const setStatus = (status: SessionStatus, overrides?: Partial<TurnState>): void => {
    const since = previous?.status === status ? previous.since : timestamp
    const promptId = line.promptId ?? previous?.promptId
    const finishedPromptId = previous?.promptId === promptId ? undefined : previous?.promptId
    const previousPromptIds = finishedPromptId
      ? [...(previous?.previousPromptIds ?? []).slice(-7), finishedPromptId]
      : previous?.previousPromptIds
    summary.turn = { status, since, updatedAt: timestamp, promptId, previousPromptIds, ...overrides }
    if (status === 'done' || status === 'aborted') summary.tools = []
  }
  const setActive = (overrides?: Partial<TurnState>): void =>
    setStatus(summary.tools.some((tool) => isInteractiveTool(tool.name)) ? 'waiting_permission' : 'working', overrides)

  switch (line.kind) {
    case 'title':
      summary[line.custom ? 'customTitle' : 'generatedTitle'] = toSingleLine(line.text, MAX_TITLE_LENGTH)
      break
    case 'prompt':
      summary.firstPrompt ||= toSingleLine(line.text, MAX_TITLE_LENGTH)
      summary.lastPrompt = { text: toSingleLine(line.text, MAX_USER_PROMPT_LENGTH), promptId: line.promptId }
      summary.tools = []
      summary.reply = undefined
      setActive({ since: timestamp })
      break
    case 'wake':
    case 'tool-started':
      setActive()
      break
    case 'tool-results':
      summary.tools = summary.tools.filter((tool) => !line.ids.includes(tool.id))
      setActive()
      break
    case 'reply':
      if (line.isPlaceholder) break
      if (line.text.trim()) summary.endsWithQuestion = line.stopReason !== 'tool_use' && endsWithQuestion(line.text)
      summary.reply = formatReplyPreview(line.text) || summary.reply
      summary.contextTokens = line.contextTokens ?? summary.contextTokens
      summary.tools.push(...line.tools.map(({ id, name, input }) => ({ id, ...createToolLabel(name, input) })))
      if (line.failed) setStatus('aborted', { failed: true })
      else if (FINAL_STOP_REASONS.has(line.stopReason ?? '') && line.tools.length === 0)
        setStatus('done', { awaitsStopHooks: true })
      else
        setActive({ looksComplete: line.text !== '' && line.stopReason !== 'tool_use' && summary.tools.length === 0 })
      break
    case 'interrupted':
      setStatus('aborted')
      break
    case 'turn-ended':
      if (line.backgroundAgents > 0) setStatus('working', { background: true })
      else if (previous?.status !== 'aborted') setStatus('done')
      break
    case 'compacted':
      summary.contextTokens = undefined
      break
  }
}
