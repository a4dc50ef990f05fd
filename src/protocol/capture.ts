import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import type { Rectangle, Size } from './shell.ts'

const pixelSchema = z.int().min(0)

/** The screenshot that the user is choosing from. Its pixels are at the binary route `capture`. */
export interface CapturePicker extends Size {
  /** The other programs' windows in the screenshot's pixels, front to back. */
  windows: Rectangle[]
}

/** Only pages can call it, so a capture always follows the user's gesture. */
export const captureService = {
  name: 'capture',
  state: declareType<{ picker?: CapturePicker }>(),
  events: {},
  commands: {
    start: { input: emptyInputSchema, output: declareType<void>() },
    /** Attaches `region` of the screenshot. Without it, cancels. */
    finish: {
      input: z.object({
        region: z.object({ x: pixelSchema, y: pixelSchema, width: pixelSchema, height: pixelSchema }).optional(),
      }),
      output: declareType<void>(),
    },
  },
} as const satisfies ServiceDefinition
