import type { ReactiveControllerHost } from 'lit'
import { combineDisposables, dispose, toDisposable } from '../../common/disposable.ts'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { MICROPHONE_SAMPLE_RATE, type TakeoverView } from '../../protocol/live-call.ts'
import { hostClient } from '../common/host.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { streamMicrophone } from '../voice/microphone-stream.ts'
import { liveCallClient } from './service.ts'

const messages = getMessages('lines', 'takeoverCard')

const sendAudio = (pcm: string): Promise<void> => liveCallClient.call('sendMicrophoneAudio', pcm)

/** Takes a call for this page, and keeps the microphone open only while the user has the call. */
export class TakeoverController {
  isTaking = false
  /** The reason why the microphone is not in use, or ''. */
  errorMessage = ''
  #view: TakeoverView | undefined
  #microphone: Disposable | undefined
  readonly #element: ReactiveControllerHost

  constructor(element: ReactiveControllerHost) {
    this.#element = element
    acquireWhileConnected(element, () =>
      combineDisposables(
        liveCallClient.watch(({ takeover }) => {
          this.#view = takeover
          if (takeover?.phase !== 'talking' && !this.isTaking) this.#closeMicrophone()
          if (!takeover) this.errorMessage = ''
        }),
        hostClient.closed.on(() => this.#closeMicrophone()),
        toDisposable(() => this.#closeMicrophone()),
      ),
    )
  }

  async takeCall(): Promise<void> {
    if (this.isTaking) return
    this.isTaking = true
    this.#setErrorMessage('')
    try {
      this.#microphone = await streamMicrophone(MICROPHONE_SAMPLE_RATE, sendAudio, () =>
        this.#setErrorMessage(messages.microphoneLost()),
      ).catch((error) => {
        // The device carries the user's voice, so only the transcript needs this microphone.
        if (this.#view?.talkMode !== 'device') throw error
        return void this.#setErrorMessage(messages.notTranscribed())
      })
      if (!(await liveCallClient.call('takeCall')) || !this.#view) this.#closeMicrophone()
    } catch (error) {
      this.#closeMicrophone()
      this.errorMessage = getErrorMessage(error)
    } finally {
      this.isTaking = false
      this.#element.requestUpdate()
    }
  }

  #closeMicrophone(): void {
    dispose(this.#microphone)
    this.#microphone = undefined
  }

  #setErrorMessage(message: string): void {
    this.errorMessage = message
    this.#element.requestUpdate()
  }
}
