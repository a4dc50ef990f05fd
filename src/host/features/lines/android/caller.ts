import { setTimeout as sleep } from 'node:timers/promises'
import { getErrorCode, getErrorMessage, UserError } from '../../../../common/errors.ts'
import type { AndroidCallTermination } from '../../../../phone/android/call.ts'
import { createCaptureOptions } from '../../../../phone/android/capture.ts'
import type { AndroidLineConfig } from '../../../../phone/android/line.ts'
import { callMessages as messages } from '../../../../phone/android/messages.ts'
import { type ConnectedPhone, connectPhone } from '../../../../phone/android/phones.ts'
import { findAssistanceReason, getDialError, updateCallSupport } from '../../../../phone/android/readiness.ts'
import { createStoppedError } from '../../../../phone/dialling.ts'
import type { AssistedLine, AudioListener, CallConnection, Line, OpenLineOptions } from '../../../../phone/line.ts'
import type { AndroidSettings } from '../../../../protocol/settings/android.ts'
import type { LineProviderContext } from '../provider.ts'
import { saveAndroidSettings } from './save-settings.ts'

/** Used only while a call is waiting: Android does not notify the shell of an unlock or of the end of a call. */
const POLL_INTERVAL_MS = 1000
const BUBBLE_ID = 'line'

/** Waits until the phone can dial, starts each call's process, and stores what the call has shown about the phone. */
export class AndroidCaller {
  readonly #context: LineProviderContext

  constructor(context: LineProviderContext) {
    this.#context = context
  }

  get #settings(): AndroidSettings {
    return this.#context.settings.current.lines.android
  }

  async open(options: OpenLineOptions): Promise<Line> {
    const phone = await this.#waitUntilReady(options, true)
    const capture = await createCaptureOptions(process.env, this.#settings)
    return {
      // With several SIMs, the default one may not be the number that gets the ads.
      presentsCallerId: (phone.simCount ?? 1) === 1,
      noAudioHint: messages.noAudio(),
      talkMode: 'device',
      dial: (number, onAudio, signal) => this.#dial({ phone: toSelector(phone), capture }, number, signal, onAudio),
    }
  }

  async getAssistedLine(isInteractive: boolean): Promise<AssistedLine | undefined> {
    await using connection = await connectPhone(process.env, this.#settings).catch(() => undefined)
    const reason = await findAssistanceReason(process.env, this.#settings, connection)
    if (reason === undefined) return undefined
    return {
      reason,
      dial: async (number, signal, onWaiting) => {
        const phone = await this.#waitUntilReady({ signal, interactive: isInteractive, onWaiting }, false)
        return this.#dial({ phone: toSelector(phone), capture: undefined }, number, signal)
      },
    }
  }

  /** Waits, if there is a window, for the errors that the user can resolve on the phone. */
  async #waitUntilReady(options: OpenLineOptions, needsCapture: boolean): Promise<ConnectedPhone> {
    const checkPhone = async (): Promise<ConnectedPhone | string> => {
      try {
        await using connection = await connectPhone(process.env, this.#settings)
        if (connection.phone.simCount === 0) throw new UserError(messages.noSim())
        return (await getDialError(connection.device, needsCapture)) ?? connection.phone
      } catch (error) {
        if (/^android_(?:not_connected|disconnected)$/.test(getErrorCode(error) ?? '')) return getErrorMessage(error)
        throw new UserError(getErrorMessage(error), 'line_not_ready')
      }
    }
    const { signal, interactive, onWaiting } = options
    for (;;) {
      const result = await checkPhone()
      if (typeof result !== 'string') return result
      if (!interactive || this.#context.isTemporary) throw new UserError(result, 'line_not_ready')
      onWaiting?.(result)
      await sleep(POLL_INTERVAL_MS, undefined, { signal }).catch(() => Promise.reject(createStoppedError()))
    }
  }

  #dial(
    config: AndroidLineConfig,
    number: string,
    signal: AbortSignal,
    onAudio?: AudioListener,
  ): Promise<CallConnection> {
    const { spawnLine, settings, bubble } = this.#context
    const call = spawnLine<AndroidLineConfig>('android-line', onAudio)
    void call.ended.then((termination: AndroidCallTermination) => {
      // The agent ignores the termination after its own hang-up, so a call that is still active is reported here.
      if (termination.reason === 'fault' && termination.code === 'call_still_active')
        bubble.show({ id: BUBBLE_ID, text: termination.detail, sticky: true })
      const { serial, callSupport } = this.#settings
      const { findings } = termination
      if (serial === config.phone.serial)
        saveAndroidSettings(settings, {
          ...findings,
          callSupport: updateCallSupport(callSupport, findings?.callSupport),
        })
    })
    return call.dial(config, number, signal)
  }
}

const toSelector = ({ serial, name }: ConnectedPhone): AndroidLineConfig['phone'] => ({ serial, name })
