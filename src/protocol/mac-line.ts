import { z } from 'zod'
import type { CheckResult } from './doctor.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

const MAC_SETUP_STEPS = [
  'system',
  'cliclick',
  'accessibility',
  'screen',
  'audio',
  'microphone',
  'calling',
  'mirroring',
  'speech',
] as const
export type MacSetupStep = (typeof MAC_SETUP_STEPS)[number]

/** One item of the checklist for calling through the iPhone. */
export interface MacSetupCheck extends CheckResult {
  step: MacSetupStep
}

/** The landmarks of each calibration, in the order in which they are recorded. The last one saves the calibration. */
export const CALIBRATION_STEPS = { mute: ['unmuted', 'muted'], keypad: ['toggle', 'one', 'pound'] } as const
export type CalibrationKind = keyof typeof CALIBRATION_STEPS
const LANDMARK_NAMES = [...CALIBRATION_STEPS.mute, ...CALIBRATION_STEPS.keypad] as const
export type LandmarkName = (typeof LANDMARK_NAMES)[number]

export interface MacLineState {
  /** The stored calibrations, as of the last command. */
  calibratedKinds: CalibrationKind[]
  /** The result of the last `runChecklist`. */
  checklist?: MacSetupCheck[]
  /** Whether a call is waiting for all checks to pass. */
  isWaiting: boolean
}

const voidOutput = declareType<void>()

export const macLineService = {
  name: 'macLine',
  state: declareType<MacLineState>(),
  events: {},
  commands: {
    runChecklist: { input: emptyInputSchema, output: voidOutput },
    showFix: { input: z.object({ step: z.enum(MAC_SETUP_STEPS) }), output: voidOutput },
    /** Cancels the call that is waiting for the checks to pass. */
    stopWaiting: { input: emptyInputSchema, output: voidOutput },
    beginCalibration: { input: emptyInputSchema, output: voidOutput },
    /** Records the landmark at the current pointer position. */
    recordLandmark: { input: z.object({ name: z.enum(LANDMARK_NAMES) }), output: voidOutput },
    endCalibration: { input: emptyInputSchema, output: voidOutput },
    deleteCalibration: { input: z.enum(['mute', 'keypad']), output: voidOutput },
  },
} as const satisfies ServiceDefinition
