import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

export const HANDS_FREE_SAMPLE_RATE = 16_000

/** `blocked`: a request of the pet's is waiting, and speech is ignored until the user answers it by hand. */
export type HandsFreePhase = 'listening' | 'hearing' | 'thinking' | 'speaking' | 'blocked'

export const handsFreeService = {
  name: 'handsFree',
  /** `phase` is absent while the mode is off. */
  state: declareType<{ phase?: HandsFreePhase; lastTranscript: string }>(),
  events: {},
  commands: {
    start: { input: emptyInputSchema, output: declareType<void>() },
    stop: { input: emptyInputSchema, output: declareType<void>() },
    /** Resolves to true for the first page that calls it after `start`. That page streams its microphone. */
    claimMicrophone: { input: emptyInputSchema, output: declareType<boolean>() },
    /** 16-bit PCM at `HANDS_FREE_SAMPLE_RATE` in base64. */
    sendAudio: { input: z.base64().max(32_000), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
