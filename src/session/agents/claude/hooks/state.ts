import { createHash } from 'node:crypto'
import type { SessionStatus, ToolLabel } from '../../../../protocol/session-status.ts'
import { endsWithQuestion } from '../../question.ts'
import { createToolLabel, formatReplyPreview } from '../../shared/labels.ts'
import { isInteractiveTool } from '../labels.ts'
import type { TranscriptLine } from '../transcripts/lines.ts'
import type { TurnState } from '../transcripts/summary.ts'
import type { HookPayload } from './events.ts'

export interface PendingRequest {
  id: number
  /** A PermissionRequest has no `tool_use_id`, so it is matched by a hash of the agent id, tool name and input. */
  signature: string
  tool: ToolLabel
  agentId?: string
  promptId?: string
  requestedAt: number
  /**
   * `held`: the hook is blocked on Bori. `released`: only the terminal prompts. `answered`: resolved, but retained so
   * that the end of its call does not resolve an identical request.
   */
  stage: 'held' | 'released' | 'answered'
}

interface ToolCall {
  id: string
  signature: string
  tool: ToolLabel
  /** Already allowed or denied. */
  isSettled: boolean
  isRunning: boolean
}

/** The state that one session's hook events imply. Events may arrive out of order or be lost. */
export interface HookState {
  turn?: TurnState
  /** Whether each recent turn has ended, by prompt id. */
  turns: Map<string, boolean>
  calls: ToolCall[]
  requests: PendingRequest[]
  hasEnded: boolean
  /** The start of `replyText`, on one line. */
  reply?: string
  replyText?: string
  endsWithQuestion?: boolean
  contextWindow?: number
}

const MAX_HISTORY_LENGTH = 128
/** The background tasks that keep the status `working`. A shell or a monitor may never exit. */
const AGENT_TASK_TYPES = new Set(['subagent', 'workflow'])

export function createHookState(): HookState {
  return { turns: new Map(), calls: [], requests: [], hasEnded: false }
}

function computeCallSignature(name: string, input: object, agentId = ''): string {
  // The input of a question or a plan changes once it is answered.
  const entries = isInteractiveTool(name) ? [] : Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1))
  return createHash('sha1')
    .update(JSON.stringify([agentId, name, entries]))
    .digest('base64')
}

function recordCall(
  state: HookState,
  id: string,
  name: string,
  input: Record<string, unknown>,
  agentId?: string,
): ToolCall {
  const existing = state.calls.find((call) => call.id === id)
  if (existing) return existing
  const signature = computeCallSignature(name, input, agentId)
  const call = { id, signature, tool: createToolLabel(name, input), isSettled: false, isRunning: true }
  state.calls = [...state.calls.slice(-MAX_HISTORY_LENGTH), call]
  return call
}

/** Removes at most one request per `call`, so that identical parallel requests resolve separately. */
function settleCall(state: HookState, call: ToolCall): void {
  if (call.isSettled) return
  call.isSettled = true
  const matchingRequests = state.requests.filter((request) => request.signature === call.signature)
  const settledRequest = matchingRequests.find((request) => request.stage === 'answered') ?? matchingRequests[0]
  state.requests = state.requests.filter((request) => request !== settledRequest)
}

function recordTurn(state: HookState, promptId: string | undefined, hasEnded: boolean): void {
  if (!promptId) return
  state.turns.set(promptId, hasEnded)
  if (state.turns.size > MAX_HISTORY_LENGTH) state.turns.delete(state.turns.keys().next().value ?? '')
}

function setReply(state: HookState, text: string): void {
  state.reply = formatReplyPreview(text) || undefined
  state.replyText = text || undefined
  state.endsWithQuestion = endsWithQuestion(text)
}

function recordActivity(state: HookState, payload: HookPayload, nowMs: number): void {
  const { prompt_id: promptId, agent_id: agentId } = payload
  const { turn } = state
  if (agentId) {
    if (turn?.status === 'working') turn.updatedAt = nowMs
    return
  }
  if (promptId && state.turns.get(promptId)) return
  recordTurn(state, promptId, false)
  const isSameTurn = turn?.status === 'working' && turn.promptId === promptId
  if (!isSameTurn) {
    setReply(state, '')
    for (const call of state.calls) call.isRunning &&= call.id === payload.tool_use_id
  }
  state.turn = { status: 'working', since: isSameTurn ? turn.since : nowMs, updatedAt: nowMs, promptId }
}

function endTurn(state: HookState, payload: HookPayload, status: SessionStatus, nowMs: number): void {
  const promptId = payload.prompt_id
  const isSuperseded = promptId !== undefined && state.turns.has(promptId) && state.turn?.promptId !== promptId
  recordTurn(state, promptId, true)
  state.requests = state.requests.filter((request) => request.agentId || request.promptId !== promptId)
  if (isSuperseded) return
  for (const call of state.calls) call.isRunning = false
  setReply(state, payload.last_assistant_message ?? '')
  const background = payload.background_tasks?.some(
    ({ type = '', status: taskStatus }) => AGENT_TASK_TYPES.has(type) && taskStatus === 'running',
  )
  state.turn = background
    ? { status: 'working', since: state.turn?.since ?? nowMs, updatedAt: nowMs, promptId, background }
    : { status, since: nowMs, updatedAt: nowMs, promptId, failed: payload.hook_event_name === 'StopFailure' }
}

export function applyHookEvent(state: HookState, payload: HookPayload, nowMs: number): void {
  const { tool_use_id: id, tool_name: name = '', tool_input: input = {}, agent_id: agentId } = payload
  if (!agentId) state.contextWindow = payload.context_window?.context_window_size ?? state.contextWindow
  switch (payload.hook_event_name) {
    case 'SessionStart':
      state.hasEnded = false
      break
    case 'SessionEnd':
      state.hasEnded = true
      break
    case 'UserPromptSubmit':
    case 'PermissionRequest':
      recordActivity(state, payload, nowMs)
      break
    case 'PreToolUse':
      if (id) recordCall(state, id, name, input, agentId)
      recordActivity(state, payload, nowMs)
      break
    case 'PostToolUse':
    case 'PostToolUseFailure':
      if (id) settleCall(state, Object.assign(recordCall(state, id, name, input, agentId), { isRunning: false }))
      recordActivity(state, payload, nowMs)
      break
    case 'SubagentStop':
      state.requests = state.requests.filter((request) => !agentId || request.agentId !== agentId)
      break
    case 'Stop':
    case 'StopFailure':
    case 'Interrupt':
      if (!agentId) endTurn(state, payload, payload.hook_event_name === 'Stop' ? 'done' : 'aborted', nowMs)
      break
  }
}

export function addPendingRequest(state: HookState, id: number, payload: HookPayload, nowMs: number): PendingRequest {
  const { tool_name: name = '', tool_input: input = {}, agent_id: agentId, prompt_id: promptId } = payload
  const signature = computeCallSignature(name, input, agentId)
  const request: PendingRequest = {
    id,
    signature,
    tool: createToolLabel(name, input),
    agentId,
    promptId,
    requestedAt: nowMs,
    stage: 'held',
  }
  const isRelevant = (other: PendingRequest): boolean => other.stage !== 'answered' || other.promptId === promptId
  state.requests = [...state.requests.filter(isRelevant).slice(-MAX_HISTORY_LENGTH), request]
  return request
}

/** Applies the tool calls of `line`. The transcript is the first input to show an approval in the terminal. */
export function applyToolCallLine(state: HookState, line: TranscriptLine): void {
  if (line.sidechain) return
  if (line.kind === 'reply') for (const { id, name, input } of line.tools) recordCall(state, id, name, input)
  const ids = line.kind === 'tool-results' ? line.ids : line.kind === 'tool-started' ? [line.id] : []
  for (const call of state.calls.filter(({ id }) => ids.includes(id))) {
    settleCall(state, call)
    if (line.kind === 'tool-results') call.isRunning = false
  }
}
