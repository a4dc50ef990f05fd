import { EventLoopGate } from '../../../../platform/event-loop-gate.ts'
import type { PermissionRequestHandler } from '../../agent.ts'
import {
  type ClaudeDecision,
  getTerminalAnswers,
  isSameMode,
  toClaudeDecision,
  toPermissionRequest,
} from '../permissions.ts'
import type { ClaudeSessionTracker } from '../tracker.ts'
import type { HookEvent } from './events.ts'

/** Each change of the tracker recomputes the session list, and many hooks can connect in one iteration. */
const trackerGate = new EventLoopGate()

/** Applies `event` to `tracker`. For a terminal's PermissionRequest, also resolves with the user's decision, if any. */
export async function relayHookEvent(
  tracker: ClaudeSessionTracker,
  handler: PermissionRequestHandler,
  event: HookEvent,
  disconnectSignal: AbortSignal,
): Promise<ClaudeDecision | undefined> {
  await trackerGate.waitForTurn()
  const { hook_event_name: name, session_id: id, tool_name: toolName, tool_input: input, ...payload } = event.payload
  // Only the `cli` entrypoint is known to prompt while the hook runs. Any other might block on it.
  const entrypoint = event.sender.entrypoint ?? tracker.findSession(id)?.entrypoint ?? 'cli'
  if (name !== 'PermissionRequest' || entrypoint !== 'cli' || !toolName || !input) {
    return void tracker.handleHookEvent(event)
  }

  const heldRequest = tracker.holdRequest(event)
  const tracked = tracker.findSession(id)
  const session = tracked?.snapshot
  if (!heldRequest || !tracked || !session || heldRequest.signal.aborted) return void heldRequest?.release('released')

  const controller = new AbortController()
  const abortRequest = (): void => controller.abort()
  for (const signal of [disconnectSignal, heldRequest.signal]) signal.addEventListener('abort', abortRequest)
  let decision: ClaudeDecision | undefined
  try {
    const call = {
      toolName,
      input,
      suggestions: payload.permission_suggestions,
      fromSubagent: payload.agent_id !== undefined,
    }
    const request = toPermissionRequest(call)
    request.userPrompt = tracked.requestContext.getUserPrompt(event.payload, tracked.transcript.summary)
    request.cwd = payload.cwd
    Object.assign(request.offeredAnswers, getTerminalAnswers(call, request.action))
    const answer = disconnectSignal.aborted ? undefined : await handler.ask(request, session, controller.signal)
    decision = answer && toClaudeDecision(call, answer)
    if (controller.signal.aborted) return undefined
    const expectedMode = answer?.choice === 'allow' && answer.mode
    if (expectedMode) {
      // Claude Code silently keeps its mode if the requested one is unavailable, as `auto` is for some models.
      void tracked.requestContext.waitForMode(toolName).then((mode) => {
        if (!isSameMode(expectedMode, mode ?? '')) handler.reportModeFailure(session, expectedMode, mode !== undefined)
      })
    }
    return decision
  } finally {
    const isAnswered = disconnectSignal.aborted ? disconnectSignal.reason !== 'timeout' : decision !== undefined
    void trackerGate.waitForTurn().then(() => heldRequest.release(isAnswered ? 'answered' : 'released'))
  }
}
