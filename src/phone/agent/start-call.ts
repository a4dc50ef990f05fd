import { dispose } from '../../common/disposable.ts'
import type { Line } from '../line.ts'
import { type ActiveCall, CallSession, type CallSessionOptions, type ConnectLine } from './call-session.ts'
import { CallTranscriber, type TranscribeUtterance } from './call-transcriber.ts'
import { type Clock, systemClock } from './clock.ts'

export type { ActiveCall, TranscribeUtterance }

export interface LineCallOptions extends CallSessionOptions {
  line: Line
  /** Dialled without validation. The caller must verify that it is toll-free and obtain the user's consent. */
  number: string
  transcribe: TranscribeUtterance
  clock?: Clock
}

/**
 * Starts an opt-out call to `number` on `line`, which transcribes prompts, sends DTMF keys and hangs up when finished.
 */
export function startCall({ line, number, transcribe, clock = systemClock, ...options }: LineCallOptions): ActiveCall {
  const connectLine: ConnectLine = async (sink, signal) => {
    const transcriber = new CallTranscriber(sink, transcribe, clock, line.noAudioHint)
    signal.addEventListener('abort', () => dispose(transcriber))
    const connection = await line.dial(number, transcriber.handleAudio, signal)
    transcriber.handleCallPlaced()
    return {
      press: (key) => connection.press(key),
      hangUp: () => connection.hangUp(),
      // An IVR may hang up during the last syllable of its confirmation, so buffered audio is still transcribed.
      ended: connection.ended.then((end) => {
        if (end.reason === 'remote') transcriber.handleRemoteHangUp()
        else transcriber.flush()
        return end
      }),
    }
  }
  return new CallSession(connectLine, line.presentsCallerId, clock, options)
}
