import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

export const temporaryHostService = {
  name: 'temporaryHost',
  state: undefined,
  events: {},
  commands: {
    /** Closes the host if the caller is its last client, and returns whether it is closing. */
    leave: { input: emptyInputSchema, output: declareType<boolean>(), cli: true },
  },
} as const satisfies ServiceDefinition

/** An IPC message from a temporary host to the command that started it. */
export type TemporaryHostMessage =
  | { type: 'ready' }
  | { type: 'failed'; message: string }
  | { type: 'confirm'; id: number; title: string; body: string[] }
  | { type: 'cancel'; id: number }

/** The command's reply to a `confirm` message. `isConfirmed` is undefined if it has no terminal. */
export interface ConfirmReply {
  id: number
  isConfirmed?: boolean
}
