import { setTimeout as sleep } from 'node:timers/promises'
import { dispose } from '../../common/disposable.ts'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import type { AndroidSettings } from '../../protocol/settings/android.ts'
import { SPEECH_SAMPLE_RATE } from '../../voice/audio/pcm-audio.ts'
import { createKeyNotSentError } from '../dialling.ts'
import type { AudioListener, CallConnection, CallTermination } from '../line.ts'
import { CallControls, type ControlledCall, waitForEffect } from './call-controls.ts'
import { CallCapture, type CaptureOptions } from './capture.ts'
import type { AndroidDevice } from './device.ts'
import { readTelecomState, type TelecomState } from './dumpsys.ts'
import { callMessages as messages } from './messages.ts'

/** Android has no notification of call state for the shell. */
export const POLL_INTERVAL_MS = 400
const RING_TIMEOUT_MS = 45_000
/** How long a hang-up waits for another call to end. Less than the time after which the line's process exits. */
const OTHER_CALL_TIMEOUT_MS = 45_000

/** What a call has shown about the phone. */
export type CallFindings = Partial<Pick<AndroidSettings, 'audioSource' | 'callSupport'>>
export type AndroidCallTermination = CallTermination & { findings?: CallFindings }

/** The call `id`, which Bori dialled. It sends input to the phone only while that is the phone's only call. */
export class AndroidCall implements CallConnection, ControlledCall {
  readonly #end = Promise.withResolvers<AndroidCallTermination>()
  readonly ended = this.#end.promise
  isAnswered = false
  readonly #answer = Promise.withResolvers<void>()
  /** Defined once the call is ending. Resolves when all resources are released. */
  #closing: Promise<void> | undefined
  #hasSentKey = false
  /**
   * The audio received before the keypad is ready, which takes seconds. If it were forwarded, a key chosen for one
   * prompt could be sent during the next.
   */
  #heldAudio: Float32Array[] | undefined = []
  readonly #onAudio: AudioListener
  /** Serializes the use of `#controls`. */
  #queue: Promise<unknown> = Promise.resolve()
  readonly #device: AndroidDevice
  readonly #id: string
  readonly #controls: CallControls
  /** Undefined in an assisted call, in which the user listens and presses the keys. */
  readonly #capture: CallCapture | undefined

  /** Takes ownership of `device`. */
  constructor(device: AndroidDevice, id: string, captureOptions: CaptureOptions | undefined, onAudio: AudioListener) {
    this.#device = device
    this.#id = id
    this.#onAudio = onAudio
    this.#controls = new CallControls(device, this)
    if (captureOptions) {
      const capture = new CallCapture(device, captureOptions, this.#answer.promise, (samples) =>
        this.#heldAudio ? this.#heldAudio.push(samples) : onAudio(samples, SPEECH_SAMPLE_RATE),
      )
      this.#capture = capture
      capture.ended
        .then(() => {
          throw capture.workingSource ? new UserError(messages.captureEnded()) : createNoAudioError()
        })
        .catch((error) => this.#handleError(error))
      this.#useControls(() => this.#controls.prepare().then(() => this.#releaseAudio())).catch(() => {})
    }
    this.#monitorCall().catch((error) => this.#handleError(error))
  }

  press(key: string): Promise<void> {
    return this.#useControls(async () => {
      await this.#controls.press(key)
      this.#hasSentKey = true
    })
  }

  /** A failure leaves the call connected, since the user can tap the button. */
  unmute(): Promise<void> {
    const result = this.#queue.then(() => this.#controls.setMuted(false))
    this.#queue = result.catch(() => {})
    return result.catch(() => Promise.reject(new UserError(messages.stillMuted())))
  }

  hangUp(): Promise<void> {
    return this.#close({ reason: 'local' })
  }

  async verifySoleCall(): Promise<number | undefined> {
    const state = await readTelecomState(this.#device)
    this.#applyState(state)
    if (this.#closing) throw createKeyNotSentError()
    return state.getHistory(this.#id)?.dtmfCount
  }

  #releaseAudio(): void {
    for (const samples of this.#heldAudio ?? []) this.#onAudio(samples, SPEECH_SAMPLE_RATE)
    this.#heldAudio = undefined
  }

  /** If `task` fails, the call is ended, and the result rejects with the cause of that. */
  #useControls(task: () => Promise<void>): Promise<void> {
    const result = this.#queue.then(task).catch(async (error) => {
      await this.#handleError(error)
      const termination = await this.ended
      // A line may hang up in response to a key, before the key is verified.
      if (termination.reason === 'fault') throw new UserError(termination.detail, 'line_fault')
    })
    this.#queue = result.catch(() => {})
    return result
  }

  async #monitorCall(): Promise<void> {
    const ringDeadline = performance.now() + RING_TIMEOUT_MS
    while (!this.#closing) {
      this.#applyState(await readTelecomState(this.#device))
      if (this.#capture && !this.isAnswered && performance.now() > ringDeadline)
        void this.#close({ reason: 'no-answer' })
      await sleep(POLL_INTERVAL_MS)
    }
  }

  #applyState(state: TelecomState): void {
    const ownCall = state.calls.find(({ id }) => id === this.#id)
    if (!ownCall) void this.#close(this.#describeRemoteEnd(state.getHistory(this.#id)?.disconnectCause))
    else if (this.#capture && state.calls.length > 1) void this.#close(createStillActiveFault(messages.otherCall()))
    else if (this.#capture && ownCall.state === 'SELECT_PHONE_ACCOUNT')
      void this.#close({ reason: 'fault', detail: messages.noDefaultSim() })
    else if (ownCall.state === 'ACTIVE') {
      this.isAnswered = true
      this.#answer.resolve()
    }
  }

  #describeRemoteEnd(cause: string | undefined): AndroidCallTermination {
    if (cause === 'BUSY') return { reason: 'busy' }
    if (cause === 'LOCAL') return { reason: 'local' }
    if (this.#capture?.workingSource) return { reason: 'remote' }
    if (!this.isAnswered)
      return cause === 'ERROR' ? { reason: 'fault', detail: messages.notPlaced() } : { reason: 'no-answer' }
    return this.#capture?.failedSourceCount ? describeFault(createNoAudioError()) : { reason: 'remote' }
  }

  /** Reads the state first, because `error` may be only a consequence of a call that has ended or a lost connection. */
  async #handleError(error: unknown): Promise<void> {
    if (this.#closing) return
    try {
      this.#applyState(await readTelecomState(this.#device))
      void this.#close(describeFault(error))
    } catch {
      void this.#close(createStillActiveFault(messages.disconnected()))
    }
  }

  #close(termination: AndroidCallTermination): Promise<void> {
    this.#closing ??= this.#releaseCall(termination)
    return this.#closing
  }

  async #releaseCall(termination: AndroidCallTermination): Promise<void> {
    await using _device = this.#device
    // Stops first, so that no other call is ever heard.
    dispose(this.#capture)
    this.#releaseAudio()
    const audioSource = this.#capture?.workingSource
    const findings: CallFindings = {
      ...termination.findings,
      ...(audioSource && { audioSource }),
      ...(audioSource && this.#hasSentKey && { callSupport: 'automatic' }),
    }
    const reportEnd = (end: CallTermination): void => this.#end.resolve({ ...end, findings })
    const reportStillActive = (detail: string): void => reportEnd(createStillActiveFault(detail))
    try {
      for (const deadline = performance.now() + OTHER_CALL_TIMEOUT_MS; ; await sleep(POLL_INTERVAL_MS)) {
        const { calls } = await readTelecomState(this.#device)
        if (!calls.some(({ id }) => id === this.#id)) break
        // The End key acts on whichever call is in front: it would reject or end the other call.
        if (calls.length > 1) {
          reportStillActive(messages.otherCall())
          if (performance.now() < deadline) continue
          return
        }
        await this.#device.runCommand(['input', 'keyevent', 'KEYCODE_ENDCALL'])
        const hasEnded = await waitForEffect(async () =>
          (await readTelecomState(this.#device)).calls.every(
            ({ id, state }) => id !== this.#id || state === 'DISCONNECTING',
          ),
        )
        if (!hasEnded) reportStillActive(messages.notEnded())
        break
      }
      reportEnd(termination)
    } catch {
      reportStillActive(messages.disconnected())
    }
  }
}

const createNoAudioError = (): UserError => new UserError(messages.noAudio(), 'no_audio')

const createStillActiveFault = (detail: string): CallTermination => ({
  reason: 'fault',
  code: 'call_still_active',
  detail,
})

function describeFault(error: unknown): AndroidCallTermination {
  const code = getErrorCode(error)
  const callSupport = code === 'no_audio' ? 'no-audio' : code === 'no_keypad' ? 'no-keypad' : undefined
  return { reason: 'fault', detail: getErrorMessage(error), ...(callSupport && { findings: { callSupport } }) }
}
