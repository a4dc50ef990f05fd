import type { AnimationName, PetPack, ScreenEdge } from '../../protocol/pet.ts'
import type { PetMoodState } from '../../protocol/pet-mood.ts'
import { getCurrentStep, getStillFrame } from './clips.ts'

export interface PetRenderState {
  animation: AnimationName
  frame: number
  dockedEdge?: ScreenEdge
  badgeText: string
}

export interface PetRenderInputs {
  pack: PetPack
  animation: AnimationName
  /** The time since `animation` started. */
  elapsedMs: number
  petMood: PetMoodState
  dockedEdge?: ScreenEdge
  /** From 0 to 15. Defined while the gaze follows the pointer. */
  gazeDirection?: number
  reduceMotion: boolean
}

const getFirstFrame = (pack: PetPack, animation: AnimationName): number =>
  getCurrentStep(pack.clips[animation], 0).frame

function getBadgeText({ pack, animation, petMood: { count } }: PetRenderInputs): string {
  if (count > 1) return count > 99 ? '99+' : String(count)
  const lacksSleepFrame = animation === 'sleep' && getFirstFrame(pack, 'sleep') === getFirstFrame(pack, 'idle')
  return lacksSleepFrame ? 'z z' : ''
}

/** Returns the current render state and the time in milliseconds until it changes. */
export function computeRenderState(inputs: PetRenderInputs): { renderState: PetRenderState; durationMs: number } {
  const { pack, animation, gazeDirection } = inputs
  const dockedEdge = animation === 'waiting' ? undefined : inputs.dockedEdge
  const createResult = (frame: number, durationMs = Number.POSITIVE_INFINITY) => ({
    renderState: { animation, frame, dockedEdge, badgeText: getBadgeText(inputs) },
    durationMs,
  })
  // The lying poses of a docked pet would fall outside the window.
  if (dockedEdge && (animation === 'doze' || animation === 'sleep' || animation === 'wake'))
    return createResult(getFirstFrame(pack, 'doze'))
  if (inputs.reduceMotion)
    return createResult(animation === 'idle' ? getFirstFrame(pack, animation) : getStillFrame(pack.clips[animation]))
  if (animation === 'idle' && !dockedEdge && gazeDirection !== undefined && pack.firstGazeFrame !== undefined)
    return createResult(pack.firstGazeFrame + gazeDirection)
  const { frame, durationMs } = getCurrentStep(pack.clips[animation], inputs.elapsedMs)
  return createResult(frame, durationMs)
}
