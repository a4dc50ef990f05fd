import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import type { Point } from './shell.ts'

/** In run order. Typed answers come before clicks, which take the keyboard focus from the terminal. */
export const SELF_TEST_CHECK_NAMES = [
  'window',
  'transparency',
  'hit-test',
  'chat',
  'hooks',
  'hotkey-registration',
  'audio-playback',
  'speaker',
  'microphone',
  'hotkey-press',
  'pet-click',
  'click-through',
  'capture',
] as const

export type SelfTestCheckName = (typeof SELF_TEST_CHECK_NAMES)[number]

export type SelfTestSkipCause =
  'unattended' | 'noAnswer' | 'noHost' | 'noClaude' | 'noPty' | 'petRunning' | 'noOutputDevice' | 'otherScreen'

export type SelfTestFailureCause =
  | 'error'
  | 'noWindow'
  | 'noBackdrop'
  | 'petNotDrawn'
  | 'opaque'
  | 'noCompositor'
  | 'notBlended'
  | 'clickSwallowed'
  | 'petNotClickable'
  | 'noReply'
  | 'noRequest'
  | 'bubbleNotVisible'
  | 'decisionLost'
  | 'hotkeyRejected'
  | 'hotkeyLost'
  | 'notHeard'
  | 'silentMicrophone'
  | 'wrongCapture'

export type SelfTestOutcome = (
  | { status: 'passed'; cause?: undefined }
  | { status: 'skipped'; cause: SelfTestSkipCause }
  | { status: 'failed'; cause: SelfTestFailureCause }
) & {
  measurements?: Record<string, number>
  errorCode?: string
  /** Free text for the terminal. It may contain paths, so it is never written to the report. */
  detail?: string
}

export interface SelfTestDisplay {
  screens: { width: number; height: number; scale: number }[]
  isComposited: boolean
  isWayland: boolean
}

export interface BackdropState {
  color: readonly [red: number, green: number, blue: number]
  /** The center of a ring for the user to click, in CSS pixels. */
  target?: Point
}

export type AudioRequest = { kind: 'play' | 'listen' }

const audioResultSchema = z.object({
  hasOutputDevice: z.boolean().optional(),
  /** The input level's peak, in [0, 1]. */
  peakLevel: z.number().optional(),
  error: z.string().optional(),
})
export type AudioResult = z.infer<typeof audioResultSchema>

/** Provided only by a host that `bori doctor --self-test` has started in a temporary home. */
export const selfTestService = {
  name: 'selfTest',
  state: declareType<{ backdrop: BackdropState; question?: { id: number; text: string } }>(),
  /** `play` plays the binary route `beeps`. The backdrop page replies with `reportAudio`. */
  events: { audioRequested: declareType<AudioRequest>() },
  commands: {
    getDisplay: { input: emptyInputSchema, output: declareType<SelfTestDisplay>(), cli: true },
    runCheck: {
      input: z.object({
        name: z.enum(SELF_TEST_CHECK_NAMES),
        isAttended: z.boolean(),
        /** The user's own hotkeys. Undefined while their running pet holds them. */
        hotkeys: z.array(z.string()).optional(),
      }),
      output: declareType<SelfTestOutcome>(),
      cli: true,
    },
    answer: { input: z.object({ id: z.number(), text: z.string() }), output: declareType<void>(), cli: true },
    /** A click on the backdrop, in CSS pixels. */
    reportClick: { input: z.object({ x: z.number(), y: z.number() }), output: declareType<void>() },
    reportAudio: { input: audioResultSchema, output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
