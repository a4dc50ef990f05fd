import { dispose } from '../../../common/disposable.ts'
import { decodePcm16, encodePcm16 } from '../../../common/pcm.ts'
import type { AudioListener } from '../../../phone/line.ts'
import type { TakeoverCall } from '../../../phone/takeover/takeover-call.ts'
import type { LineId } from '../../../protocol/line-ids.ts'
import { liveCallService } from '../../../protocol/live-call.ts'
import type { HostCore } from '../../core/core.ts'
import type { ConnectedClient, ServiceHandle } from '../../core/server/services.ts'
import { type CallVoice, listMissingSpeechCapabilities, SpeechSetupController } from './speech-setup.ts'

/** Connects the active call to the pages: its audio, its takeover, and the speech offer that precedes it. */
export class LiveCallController {
  #call: TakeoverCall | undefined
  /** The page that took `#call`. */
  #talkingPage: ConnectedClient | undefined
  #isTextPractice = false
  readonly #speechSetup: SpeechSetupController
  readonly #service: ServiceHandle<typeof liveCallService>
  readonly #core: Pick<HostCore, 'services' | 'petMood'>
  readonly #voice: CallVoice

  constructor(core: Pick<HostCore, 'services' | 'petMood'>, voice: CallVoice) {
    this.#core = core
    this.#voice = voice
    this.#speechSetup = new SpeechSetupController(voice, () => this.#publishState())
    this.#service = core.services.provide(liveCallService, {
      state: () => ({
        takeover: this.#call?.view,
        speechSetup: this.#speechSetup.offer,
        isTextPractice: this.#isTextPractice,
      }),
      commands: {
        takeCall: (_, page) => this.#takeCall(page),
        sendMicrophoneAudio: (pcm, page) => {
          if (page === this.#talkingPage) this.#call?.sendUserAudio(decodePcm16(Buffer.from(pcm, 'base64')))
        },
        endConversation: () => this.#call?.endConversation(),
        reportConversation: ({ isOptedOut }) => this.#call?.reportOutcome(isOptedOut),
        getSpeechSetup: ({ practiceLanguage }) => listMissingSpeechCapabilities(voice.speech, practiceLanguage),
        answerSpeechSetup: (answer) => this.#speechSetup.answer(answer),
      },
    })
  }

  readonly isUserPresent = (): boolean => this.#core.services.hasPageSubscriber(liveCallService)

  /** Returns a listener that plays audio in `page`, or in every page. */
  createAudioPlayer(page?: ConnectedClient): AudioListener {
    return (samples, sampleRate) =>
      this.#service.emit('audio', { pcm: Buffer.from(encodePcm16(samples)).toString('base64'), sampleRate }, page)
  }

  /** Offers the speech models that `line` lacks. Resolves to the line to use, or undefined if the user cancels. */
  offerSpeech(line: LineId, signal?: AbortSignal): Promise<LineId | undefined> {
    return this.#speechSetup.run(line, signal)
  }

  /** Publishes `call` until it ends. */
  publishTakeover(call: TakeoverCall): void {
    this.#call = call
    const subscription = call.changed.on(() => this.#publishState())
    void call.result.then(() => {
      dispose(subscription)
      this.#call = this.#talkingPage = undefined
      this.#publishState()
    })
  }

  setTextPractice(isTextPractice: boolean): void {
    this.#isTextPractice = isTextPractice
    this.#publishState()
  }

  #takeCall(page: ConnectedClient): boolean {
    const call = this.#call
    if (!call?.take(this.createAudioPlayer(page))) return false
    this.#talkingPage = page
    // Bori's own speech would be recorded as the user's.
    const muteHandle = this.#voice.mute()
    const handleDisconnect = (): void => void (call.view?.talkMode === 'relay' && call.endConversation())
    page.signal.addEventListener('abort', handleDisconnect)
    void call.result.then(() => {
      dispose(muteHandle)
      page.signal.removeEventListener('abort', handleDisconnect)
    })
    return true
  }

  #publishState(): void {
    const phase = this.#call?.view?.phase
    const needsUser = phase === 'offered' || phase === 'reporting' || this.#speechSetup.offer !== undefined
    this.#core.petMood.set('liveCall', needsUser ? 'needsYou' : undefined)
    this.#service.notifyChanged()
  }
}
