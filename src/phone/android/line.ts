import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../common/errors.ts'
import { createStoppedError, validateDialNumber } from '../dialling.ts'
import type { AudioListener, Line } from '../line.ts'
import { AndroidCall, POLL_INTERVAL_MS } from './call.ts'
import type { CaptureOptions } from './capture.ts'
import type { AndroidDevice } from './device.ts'
import { readTelecomState, type TelecomState } from './dumpsys.ts'
import { callMessages as messages } from './messages.ts'
import { connectPhone, type PhoneSelector } from './phones.ts'
import { getDialError } from './readiness.ts'

const CALL_START_TIMEOUT_MS = 20_000

export interface AndroidLineConfig {
  phone: PhoneSelector
  /** Undefined for an assisted call, which Bori only dials and ends. */
  capture: CaptureOptions | undefined
}

/** Returns the id of the outgoing call to `number`, on a phone that had no call before it was dialled. */
export function findOwnCall({ calls, getHistory }: TelecomState, number: string): string | undefined {
  return calls.find(
    ({ id, state, numberSuffix }) =>
      !/RINGING|ANSWERED|AUDIO_PROCESSING/.test(state) &&
      // An incoming call is `NEW` too, while it is screened.
      state !== 'NEW' &&
      !getHistory(id)?.isIncoming &&
      number.endsWith(numberSuffix.slice(-4)),
  )?.id
}

/** Is not abortable: a call that has been requested must be identified before it can be ended. */
async function startPhoneCall(device: AndroidDevice, number: string): Promise<string> {
  const uri = `tel:${encodeURIComponent(number)}`
  const { stdout, stderr } = await device.runCommand(['am', 'start', '-a', 'android.intent.action.CALL', '-d', uri])
  const cause = /^(?:Error|\S*Exception)\b.*/m.exec(`${stderr}\n${stdout}`)?.[0]
  if (cause) throw new UserError(messages.dialRejected({ cause: cause.slice(0, 160) }), 'line_fault')
  for (const deadline = performance.now() + CALL_START_TIMEOUT_MS; performance.now() < deadline;) {
    const id = findOwnCall(await readTelecomState(device), number)
    if (id) return id
    await sleep(POLL_INTERVAL_MS / 4)
  }
  throw new UserError(messages.notPlaced(), 'line_fault')
}

/** Places calls on the user's Android phone, over adb. */
export class AndroidLine implements Line {
  readonly presentsCallerId = true
  readonly #environment: NodeJS.ProcessEnv
  readonly #config: AndroidLineConfig

  constructor(environment: NodeJS.ProcessEnv, config: AndroidLineConfig) {
    this.#environment = environment
    this.#config = config
  }

  async dial(number: string, onAudio: AudioListener, signal: AbortSignal): Promise<AndroidCall> {
    validateDialNumber(number)
    const { phone, capture } = this.#config
    await using resources = new AsyncDisposableStack()
    const { device } = resources.use(await connectPhone(this.#environment, phone))
    const errorMessage = await getDialError(device, capture !== undefined)
    if (errorMessage) throw new UserError(errorMessage, 'line_not_ready')
    if (signal.aborted) throw createStoppedError()
    const call = new AndroidCall(device, await startPhoneCall(device, number), capture, onAudio)
    resources.move()
    if (!signal.aborted) return call
    await call.hangUp()
    throw createStoppedError()
  }
}
