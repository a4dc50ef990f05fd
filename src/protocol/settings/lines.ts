import { z } from 'zod'
import { REAL_LINE_IDS } from '../line-ids.ts'
import { createRefineOptions } from '../requirement.ts'
import { androidSettingsSchema } from './android.ts'

// These values are written into SIP headers, so the patterns accept only what the header grammar allows.
const HOST_AND_PORT_PATTERN = /^(?:[a-z\d](?:[a-z\d.-]*[a-z\d])?|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i
const USERNAME_PATTERN = /^[\w.~!*'()&=+$,-]*$/
const AUTH_NAME_PATTERN = /^[\w.~!*'()&=+$,@-]*$/

function isSipAddress(input: string): boolean {
  const match = HOST_AND_PORT_PATTERN.exec(input)
  const port = Number(match?.[1] ?? 5060)
  return input === '' || (match !== null && port >= 1 && port <= 65_535)
}

const addressSchema = z.string().trim().max(260).refine(isSipAddress, createRefineOptions('sipAddress')).default('')

/** A SIP account. The password is never stored in the settings. */
export const sipSettingsSchema = z.object({
  /** The account's domain. Empty if no account is configured. */
  server: addressSchema,
  /** The outbound proxy. If empty, requests are sent to `server`. */
  proxy: addressSchema,
  username: z
    .string()
    .trim()
    .max(128)
    .refine((name) => USERNAME_PATTERN.test(name), createRefineOptions('sipUsername'))
    .default(''),
  /** The authentication name. If empty, `username` is used. */
  authName: z
    .string()
    .trim()
    .max(128)
    .refine((name) => AUTH_NAME_PATTERN.test(name), createRefineOptions('sipAuthName'))
    .default(''),
  transport: z.enum(['udp', 'tcp', 'tls']).default('udp'),
  /** Off by default, because a provider that allows one device signs the user's other device out. */
  register: z.boolean().default(false),
  srtp: z.boolean().default(false),
  /** Dials in international format (+82 80… instead of 080…), which some providers require. */
  international: z.boolean().default(false),
  presentsCallerId: z.boolean().default(false),
})
export type SipSettings = z.output<typeof sipSettingsSchema>

export const linesSettingsShape = {
  lines: z
    .object({
      use: z.enum(['auto', ...REAL_LINE_IDS, 'off']).default('auto'),
      android: androidSettingsSchema.prefault({}),
      sip: sipSettingsSchema.prefault({}),
    })
    .prefault({}),
}
