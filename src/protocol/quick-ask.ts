import { z } from 'zod'
import { MAX_MESSAGE_LENGTH } from './chat.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

export const quickAskService = {
  name: 'quickAsk',
  /** `sequenceNumber` increments each time the box is asked to take the keyboard. */
  state: declareType<{ isOpen: boolean; sequenceNumber: number }>(),
  events: {},
  commands: {
    /** Gives keyboard focus to the bubbles window. The page calls it once its input is focused. */
    focus: { input: emptyInputSchema, output: declareType<void>() },
    close: { input: emptyInputSchema, output: declareType<void>() },
    /** Closes the box and sends the message to the current conversation. Reopens the box if that is rejected. */
    send: {
      input: z.object({
        text: z.string().max(MAX_MESSAGE_LENGTH),
        attachments: z.array(z.string()).max(100),
        opensPanel: z.boolean(),
      }),
      output: declareType<void>(),
    },
  },
} as const satisfies ServiceDefinition
