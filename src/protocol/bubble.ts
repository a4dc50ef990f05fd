import { z } from 'zod'
import { declareType, type ServiceDefinition } from './service.ts'

export interface BubbleMessage {
  id: string
  /** Plain text, or Markdown if `markdown` is true. */
  text: string
  title?: string
  markdown?: boolean
  actions: string[]
}

export const bubbleService = {
  name: 'bubble',
  /** `messages` is ordered newest first. */
  state: declareType<{ messages: BubbleMessage[] }>(),
  events: {},
  commands: {
    /** Removes message `id`, and runs the action at index `action` if it is given. */
    dismiss: { input: z.object({ id: z.string(), action: z.number().optional() }), output: declareType<void>() },
    /** Reports the `ids` of messages that are scrolled out of view or hidden. Those do not expire. */
    setObscured: { input: z.object({ ids: z.array(z.string()) }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
