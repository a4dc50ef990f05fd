import { z } from 'zod'

export const phoneSettingsShape = {
  phone: z
    .object({
      /** The user's phone number, which receives the ads. Its country determines which numbers are toll-free. */
      myNumber: z.string().max(40).default(''),
    })
    .prefault({}),
}
