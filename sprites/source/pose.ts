import { applyTransform } from './svg.ts'

export const FRAME_GRID = { width: 192, height: 208, columns: 8 }
const GROUND_Y = 203
/** Keeps the raised ears inside the frame at the top of a jump. */
const CHARACTER_SCALE = 0.96

export type EyeShape = 'open' | 'half' | 'closed' | 'happy' | 'wide' | 'squeezed' | 'sad'
export type MouthShape = 'smile' | 'open' | 'wide' | 'round' | 'frown' | 'tongue'

/** The character-independent parameters of one frame. Angles are in degrees; pairs are the viewer's [left, right]. */
export interface Pose {
  stance: 'sit' | 'walk' | 'hang'
  /** 0 is sitting upright and 1 is lying flat. */
  lie: number
  /** `stride` is the phase of the walk cycle, from 0 to 1; `reach` is the amplitude of the leg swing. */
  stride: number
  reach: number
  mirrored: boolean
  lift: number
  /** Positive values compress the body vertically; negative values stretch it. */
  squash: number
  lean: number
  /** The face direction, from -1 to 1: `turn` is positive to the viewer's right and `nod` is positive downwards. */
  turn: number
  nod: number
  tilt: number
  /** The downward offset of the head. */
  slump: number
  eyes: EyeShape
  mouth: MouthShape
  /** Rotation outwards from the hanging position. */
  ears: readonly [number, number]
  arms: readonly [number, number]
  legs: number
  /** The rotation of the ornament on the head. Keyframes delay it by one frame relative to the body. */
  crest: number
  tail: number
  prop?: 'laptop' | 'phone'
  /** SVG drawn over the character, with the origin at the center of the ground line. */
  effects: string
}

export const DEFAULT_POSE: Pose = {
  stance: 'sit',
  lie: 0,
  stride: 0,
  reach: 0,
  mirrored: false,
  lift: 0,
  squash: 0,
  lean: 0,
  turn: 0,
  nod: 0,
  tilt: 0,
  slump: 0,
  eyes: 'open',
  mouth: 'smile',
  ears: [0, 0],
  arms: [0, 0],
  legs: 0,
  crest: 0,
  tail: 0,
  effects: '',
}

export interface SpriteCharacter {
  id: string
  displayName: string
  description: string
  korean: { displayName: string; description: string }
  /** Returns SVG with the origin at the center of the ground line and y negative upwards. */
  draw(pose: Pose): string
}

export function drawFrame(character: SpriteCharacter, overrides: Partial<Pose>): string {
  const pose = { ...DEFAULT_POSE, ...overrides }
  // A hanging body rotates around the neck; any other around the feet.
  const pivotY = pose.stance === 'hang' ? -140 : 0
  const body = applyTransform(
    { y: pivotY - pose.lift, angle: pose.lean, scale: [1 + pose.squash * 0.7, 1 - pose.squash] },
    applyTransform({ y: -pivotY }, character.draw(pose)),
  )
  return applyTransform(
    {
      x: FRAME_GRID.width / 2,
      y: GROUND_Y,
      scale: [pose.mirrored ? -CHARACTER_SCALE : CHARACTER_SCALE, CHARACTER_SCALE],
    },
    body,
    pose.effects,
  )
}
