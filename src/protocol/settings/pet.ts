import { z } from 'zod'
import { DEFAULT_PACK_KEY, PET_WIDTH_POINTS } from '../pet-limits.ts'

export const petSettingsShape = {
  pet: z
    .object({
      pack: z.string().max(300).default(DEFAULT_PACK_KEY),
      size: z.int().min(PET_WIDTH_POINTS.min).max(PET_WIDTH_POINTS.max).default(PET_WIDTH_POINTS.default),
      pinned: z.boolean().default(false),
      /** Motion is also reduced if the system preference `prefers-reduced-motion` is set. */
      reduceMotion: z.boolean().default(false),
      sounds: z.boolean().default(false),
    })
    .prefault({}),
}
