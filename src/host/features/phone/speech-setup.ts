import type { LineId } from '../../../protocol/line-ids.ts'
import type { SpeechSetup } from '../../../protocol/live-call.ts'
import type { SpeechLanguage } from '../../../protocol/speech-language.ts'
import type { SpeechPurpose } from '../../../protocol/voice-providers.ts'
import { getDefaultSpeechLanguage } from '../../../voice/default-language.ts'
import type { SpeechService } from '../../../voice/speech-service.ts'

/** The part of the voice feature that calls depend on. */
export interface CallVoice {
  speech: SpeechService
  /** Subscribes to changes of the speech settings and the installed models. */
  onChange(listener: () => void): Disposable
  /** Suppresses Bori's speech output until the result is disposed. */
  mute(): Disposable
}

/**
 * Returns the capabilities that a call with audio lacks. A recognizer that is too slow counts as missing.
 * `practiceLanguage` is undefined for a real call.
 */
export async function listMissingSpeechCapabilities(
  speech: SpeechService,
  practiceLanguage?: SpeechLanguage,
): Promise<SpeechSetup> {
  await speech.recognizers.prepareRecognizer('calls')
  const missingPurposes: SpeechPurpose[] = speech.recognizers.describeChoice('calls').ok ? [] : ['stt']
  if (practiceLanguage && !(await speech.hasNaturalVoice(practiceLanguage))) missingPurposes.push('tts')
  const downloadablePurposes = missingPurposes.filter(
    (purpose) =>
      speech.providers.usesCatalogModels(purpose) && (purpose === 'tts' || speech.recognizers.recommendModel('calls')),
  )
  return { isPractice: practiceLanguage !== undefined, missingPurposes, downloadablePurposes }
}

/** Holds a call request until its speech models are installed, or the user skips them or cancels. */
export class SpeechSetupController {
  offer: SpeechSetup | undefined
  answer: (answer: 'skip' | 'cancel') => void = () => {}
  readonly #voice: CallVoice
  readonly #onChange: () => void

  constructor(voice: CallVoice, onChange: () => void) {
    this.#voice = voice
    this.#onChange = onChange
  }

  /** Resolves to the line to use, or undefined if the user cancels or `signal` aborts. */
  async run(line: LineId, signal?: AbortSignal): Promise<LineId | undefined> {
    if (line === 'qr') return line
    const isPractice = line === 'practice'
    using resources = new DisposableStack()
    resources.defer(() => this.#setOffer(undefined))
    let event = Promise.withResolvers<'changed' | 'skip' | 'cancel'>()
    const cancelSetup = (): void => event.resolve('cancel')
    this.answer = (answer) => event.resolve(answer)
    resources.use(this.#voice.onChange(() => event.resolve('changed')))
    signal?.addEventListener('abort', cancelSetup)
    resources.defer(() => signal?.removeEventListener('abort', cancelSetup))
    while (!signal?.aborted) {
      const { recognizers } = this.#voice.speech
      if (recognizers.describeChoice('calls').needsMeasurement) {
        this.#setOffer({ isPractice, missingPurposes: [], downloadablePurposes: [], isMeasuring: true })
        // A successful measurement is a change, which resolves `event`.
        recognizers.prepareRecognizer('calls').catch(event.reject)
      } else {
        const language = isPractice ? getDefaultSpeechLanguage() : undefined
        const offer = await listMissingSpeechCapabilities(this.#voice.speech, language)
        if (offer.missingPurposes.length === 0) return line
        this.#setOffer(offer)
      }
      const answer = await event.promise
      if (answer === 'cancel') break
      if (answer === 'skip') return isPractice ? line : 'qr'
      event = Promise.withResolvers()
    }
    return undefined
  }

  #setOffer(offer: SpeechSetup | undefined): void {
    this.offer = offer
    this.#onChange()
  }
}
