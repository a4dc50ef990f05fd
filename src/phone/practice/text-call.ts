import { setTimeout as sleep } from 'node:timers/promises'
import { dispose, toDisposable } from '../../common/disposable.ts'
import {
  type ActiveCall,
  CallSession,
  type CallSessionOptions,
  type ConnectLine,
  type TranscriptSink,
} from '../agent/call-session.ts'
import type { Clock } from '../agent/clock.ts'
import type { PracticeFlow, SimulatedOutcome } from './flow.ts'
import { FlowPlayer, type PromptPlayer } from './player.ts'
import { SimulatedClock } from './simulated-clock.ts'

export interface TextCallOptions extends CallSessionOptions {
  flow: PracticeFlow
  /** False simulates a line that does not present the user's number as caller ID. */
  presentsCallerId?: boolean
  /** Whether to pause in real time after each transcript entry, so that the user can follow the call. */
  isPaced?: boolean
}

const MS_PER_CHARACTER = { ko: 130, en: 65 }
const ENTRY_PAUSE_MS = { prompt: 2200, keys: 1000 }
/** The maximum real time for which the simulated clock pauses for Claude's reply. */
const CLAUDE_TIMEOUT_MS = 30_000

function createTextPromptPlayer(sink: TranscriptSink, flow: PracticeFlow, clock: Clock): PromptPlayer {
  return (text, onEnd) => {
    let completeUtterance = text.trim() === '' ? undefined : sink.beginUtterance()
    const endUtterance = (transcribedText: string): void => {
      const report = completeUtterance
      completeUtterance = undefined
      report?.(transcribedText, clock.now())
    }
    const timer = clock.schedule(text.length * MS_PER_CHARACTER[flow.language], () => {
      endUtterance(text.trim())
      onEnd()
    })
    return toDisposable(() => {
      dispose(timer)
      endUtterance('')
    })
  }
}

/**
 * Starts a practice call that passes each prompt to the agent as text, on a simulated clock. Requires no speech model.
 */
export function startTextCall(
  options: TextCallOptions,
): ActiveCall & { getSimulatedOutcome(): SimulatedOutcome | undefined } {
  const { flow, askClaude, signal, presentsCallerId = true } = options
  const clock = new SimulatedClock()
  let player: FlowPlayer | undefined
  const connect: ConnectLine = async (sink) => {
    player = new FlowPlayer(flow, createTextPromptPlayer(sink, flow, clock), clock)
    return player
  }
  const awaitWithClockPaused = (reply: Promise<string>): Promise<string> => {
    const signals = [AbortSignal.timeout(CLAUDE_TIMEOUT_MS), signal]
    const aborted = new Promise<never>((_, reject) =>
      signals.map((abortSignal) => abortSignal?.addEventListener('abort', reject)),
    )
    return clock.pauseDuring(Promise.race([reply, aborted]))
  }
  const call = new CallSession(connect, presentsCallerId, clock, {
    ...options,
    onEntry(entry) {
      if (options.isPaced) void clock.pauseDuring(sleep(ENTRY_PAUSE_MS[entry.kind === 'keys' ? 'keys' : 'prompt']))
      options.onEntry?.(entry)
    },
    askClaude: askClaude && ((prompt) => awaitWithClockPaused(askClaude(prompt))),
  })
  return Object.assign(call, { getSimulatedOutcome: () => player?.simulatedOutcome })
}
