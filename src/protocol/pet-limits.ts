// Separate from `petService`, so that pages can import these constants without loading zod.

export const DEFAULT_PACK_KEY = 'built-in/bori'
export const MAX_PACK_ZIP_MEGABYTES = 32
/** The range and default of the `pet.size` setting. */
export const PET_WIDTH_POINTS = { min: 72, default: 132, max: 288 }
