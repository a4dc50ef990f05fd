import { z } from 'zod'

export const historySettingsShape = {
  history: z
    .object({
      /** Days after its last message at which a conversation without a transcript is deleted. 0 never deletes. */
      retentionDays: z.int().min(0).max(36_500).default(0),
    })
    .prefault({}),
}
