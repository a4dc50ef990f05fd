import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { parseJsonObject } from '../../../platform/json.ts'
import '../../../common/schema-issues.ts'
import { describeIssues, getErrorMessage, UserError } from '../../../common/errors.ts'
import { decodeForDisplay } from '../../../platform/text-encoding.ts'
import type { SpriteGrid } from '../../../protocol/pet.ts'
import { messages } from './messages.ts'

const MAX_FRAME_COUNT = 256
const MAX_MEGAPIXELS = 16
const STANDARD_GRID = { width: 192, height: 208, columns: 8 }

/** Normalizes a string to one line without control or bidi characters and truncates it to `maxLength` code points. */
const createLabelSchema = (maxLength: number) =>
  z
    .string()
    .transform((value) => [...value.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim()].slice(0, maxLength).join(''))
const positiveIntSchema = z.int().positive()

const animationSchema = z.object({
  frames: z.array(z.int().nonnegative()).min(1).max(1024),
  fps: z.number().positive().max(60).default(8),
  loop: z.boolean().default(true),
  fallback: z.string().default('idle'),
})

const gridSchema = z.object({
  width: positiveIntSchema,
  height: positiveIntSchema,
  columns: positiveIntSchema,
  rows: positiveIntSchema,
})

// Authors use these keys for metadata of their own, so a value of another type is ignored like an unknown key.
const manifestSchema = z.object({
  id: createLabelSchema(60).optional().catch(undefined),
  displayName: createLabelSchema(60).optional().catch(undefined),
  description: createLabelSchema(300).optional().catch(undefined),
  korean: z
    .object({ displayName: createLabelSchema(60), description: createLabelSchema(300) })
    .optional()
    .catch(undefined),
  spritesheetPath: z.string().max(500).optional().catch(undefined),
  spriteVersionNumber: positiveIntSchema.optional().catch(undefined),
  frame: gridSchema.optional().catch(undefined),
  animations: z.record(z.string().max(100), animationSchema).default({}),
})
export type PackManifest = z.infer<typeof manifestSchema>

/** The field types of a Codex animation, without the range checks. With `row`, `frames` would be column indexes. */
const codexAnimationSchema = z.object({
  frames: z.array(z.number()).min(1),
  fps: z.number().optional(),
  loop: z.boolean().optional(),
  fallback: z.string().optional(),
  row: z.never().optional(),
})
const objectSchema = z.record(z.string(), z.unknown())

/** Removes `animations` entries in the author's own format, unless a custom `frame` leaves no standard rows to use. */
function removeForeignAnimations(json: unknown): unknown {
  const fields = objectSchema.safeParse(json).data
  const grid = gridSchema.safeParse(fields?.frame).data
  if (!fields || (grid && !isDeepStrictEqual(grid, { ...STANDARD_GRID, rows: grid.rows }))) return json
  const entries = Object.entries(objectSchema.catch({}).parse(fields.animations))
  return {
    ...fields,
    animations: Object.fromEntries(entries.filter(([, entry]) => codexAnimationSchema.safeParse(entry).success)),
  }
}

export function parseManifest(bytes: Uint8Array): PackManifest {
  let json: unknown
  try {
    // Treats null as absent, since some generators write null for unset fields.
    json = JSON.parse(
      JSON.stringify(parseJsonObject(decodeForDisplay(Buffer.from(bytes)))),
      (_, value) => value ?? undefined,
    )
  } catch (error) {
    throw new UserError(messages.invalidManifest({ cause: createLabelSchema(200).parse(getErrorMessage(error)) }))
  }
  const result = manifestSchema.safeParse(removeForeignAnimations(json))
  if (!result.success)
    throw new UserError(messages.invalidManifest({ cause: createLabelSchema(300).parse(describeIssues(result.error)) }))
  const version = result.data.spriteVersionNumber ?? 1
  if (version > 2) throw new UserError(messages.unsupportedVersion({ version }))
  return result.data
}

/**
 * Returns `spritesheetPath` normalized to forward slashes, or undefined if it is empty. Throws if it escapes the pack.
 */
export function getSheetPath({ spritesheetPath }: PackManifest): string | undefined {
  if (!spritesheetPath?.trim()) return undefined
  const segments = spritesheetPath.trim().split(/[\\/]/)
  if (segments[0] === '' || segments.includes('..') || /[:\p{Cc}]/u.test(spritesheetPath)) {
    throw new UserError(messages.pathOutsidePack({ file: createLabelSchema(200).parse(spritesheetPath) }))
  }
  return segments.filter((segment) => segment !== '.' && segment !== '').join('/')
}

/** Returns the frame grid of `sheet`. Throws if the sheet exceeds a limit or does not match the grid. */
export function resolveGrid({ frame }: PackManifest, sheet: { width: number; height: number }): SpriteGrid {
  const sheetSize = `${sheet.width}×${sheet.height}`
  if (sheet.width * sheet.height > MAX_MEGAPIXELS * 2 ** 20) {
    throw new UserError(messages.tooManyPixels({ size: sheetSize, megapixels: MAX_MEGAPIXELS }))
  }
  const grid = frame ?? { ...STANDARD_GRID, rows: sheet.height === 11 * STANDARD_GRID.height ? 11 : 9 }
  const gridSize = `${grid.width * grid.columns}×${grid.height * grid.rows}`
  if (gridSize !== sheetSize)
    throw new UserError(
      frame
        ? messages.gridMismatch({ grid: gridSize, size: sheetSize })
        : messages.invalidSheetSize({ size: sheetSize }),
    )
  const frameCount = grid.columns * grid.rows
  if (frameCount > MAX_FRAME_COUNT)
    throw new UserError(messages.tooManyFrames({ count: frameCount, limit: MAX_FRAME_COUNT }))
  return grid
}
