import { UserError } from '../../../common/errors.ts'
import type { AnimationClip, AnimationName, ClipStep, SpriteGrid } from '../../../protocol/pet.ts'
import type { PackManifest } from './manifest.ts'
import { messages } from './messages.ts'

const createDurations = (frameCount: number, frameMs: number, lastFrameMs: number): number[] => [
  ...Array(frameCount - 1).fill(frameMs),
  lastFrameMs,
]

/** The rows of a Codex sprite sheet from top to bottom, with each frame's duration in milliseconds. */
const CODEX_ROWS: [name: AnimationName, timing: number[]][] = [
  ['idle', [280, 110, 110, 140, 140, 320].map((durationMs) => durationMs * 6)],
  ['running-right', createDurations(8, 120, 220)],
  ['running-left', createDurations(8, 120, 220)],
  ['waving', createDurations(4, 140, 280)],
  ['jumping', createDurations(5, 140, 280)],
  ['failed', createDurations(8, 140, 240)],
  ['waiting', createDurations(6, 150, 260)],
  ['running', createDurations(6, 120, 220)],
  ['review', createDurations(6, 150, 280)],
]

const ANIMATION_ALIASES = new Map([
  ['move_right', 'running-right'],
  ['move_left', 'running-left'],
  ['wave', 'waving'],
  ['bounce', 'jumping'],
  ['sad', 'failed'],
])

/** The fallback for each animation that a pack does not define. `still` is the first idle frame. */
const FALLBACK_ANIMATIONS: Record<AnimationName, AnimationName | 'still'> = {
  idle: 'still',
  'running-left': 'idle',
  'running-right': 'idle',
  'walk-left': 'running-left',
  'walk-right': 'running-right',
  waving: 'idle',
  jumping: 'idle',
  failed: 'idle',
  waiting: 'waving',
  running: 'idle',
  review: 'running',
  dangle: 'jumping',
  fall: 'jumping',
  land: 'still',
  doze: 'still',
  sleep: 'still',
  wake: 'still',
  talk: 'waving',
  listen: 'review',
  phone: 'running',
  celebrate: 'jumping',
  sulk: 'failed',
  petted: 'waving',
}

/** Without this cap, an `fps` near zero would overflow `setTimeout`. */
const MAX_FRAME_DURATION_MS = 10_000

interface AnimationTrack {
  steps: ClipStep[]
  /** The name of the track that follows this one. Undefined if this track loops. */
  next?: string
}

/** Merges consecutive identical frames into one longer step, so that the frame is drawn once. */
function toSteps(frames: number[], durationMs: number): ClipStep[] {
  const steps: ClipStep[] = []
  for (const frame of frames) {
    const lastStep = steps.at(-1)
    if (lastStep?.frame === frame) lastStep.durationMs += durationMs
    else steps.push({ frame, durationMs })
  }
  return steps
}

/** Derives a walk clip from a run clip by lengthening its frames. */
function toWalkClip({ intro, loop }: AnimationClip): AnimationClip {
  return { intro, loop: loop.map(({ frame, durationMs }) => ({ frame, durationMs: durationMs * 1.4 })) }
}

function buildTracks({ animations }: PackManifest, { columns, rows }: SpriteGrid): Map<string, AnimationTrack> {
  const tracks = new Map<string, AnimationTrack>()
  for (const [row, [name, durationsMs]] of CODEX_ROWS.slice(0, rows).entries()) {
    tracks.set(name, {
      steps: durationsMs.slice(0, columns).map((durationMs, column) => ({ frame: row * columns + column, durationMs })),
    })
  }
  for (const [name, { frames, fps, loop, fallback }] of Object.entries(animations)) {
    const lastFrame = columns * rows - 1
    const frame = frames.find((index) => index > lastFrame)
    if (frame !== undefined)
      throw new UserError(messages.frameOutOfRange({ name: name.replace(/\p{C}/gu, ''), frame, last: lastFrame }))
    const steps = toSteps(frames, Math.min(Math.round(1000 / fps), MAX_FRAME_DURATION_MS))
    tracks.set(ANIMATION_ALIASES.get(name) ?? name, {
      steps,
      next: loop ? undefined : (ANIMATION_ALIASES.get(fallback) ?? fallback),
    })
  }
  return tracks
}

/** Returns a clip for every `AnimationName`, using `FALLBACK_ANIMATIONS` for those that `manifest` does not define. */
export function buildClips(manifest: PackManifest, grid: SpriteGrid): Record<AnimationName, AnimationClip> {
  const tracks = buildTracks(manifest, grid)
  const idle = tracks.get('idle')?.steps ?? []
  const resolveClip = (name: AnimationName | 'still'): AnimationClip => {
    if (name === 'still') return { intro: [], loop: [{ frame: idle[0]?.frame ?? 0, durationMs: 300 }] }
    const track = tracks.get(name)
    if (!track)
      return name.startsWith('walk')
        ? toWalkClip(resolveClip(FALLBACK_ANIMATIONS[name]))
        : resolveClip(FALLBACK_ANIMATIONS[name])
    if (track.next === undefined) return { intro: [], loop: track.steps }
    return { intro: track.steps, loop: tracks.get(track.next)?.steps ?? idle }
  }
  const names = Object.keys(FALLBACK_ANIMATIONS) as AnimationName[]
  return Object.fromEntries(names.map((name) => [name, resolveClip(name)])) as Record<AnimationName, AnimationClip>
}

/** Returns the index of the first gaze frame, or undefined if there is none. Version 2 has 16 in rows 9 and 10. */
export function getFirstGazeFrame(
  { frame, spriteVersionNumber }: PackManifest,
  { columns, rows }: SpriteGrid,
): number | undefined {
  return columns === 8 && rows >= 11 && (!frame || spriteVersionNumber === 2) ? 9 * columns : undefined
}
