import { getMessages } from '../../../common/localization.ts'
import type { CallSessionOptions } from '../../../phone/agent/call-session.ts'
import { systemClock } from '../../../phone/agent/clock.ts'
import { LABELLER_SYSTEM_PROMPT } from '../../../phone/agent/labeller.ts'
import { type ActiveCall, startCall } from '../../../phone/agent/start-call.ts'
import type { CallBatchDependencies } from '../../../phone/batch.ts'
import type { Line, LineOpener } from '../../../phone/line.ts'
import { type OwnNumber, parseTollFreeNumber } from '../../../phone/numbers.ts'
import { createDefaultFlow } from '../../../phone/practice/built-in.ts'
import type { PracticeFlow } from '../../../phone/practice/flow.ts'
import { PracticeLine } from '../../../phone/practice/line.ts'
import { startTextCall } from '../../../phone/practice/text-call.ts'
import { TakeoverCall } from '../../../phone/takeover/takeover-call.ts'
import type { LineId } from '../../../protocol/line-ids.ts'
import type { ToollessClaudeClient } from '../../../session/chat/toolless-claude.ts'
import { SPEECH_SAMPLE_RATE } from '../../../voice/audio/pcm-audio.ts'
import { getDefaultSpeechLanguage } from '../../../voice/default-language.ts'
import type { SpeechService } from '../../../voice/speech-service.ts'
import type { Assistant } from '../../core/assistant/assistant.ts'
import type { LiveCallController } from './live-call.ts'
import { listMissingSpeechCapabilities } from './speech-setup.ts'

const messages = getMessages('lines', 'textPractice')

export interface DiallerDependencies {
  speech: SpeechService
  lines: LineOpener
  assistant: Pick<Assistant, 'openToollessClient'>
  liveCall: LiveCallController
}

export interface DialOptions {
  line: LineId
  ownNumber: OwnNumber
  /** Whether the user requested the call in a window. */
  interactive: boolean
  flow?: PracticeFlow
}

/** Starts a call to `number` that the agent controls with `options`. */
type CallStarter = (number: string, options: CallSessionOptions) => ActiveCall

/**
 * Returns undefined if `claude` cannot start. A prompt outside the allow-list then ends the call with the cause
 * `no-model`.
 */
function tryOpenClaude(assistant: DiallerDependencies['assistant']): ToollessClaudeClient | undefined {
  try {
    return assistant.openToollessClient(LABELLER_SYSTEM_PROMPT)
  } catch {
    return undefined
  }
}

async function prepareAudioCall({ speech, liveCall }: DiallerDependencies, line: Line): Promise<CallStarter> {
  await speech.preloadTranscriber('calls')
  return (number, options) => {
    const startAgent = (agentLine: Line, onEntry = options.onEntry): ActiveCall =>
      startCall({
        ...options,
        line: agentLine,
        number,
        transcribe: (samples, hints) =>
          speech.transcribe({ samples, sampleRate: SPEECH_SAMPLE_RATE }, hints, undefined, 'calls'),
        onEntry,
      })
    if (!line.talkMode) return startAgent(line)
    const call = new TakeoverCall({
      line,
      talkMode: line.talkMode,
      clock: systemClock,
      startAgent,
      transcribe: (audio, language) => speech.transcribe(audio, { language }, undefined, 'calls'),
      isUserPresent: liveCall.isUserPresent,
      onEntry: (entry) => options.onEntry?.(entry),
    })
    liveCall.publishTakeover(call)
    return call
  }
}

/** The call runs as text unless both a recognizer and a natural voice are available. */
async function preparePracticeCall(
  dependencies: DiallerDependencies,
  { ownNumber, interactive, flow = createDefaultFlow(ownNumber.digits, getDefaultSpeechLanguage()) }: DialOptions,
): Promise<CallStarter> {
  const { speech, liveCall } = dependencies
  if ((await listMissingSpeechCapabilities(speech, flow.language)).missingPurposes.length === 0) {
    await speech.preloadSynthesizer(flow.language)
    const line = new PracticeLine({
      flow,
      synthesize: (text, language) => speech.synthesize(text, language),
      onAudio: liveCall.createAudioPlayer(),
    })
    return prepareAudioCall(dependencies, line)
  }
  return (_number, options) => {
    const call = startTextCall({ ...options, flow, isPaced: interactive })
    liveCall.setTextPractice(true)
    const result = call.result.then((result) => {
      liveCall.setTextPractice(false)
      return { ...result, detail: `${result.detail} ${messages.detail()}` }
    })
    return { result, press: (key) => call.press(key), hangUp: () => call.hangUp() }
  }
}

/**
 * Returns a function that initializes the line, the recognizer and a toolless Claude for one call. Each call gets its
 * own Claude.
 */
export function createDiallerFactory(
  dependencies: DiallerDependencies,
  dialOptions: DialOptions,
): CallBatchDependencies['openDialler'] {
  const { line: lineId, ownNumber, interactive } = dialOptions
  const { country } = ownNumber
  return async (signal, onWaiting) => {
    if (lineId === 'qr') throw new Error('The line "qr" is dialled by the user')
    const realLine =
      lineId === 'practice'
        ? undefined
        : await dependencies.lines.open(lineId, { signal, interactive, country, onWaiting })
    await using setup = new AsyncDisposableStack()
    const claude = setup.use(tryOpenClaude(dependencies.assistant))
    const start = await (realLine
      ? prepareAudioCall(dependencies, realLine)
      : preparePracticeCall(dependencies, dialOptions))
    const resources = setup.move()
    return {
      [Symbol.asyncDispose]: () => resources.disposeAsync(),
      dial: ({ number, code }, onEntry) =>
        start(parseTollFreeNumber(number, country), {
          myNumber: ownNumber.digits,
          code,
          askClaude: claude?.ask,
          onEntry,
        }),
    }
  }
}
