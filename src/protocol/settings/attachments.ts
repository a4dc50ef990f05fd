import { z } from 'zod'

export const attachmentsSettingsShape = {
  attachments: z
    .object({
      /** A paste that would take the stored copies over this size is rejected. */
      maxMegabytes: z.int().min(1).max(1_000_000).default(2048),
    })
    .prefault({}),
}
