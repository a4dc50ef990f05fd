import { z } from 'zod'
import type { CheckResult } from './doctor.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

export interface AndroidPhone {
  /** The hardware serial number, which is the same over USB and Wi-Fi. */
  serial: string
  name: string
  isWireless: boolean
}

export type AndroidSetupStep = 'adb' | 'connection' | 'inbox' | 'sim' | 'input' | 'capture' | 'speech'

/** One item of the checklist for an Android phone. */
export interface AndroidSetupCheck extends CheckResult {
  step: AndroidSetupStep
}

export interface AndroidReport {
  /** The connected phones that have authorized this computer. */
  phones: AndroidPhone[]
  /** The phone that a scan or a call would use now. */
  phone?: AndroidPhone
  /** Ends at the first failed check if there is no `phone`. */
  checks: AndroidSetupCheck[]
  /** Whether the adb server can discover and pair phones over Wi-Fi. */
  supportsPairing: boolean
  /** Defined if Bori can only dial, and the user has to listen and press the keys. */
  assistanceReason?: string
}

/** The state of a call that Bori only dials. */
export interface AssistanceView {
  /** Why Bori cannot listen and press the keys itself. */
  reason: string
  /** `failed` means that no call was placed. */
  status: 'idle' | 'dialling' | 'calling' | 'ended' | 'failed'
  /** An error, or the condition that dialling is waiting for. */
  detail: string
}

const voidOutput = declareType<void>()
/** These values are inserted into a QR code and an adb request, whose fields are delimited by punctuation. */
const pairingTokenSchema = z.string().regex(/^[\w-]{8,40}$/)

export const androidLineService = {
  name: 'androidLine',
  state: declareType<undefined>(),
  events: declareType<{
    /** A phone was connected, disconnected or authorized. Emitted only after an `inspect`. */
    devicesChanged: null
  }>(),
  commands: {
    /** Starts the adb server if it is not running. */
    inspect: { input: emptyInputSchema, output: declareType<AndroidReport>() },
    /** Selects the connected phone `serial` for scans and calls. `null` clears the selection. */
    selectPhone: { input: z.object({ serial: z.string().max(200).nullable() }), output: voidOutput },
    /** Resolves to true when a phone has scanned the QR code for these values, or to false if it is cancelled. */
    pair: {
      input: z.object({ serviceName: pairingTokenSchema, password: pairingTokenSchema }),
      output: declareType<boolean>(),
    },
    cancelPairing: { input: emptyInputSchema, output: voidOutput },
    /** Tests audio capture and the keypad on a call that the user has placed. Sends no input to the phone. */
    calibrate: { input: emptyInputSchema, output: voidOutput },
    openDeveloperOptions: { input: emptyInputSchema, output: voidOutput },
  },
} as const satisfies ServiceDefinition
