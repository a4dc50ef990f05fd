import { z } from 'zod'

export const vaultSettingsShape = {
  vault: z
    .object({
      /** The user's Obsidian vault, or a directory in it. Empty selects `vault/` in the brain directory. */
      folder: z.string().trim().max(4096).default(''),
    })
    .prefault({}),
}
