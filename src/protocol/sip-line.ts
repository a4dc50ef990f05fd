import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import type { SipSettings } from './settings/lines.ts'

export interface SipVerification {
  /** The settings that were checked. The user may have edited them since. */
  settings: SipSettings
  /** False if the check failed, or if the server responded without checking the password. */
  isAuthenticated: boolean
  errorMessage?: string
}

export const sipLineService = {
  name: 'sipLine',
  /** The password is never sent to clients. */
  state: declareType<{ hasPassword: boolean }>(),
  events: {},
  commands: {
    /** An empty `password` deletes the stored one. */
    setPassword: { input: z.object({ password: z.string().max(1024) }), output: declareType<void>() },
    verifyAccount: { input: emptyInputSchema, output: declareType<SipVerification>() },
  },
} as const satisfies ServiceDefinition
