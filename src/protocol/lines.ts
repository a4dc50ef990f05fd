import { z } from 'zod'
import { REAL_LINE_IDS, type RealLineId } from './line-ids.ts'
import { declareType, type ServiceDefinition } from './service.ts'

export interface LinesState {
  /** The lines that are supported on this computer. */
  supportedIds: RealLineId[]
  /** The line that a call uses if none is specified. */
  preferredId?: RealLineId
}

export const linesService = {
  name: 'lines',
  state: declareType<LinesState>(),
  events: {},
  commands: {
    /** Returns whether the user handles the calls of a line, so that Bori only dials and needs no speech model. */
    isAssisted: { input: z.enum(REAL_LINE_IDS), output: declareType<boolean>(), cli: true },
  },
} as const satisfies ServiceDefinition
