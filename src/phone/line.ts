import type { RealLineId } from '../protocol/line-ids.ts'
import type { TalkMode } from '../protocol/live-call.ts'

/**
 * How a call ended. `remote` and `local` identify the side that hung up; the other reasons mean that the call failed.
 */
export type CallTermination =
  | { reason: 'remote' | 'local' | 'busy' | 'no-answer' }
  /** `detail` is a localized message with the cause and the fix. `call_still_active` means that the hang-up failed. */
  | { reason: 'fault'; code?: 'call_still_active'; detail: string }

/**
 * Receives the remote audio: mono samples from -1 to 1, in chunks of any length at a constant rate. Gaps are silence.
 */
export type AudioListener = (samples: Float32Array, sampleRate: number) => void

/** The connection of one outgoing call, from ringing to termination. */
export interface CallConnection {
  /** Sends one of `0-9`, `*` and `#`. Resolves when the next key can be sent; rejects if sending fails. */
  press(key: string): Promise<void>
  /** Queues the user's voice, at `MICROPHONE_SAMPLE_RATE`. Required if the line's `talkMode` is `relay`. */
  sendAudio?(samples: Float32Array): void
  /** Turns the call's Mute off, or rejects with a UserError. Required if the line's `talkMode` is `device`. */
  unmute?(): Promise<void>
  /** Ends the call and releases its resources. Idempotent and valid in any state. */
  hangUp(): Promise<void>
  /** Never rejects. */
  readonly ended: Promise<CallTermination>
}

/** A transport that places calls. */
export interface Line {
  /** Whether the caller ID is the user's number. Opt-out lines apply the opt-out to the caller ID. */
  readonly presentsCallerId: boolean
  /** A localized troubleshooting message for a call that delivers only silence. */
  readonly noAudioHint?: string
  /** Undefined if the user cannot take a call on this line. */
  readonly talkMode?: TalkMode
  /**
   * Resolves when dialling has started, without waiting for an answer; `ended` reports `busy` and `no-answer`. Rejects
   * with a UserError, after releasing all resources, if dialling fails or `signal` aborts first.
   */
  dial(number: string, onAudio: AudioListener, signal: AbortSignal): Promise<CallConnection>
  /**
   * Checks the line without placing a call. Resolves to whether its credentials were checked too, and rejects with a
   * UserError.
   */
  verify?(signal: AbortSignal): Promise<boolean>
}

/** A line that can dial and hang up, but cannot hear or send keys. The user does those on the device. */
export interface AssistedLine {
  /** A localized message with the cause and the fix. */
  readonly reason: string
  /** Like `Line.dial`. Passes the reason for any delay to `onWaiting`. */
  dial(number: string, signal: AbortSignal, onWaiting: (reason: string) => void): Promise<CallConnection>
}

export interface OpenLineOptions {
  signal: AbortSignal
  /** Whether a window is available in which the user can complete the line's setup. */
  interactive?: boolean
  /** The ISO code of the user's country, for a line that dials in international format. */
  country?: string
  /** Receives a localized description of the condition that the line is waiting for. */
  onWaiting?(reason: string): void
}

/** Selects and opens the real lines. */
export interface LineOpener {
  /** Returns the default line, or undefined if none is configured. */
  getPreferredLine(): RealLineId | undefined
  /** Resolves when the line can dial, or rejects with the code `line_not_ready`. Call it before each call. */
  open(id: RealLineId, options: OpenLineOptions): Promise<Line>
  /** Resolves to undefined unless the line is currently limited to dialling. */
  getAssistedLine(id: RealLineId, isInteractive: boolean): Promise<AssistedLine | undefined>
}
