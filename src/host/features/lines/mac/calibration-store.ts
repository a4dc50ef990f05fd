import { join } from 'node:path'
import { z } from 'zod'
import { calibrationSchema } from '../../../../phone/mac/calibration.ts'
import { muteCalibrationSchema } from '../../../../phone/mac/mute.ts'
import { JsonStore } from '../../../../platform/store.ts'

const calibrationFileSchema = z.object({ keypad: calibrationSchema.optional(), mute: muteCalibrationSchema.optional() })

export type CalibrationStore = JsonStore<typeof calibrationFileSchema>

export const createCalibrationStore = (home: string): CalibrationStore =>
  new JsonStore(join(home, 'mac-keypad.json'), 1, calibrationFileSchema)
