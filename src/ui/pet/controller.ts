import { getCenter, getPetSize, resolveSavedPosition, toSavedPosition } from '../../common/screens.ts'
import type { AnimationName, PetPack, PetState, SavedPosition } from '../../protocol/pet.ts'
import type { PetMoodState, PetReaction } from '../../protocol/pet-mood.ts'
import type { Point, Screens } from '../../protocol/shell.ts'
import {
  type BehaviorState,
  createBehaviorState,
  getAnimationName,
  getNextUpdateTime,
  type PetEnvironment,
  type PetEvent,
  reduceBehavior,
} from './behavior.ts'
import { getClipDurationMs, toGazeDirection } from './clips.ts'
import { MOOD_ANIMATIONS, REACTION_ANIMATIONS } from './moods.ts'
import { computeRenderState, type PetRenderState } from './render-state.ts'
import type { SoundEffectName } from './sound-effects.ts'

const GAZE = { pollIntervalMs: 5000, durationMs: 1500, minPointerDistance: 60 }
const ANIMATION_SOUND_EFFECTS: Partial<Record<AnimationName, SoundEffectName>> = {
  celebrate: 'celebrate',
  failed: 'fail',
  land: 'land',
  petted: 'petted',
}

export type PetInputs = PetState & { pack: PetPack; screens: Screens; petMood: PetMoodState }

export interface PetControllerDependencies {
  render(renderState: PetRenderState): void
  moveWindow(position: Point): void
  savePosition(savedPosition: SavedPosition): void
  playSoundEffect(effect: SoundEffectName): void
  getPointer(): Promise<Point | undefined>
}

function toEnvironment({
  pack,
  screens,
  size,
  petMood,
  hasOpenPopup,
  pinned,
  reduceMotion,
  doNotDisturb,
}: PetInputs): PetEnvironment {
  return {
    screens,
    size: getPetSize(size),
    moodAnimation: MOOD_ANIMATIONS[petMood.mood],
    hasOpenPopup,
    isPinned: pinned || reduceMotion,
    doNotDisturb,
    getDurationMs: (act) => getClipDurationMs(pack.clips[act]),
  }
}

const isDifferent = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b)

/**
 * Runs the behavior state machine in real time. Frame changes and state updates share one timer to minimize wakeups.
 */
export class PetController {
  #inputs: PetInputs
  #environment: PetEnvironment
  #state: BehaviorState
  #animation?: { name: AnimationName; startedAt: number }
  #gaze?: { direction: number; endsAt: number }
  #pointerPoll = { nextPollAt: 0, pointer: undefined as Point | undefined }
  #lastPositionKey = ''
  /** The cause of a position change that has not been saved yet. */
  #moveCause?: 'user' | 'walk'
  #timer?: ReturnType<typeof setTimeout>
  readonly #dependencies: PetControllerDependencies

  constructor(inputs: PetInputs, seed: number, dependencies: PetControllerDependencies) {
    this.#dependencies = dependencies
    this.#inputs = inputs
    this.#environment = toEnvironment(inputs)
    const position = resolveSavedPosition(inputs.savedPosition, this.#environment.size, inputs.screens)
    this.#state = createBehaviorState(
      position,
      inputs.savedPosition?.tucked,
      seed,
      this.#environment,
      performance.now(),
    )
    this.dispatch({ kind: 'tick' })
  }

  get position(): Point {
    return this.#state.position
  }

  update(inputs: PetInputs): void {
    const [previousInputs, previousEnvironment] = [this.#inputs, this.#environment]
    this.#inputs = inputs
    this.#environment = toEnvironment(inputs)
    const isResized = inputs.size !== previousInputs.size
    if (isResized) this.#lastPositionKey = ''
    if (isDifferent(inputs.screens, previousInputs.screens)) this.moveTo(inputs.savedPosition)
    else if (isResized)
      this.moveTo(toSavedPosition(this.position, this.#state.dockedEdge, previousEnvironment.size, inputs.screens))
    this.dispatch({ kind: isDifferent(this.#environment, previousEnvironment) ? 'change' : 'tick' })
    const { mood, count } = inputs.petMood
    if (mood === 'needsYou' && (previousInputs.petMood.mood !== mood || count > previousInputs.petMood.count)) {
      this.#playIfEnabled('attention')
      void this.#dependencies.getPointer().then((target) => this.dispatch({ kind: 'attention', target }))
    }
  }

  moveTo(savedPosition: SavedPosition | undefined): void {
    this.dispatch({
      kind: 'move',
      position: resolveSavedPosition(savedPosition, this.#environment.size, this.#environment.screens),
      dockedEdge: savedPosition?.tucked,
    })
  }

  /** Moves the pet by `offset`. Used for the arrow keys. */
  moveBy(offset: Point): void {
    this.#moveCause = 'user'
    this.dispatch({ kind: 'move', position: { x: this.position.x + offset.x, y: this.position.y + offset.y } })
  }

  playReaction(reaction: PetReaction): void {
    if (!this.#inputs.doNotDisturb) this.dispatch({ kind: 'react', animation: REACTION_ANIMATIONS[reaction] })
  }

  setGazeTarget(pointer: Point): void {
    const center = getCenter(this.position, this.#environment.size)
    const offset = { x: pointer.x - center.x, y: pointer.y - center.y }
    const isNearCenter = Math.hypot(offset.x, offset.y) < this.#environment.size.width / 10
    this.#gaze = isNearCenter
      ? undefined
      : { direction: toGazeDirection(offset), endsAt: performance.now() + GAZE.durationMs }
    if (this.#animation?.name === 'idle') this.dispatch({ kind: 'tick' })
  }

  dispatch(event: PetEvent): void {
    const now = performance.now()
    const state = reduceBehavior(this.#state, event, this.#environment, now)
    this.#state = state
    const name = getAnimationName(state, this.#environment)
    if (name !== this.#animation?.name) this.#playIfEnabled(ANIMATION_SOUND_EFFECTS[name])
    if (name !== this.#animation?.name || (event.kind === 'react' && name === event.animation))
      this.#animation = { name, startedAt: now }
    if (this.#gaze && now >= this.#gaze.endsAt) this.#gaze = undefined
    if (name === 'idle') this.#pollPointer(now)
    this.#syncPosition()

    const elapsedMs = now - this.#animation.startedAt
    const { renderState, durationMs } = computeRenderState({
      ...this.#inputs,
      animation: name,
      elapsedMs,
      dockedEdge: state.dockedEdge,
      gazeDirection: this.#gaze?.direction,
    })
    this.#dependencies.render(renderState)
    const nextUpdateAt = Math.min(
      now + durationMs,
      getNextUpdateTime(state, this.#environment),
      this.#gaze?.endsAt ?? Number.POSITIVE_INFINITY,
    )
    clearTimeout(this.#timer)
    if (Number.isFinite(nextUpdateAt))
      this.#timer = setTimeout(() => this.dispatch({ kind: 'tick' }), Math.ceil(nextUpdateAt - now) + 1)
  }

  #syncPosition(): void {
    const { position, activity, dockedEdge } = this.#state
    const roundedPosition = { x: Math.round(position.x), y: Math.round(position.y) }
    if (this.#lastPositionKey !== `${roundedPosition.x} ${roundedPosition.y}`)
      this.#dependencies.moveWindow(roundedPosition)
    this.#lastPositionKey = `${roundedPosition.x} ${roundedPosition.y}`
    if (activity.kind === 'dragging') this.#moveCause = 'user'
    else if (activity.kind === 'walk') this.#moveCause ??= 'walk'
    else if (this.#moveCause && activity.kind !== 'flight') {
      const { savedPosition, screens } = this.#inputs
      // While the saved screen is disconnected, walking on another screen does not overwrite the saved position.
      const isOnFallbackScreen = savedPosition !== undefined && !screens.some(({ id }) => id === savedPosition.screen)
      if (this.#moveCause === 'user' || !isOnFallbackScreen)
        this.#dependencies.savePosition(toSavedPosition(position, dockedEdge, this.#environment.size, screens))
      this.#moveCause = undefined
    }
  }

  /**
   * Polls the pointer position and updates the gaze if it has moved. Runs only during frame updates, so it adds no
   * wakeups.
   */
  #pollPointer(now: number): void {
    const { pack, reduceMotion, doNotDisturb } = this.#inputs
    if (now < this.#pointerPoll.nextPollAt || pack.firstGazeFrame === undefined || reduceMotion || doNotDisturb) return
    this.#pointerPoll.nextPollAt = now + GAZE.pollIntervalMs
    void this.#dependencies.getPointer().then((pointer) => {
      const previousPointer = this.#pointerPoll.pointer
      this.#pointerPoll.pointer = pointer
      if (
        pointer &&
        previousPointer &&
        Math.hypot(pointer.x - previousPointer.x, pointer.y - previousPointer.y) >= GAZE.minPointerDistance
      )
        this.setGazeTarget(pointer)
    })
  }

  #playIfEnabled(effect: SoundEffectName | undefined): void {
    const { sounds, doNotDisturb, petMood } = this.#inputs
    // Muted during a call or recording, which would capture the sound effect.
    const isCapturingAudio = petMood.mood === 'phone' || petMood.mood === 'listening'
    if (effect && sounds && !doNotDisturb && !isCapturingAudio) this.#dependencies.playSoundEffect(effect)
  }
}
