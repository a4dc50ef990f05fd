import { toSingleLine } from '../../../../common/single-line.ts'
import { MAX_USER_PROMPT_LENGTH } from '../labels.ts'
import type { TranscriptSummary } from '../transcripts/summary.ts'
import type { HookPayload } from './events.ts'

const MAX_ENTRY_COUNT = 64
/** The events that follow a decision on the main thread. An earlier PreToolUse may be delivered late. */
const TOOL_END_EVENTS: string[] = ['PostToolUse', 'PostToolUseFailure']
const TURN_END_EVENTS: string[] = ['Stop', 'StopFailure', 'Interrupt', 'SessionEnd']

function setBounded(map: Map<string, string>, key: string, value: string): void {
  map.set(key, value)
  if (map.size > MAX_ENTRY_COUNT) map.delete(map.keys().next().value ?? '')
}

/** What one session's other hook events tell about its permission requests. */
export class RequestContext {
  readonly #userPromptsByPromptId = new Map<string, string>()
  /** A background subagent outlives its turn, and its later events carry the id of the session's current prompt. */
  readonly #userPromptsByAgentId = new Map<string, string>()
  #lastUserPrompt?: string
  #modeChecks: { toolName: string; resolve(mode: string | undefined): void }[] = []

  applyHookEvent(payload: HookPayload): void {
    const { hook_event_name: name, prompt_id: promptId, agent_id: agentId, prompt } = payload
    if (name === 'UserPromptSubmit' && promptId && prompt !== undefined && !agentId) {
      // A turn that a finished background task starts continues the user's last message.
      if (!prompt.startsWith('<task-notification>')) this.#lastUserPrompt = toSingleLine(prompt, MAX_USER_PROMPT_LENGTH)
      if (this.#lastUserPrompt) setBounded(this.#userPromptsByPromptId, promptId, this.#lastUserPrompt)
    }
    if (!agentId) {
      const isDecisive = ({ toolName }: { toolName: string }): boolean =>
        TURN_END_EVENTS.includes(name) || (TOOL_END_EVENTS.includes(name) && toolName === payload.tool_name)
      for (const check of this.#modeChecks.filter(isDecisive)) check.resolve(payload.permission_mode)
      this.#modeChecks = this.#modeChecks.filter((check) => !isDecisive(check))
      return
    }
    const userPrompt = this.#userPromptsByPromptId.get(promptId ?? '')
    if (userPrompt && !this.#userPromptsByAgentId.has(agentId))
      setBounded(this.#userPromptsByAgentId, agentId, userPrompt)
  }

  /** Returns the user's message behind the request `payload`. `transcript` covers a turn that began before the host. */
  getUserPrompt(payload: HookPayload, { lastPrompt }: TranscriptSummary): string | undefined {
    const { prompt_id: promptId = '', agent_id: agentId = '' } = payload
    return (
      this.#userPromptsByAgentId.get(agentId) ??
      this.#userPromptsByPromptId.get(promptId) ??
      (lastPrompt?.promptId === promptId ? lastPrompt.text : undefined)
    )
  }

  /** Resolves with `permission_mode` once a call of `toolName` or the turn ends. Undefined if that event has none. */
  waitForMode(toolName: string): Promise<string | undefined> {
    return new Promise((resolve) => this.#modeChecks.push({ toolName, resolve }))
  }
}
