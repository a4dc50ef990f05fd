import { z } from 'zod'
import type { UiLocale } from './locales.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import type { Point, Screens } from './shell.ts'

/** The keys of `animations` in a pack's pet.json. */
export type AnimationName =
  | 'idle'
  | 'walk-left'
  | 'walk-right'
  | 'running-left'
  | 'running-right'
  | 'dangle'
  | 'fall'
  | 'land'
  | 'doze'
  | 'sleep'
  | 'wake'
  | 'review'
  | 'running'
  | 'talk'
  | 'listen'
  | 'waiting'
  | 'phone'
  | 'waving'
  | 'jumping'
  | 'celebrate'
  | 'failed'
  | 'sulk'
  | 'petted'

export interface ClipStep {
  frame: number
  durationMs: number
}

/** `intro` plays once, then `loop` repeats until the animation changes. */
export interface AnimationClip {
  intro: ClipStep[]
  loop: ClipStep[]
}

export interface SpriteGrid {
  width: number
  height: number
  columns: number
  rows: number
}

export interface PackLabels {
  displayName: string
  description: string
}

export type PackSource = 'built-in' | 'added' | 'codex'

export interface PetPack extends PackLabels {
  /** `SOURCE/DIRECTORY_NAME`. */
  key: string
  source: PackSource
  localizedNames: Partial<Record<UiLocale, PackLabels>>
  grid: SpriteGrid
  clips: Record<AnimationName, AnimationClip>
  /** The index of the first of 16 gaze frames. Defined only for sprite version 2. */
  firstGazeFrame?: number
  /** A hash of the manifest and the sprite sheet. */
  revision: string
}

export interface InvalidPack {
  key: string
  source: PackSource
  errorMessage: string
}

const screenEdgeSchema = z.enum(['left', 'right'])
export type ScreenEdge = z.infer<typeof screenEdgeSchema>

const fractionSchema = z.number().min(0).max(1)
/** Stored in pet-place.json. `across` and `down` are x and y as fractions of the range; `tucked` is the docked edge. */
export const savedPositionSchema = z.object({
  screen: z.number(),
  across: fractionSchema,
  down: fractionSchema,
  tucked: screenEdgeSchema.optional(),
})
export type SavedPosition = z.infer<typeof savedPositionSchema>

export interface PetState {
  /** Undefined until the pack has loaded. */
  pack?: PetPack
  /** Set if the selected pack failed to load, in which case `pack` is the default pack. */
  errorMessage?: string
  size: number
  pinned: boolean
  reduceMotion: boolean
  sounds: boolean
  doNotDisturb: boolean
  /** True while a bubble or the panel is open. */
  hasOpenPopup: boolean
  /** Undefined in browser mode. */
  screens?: Screens
  isComposited: boolean
  savedPosition?: SavedPosition
}

const packKeySchema = z.object({ key: z.string().max(300) })
const rectangleSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() })

export const petService = {
  name: 'pet',
  state: declareType<PetState>(),
  events: declareType<{ activityRequested: 'walk' | 'nap'; moveRequested: SavedPosition; packsChanged: null }>(),
  commands: {
    move: { input: z.object({ x: z.int(), y: z.int() }), output: declareType<void>() },
    savePosition: { input: savedPositionSchema, output: declareType<void>() },
    setShape: {
      input: z.object({ rectangles: z.array(rectangleSchema).max(20_000), scale: z.number() }),
      output: declareType<void>(),
    },
    getPointer: { input: emptyInputSchema, output: declareType<Point | undefined>() },
    list: { input: emptyInputSchema, output: declareType<(PetPack | InvalidPack)[]>() },
    add: { input: z.object({ path: z.string().max(4096) }), output: declareType<PetPack>(), cli: true },
    use: { input: packKeySchema, output: declareType<void>(), cli: true },
    remove: { input: packKeySchema, output: declareType<void>(), cli: true },
    /** Reports that a page failed to decode the sprite sheet of pack `key`. */
    reportDecodeError: { input: packKeySchema, output: declareType<void>() },
    /** Shows `text` in a bubble, e.g. the reason a dropped file was rejected. */
    showError: { input: z.object({ text: z.string().max(2000) }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
