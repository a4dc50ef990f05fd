import { clamp, clampPosition, getCenter, getNearestPositionRange, getOuterEdge } from '../../common/screens.ts'
import type { AnimationName, ScreenEdge } from '../../protocol/pet.ts'
import type { Point, Screens, Size } from '../../protocol/shell.ts'
import { advanceFlight, clampVelocity } from './flight.ts'

// The pet's behavior state machine: a pure reducer over state, event, time and a random seed.

export const IDLE_SLEEP_TIMEOUT_MS = 180_000
const REST_DURATION_RANGE_MS = [25_000, 70_000] as const
/** Distances are in pet widths and speeds in pet widths per second, so that the gait matches the speed at any size. */
const WALK = { speed: 0.3, minDistance: 0.8, maxDistance: 2.6 }
const RUN = { speed: 1.5, maxDistance: 3 }
const PETTED_DURATION_MS = 1400
const MAX_GESTURE_MS = 4000
/**
 * `hover` is ignored for this long after a walk starts, since the pointer may still be over the pet from the menu
 * click.
 */
const HOVER_GRACE_MS = 1500
const FLIGHT_TICK_MS = 16
/** The position normally updates on each frame; this bounds the interval for packs whose walk clip has few frames. */
const WALK_TICK_MS = 350

export type PetActivity =
  | { kind: 'rest'; endsAt: number }
  | { kind: 'gesture'; animation: AnimationName; endsAt: number }
  | { kind: 'walk'; targetX: number; isRunning: boolean; startedAt: number }
  | { kind: 'dragging' }
  | { kind: 'flight'; velocity: Point }
  | { kind: 'asleep' }

export interface BehaviorState {
  position: Point
  activity: PetActivity
  dockedEdge?: ScreenEdge
  seed: number
  /** The timestamps of the last update and of the last event other than `tick` or `hover`. */
  updatedAt: number
  lastInteractionAt: number
}

export interface PetEnvironment {
  screens: Screens
  size: Size
  /** The animation for the current `PetMoodName`. */
  moodAnimation: AnimationName
  /** True while a bubble or the panel is open. Disables walking, since both are anchored to the pet. */
  hasOpenPopup: boolean
  /** Disables walking and gravity. */
  isPinned: boolean
  doNotDisturb: boolean
  getDurationMs(animation: AnimationName): number
}

export type PetEvent =
  | { kind: 'tick' }
  /** The `PetEnvironment` changed. */
  | { kind: 'change' }
  | { kind: 'attention'; target?: Point }
  | { kind: 'react'; animation: AnimationName }
  | { kind: 'hover' }
  | { kind: 'pet' }
  | { kind: 'walk' | 'nap' }
  | { kind: 'drag'; position: Point }
  | { kind: 'drop'; pointer: Point; velocity: Point }
  | { kind: 'move'; position: Point; dockedEdge?: ScreenEdge }

/** Advances a linear congruential generator. Returns the next seed and a fraction in [0, 1). */
function getNextRandom(seed: number): [seed: number, share: number] {
  const nextSeed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0
  return [nextSeed, nextSeed / 2 ** 32]
}

function startRest(state: BehaviorState): BehaviorState {
  const [seed, fraction] = getNextRandom(state.seed)
  return {
    ...state,
    seed,
    activity: {
      kind: 'rest',
      endsAt:
        state.updatedAt +
        REST_DURATION_RANGE_MS[0] +
        fraction * (REST_DURATION_RANGE_MS[1] - REST_DURATION_RANGE_MS[0]),
    },
  }
}

function startGesture(state: BehaviorState, animation: AnimationName, environment: PetEnvironment): BehaviorState {
  const durationMs =
    animation === 'petted' ? PETTED_DURATION_MS : Math.min(environment.getDurationMs(animation), MAX_GESTURE_MS)
  return { ...state, activity: { kind: 'gesture', animation, endsAt: state.updatedAt + durationMs } }
}

const isAirborne = ({ activity }: BehaviorState): boolean => activity.kind === 'dragging' || activity.kind === 'flight'
const isSleeping = ({ activity }: BehaviorState): boolean =>
  activity.kind === 'asleep' || (activity.kind === 'gesture' && activity.animation === 'doze')
const canSleep = (environment: PetEnvironment): boolean =>
  environment.moodAnimation === 'idle' || environment.moodAnimation === 'sulk'
const canWalk = (state: BehaviorState, environment: PetEnvironment): boolean =>
  !(environment.hasOpenPopup || environment.isPinned || environment.doNotDisturb || state.dockedEdge)

/** Clamps the position to a screen, and starts a fall if the pet is above the floor and neither pinned nor docked. */
function constrainToScreen(state: BehaviorState, environment: PetEnvironment): BehaviorState {
  const range = getNearestPositionRange(state.position, environment.size, environment.screens)
  const position = clampPosition(
    { x: state.dockedEdge ? range[state.dockedEdge] : state.position.x, y: state.position.y },
    range,
  )
  const shouldFall = !environment.isPinned && !state.dockedEdge && position.y < range.bottom
  return shouldFall
    ? { ...state, position, activity: { kind: 'flight', velocity: { x: 0, y: 0 } } }
    : { ...state, position }
}

export function createBehaviorState(
  position: Point,
  dockedEdge: ScreenEdge | undefined,
  seed: number,
  environment: PetEnvironment,
  now: number,
): BehaviorState {
  return constrainToScreen(
    startRest({ position, dockedEdge, seed, activity: { kind: 'asleep' }, updatedAt: now, lastInteractionAt: now }),
    environment,
  )
}

function startRandomWalk(state: BehaviorState, environment: PetEnvironment): BehaviorState {
  const [intermediateSeed, directionFraction] = getNextRandom(state.seed)
  const [seed, distanceFraction] = getNextRandom(intermediateSeed)
  const { left, right } = getNearestPositionRange(state.position, environment.size, environment.screens)
  const distance =
    (WALK.minDistance + distanceFraction * (WALK.maxDistance - WALK.minDistance)) * environment.size.width
  const candidateX = state.position.x + (directionFraction < 0.5 ? -distance : distance)
  const targetX = clamp(
    candidateX < left || candidateX > right ? 2 * state.position.x - candidateX : candidateX,
    left,
    right,
  )
  return {
    ...state,
    seed,
    activity: { kind: 'walk', targetX: Math.round(targetX), isRunning: false, startedAt: state.updatedAt },
  }
}

/** Walks to the farther edge of the screen. Used for a walk requested from the menu. */
function startWalkAcrossScreen(state: BehaviorState, environment: PetEnvironment): BehaviorState {
  const { left, right } = getNearestPositionRange(state.position, environment.size, environment.screens)
  return {
    ...state,
    activity: {
      kind: 'walk',
      targetX: state.position.x > (left + right) / 2 ? left : right,
      isRunning: false,
      startedAt: state.updatedAt,
    },
  }
}

function startRun(state: BehaviorState, target: Point | undefined, environment: PetEnvironment): BehaviorState {
  const { left, right } = getNearestPositionRange(state.position, environment.size, environment.screens)
  const offsetX = target
    ? target.x - getCenter(state.position, environment.size).x
    : (left + right) / 2 - state.position.x
  const maxDistance = RUN.maxDistance * environment.size.width
  const targetX = Math.round(clamp(state.position.x + clamp(offsetX, -maxDistance, maxDistance), left, right))
  if (!canWalk(state, environment) || Math.abs(targetX - state.position.x) < environment.size.width / 2)
    return startRest(state)
  return { ...state, activity: { kind: 'walk', targetX, isRunning: true, startedAt: state.updatedAt } }
}

function advanceTime(state: BehaviorState, elapsedMs: number, environment: PetEnvironment): BehaviorState {
  const { activity, updatedAt } = state
  switch (activity.kind) {
    case 'rest':
      if (canSleep(environment) && updatedAt >= state.lastInteractionAt + IDLE_SLEEP_TIMEOUT_MS)
        return startGesture(state, 'doze', environment)
      if (updatedAt < activity.endsAt) return state
      return environment.moodAnimation === 'idle' && canWalk(state, environment)
        ? startRandomWalk(state, environment)
        : startRest(state)
    case 'gesture':
      if (updatedAt < activity.endsAt) return state
      return activity.animation === 'doze' ? { ...state, activity: { kind: 'asleep' } } : startRest(state)
    case 'walk': {
      const stepDistance =
        ((activity.isRunning ? RUN : WALK).speed * environment.size.width * Math.min(elapsedMs, WALK_TICK_MS)) / 1000
      const offsetX = activity.targetX - state.position.x
      if (Math.abs(offsetX) <= stepDistance)
        return startRest({ ...state, position: { x: activity.targetX, y: state.position.y } })
      return { ...state, position: { x: state.position.x + Math.sign(offsetX) * stepDistance, y: state.position.y } }
    }
    case 'flight': {
      const { position, velocity, hasLanded } = advanceFlight(
        state.position,
        activity.velocity,
        elapsedMs,
        environment.size,
        environment.screens,
      )
      return hasLanded
        ? startGesture({ ...state, position }, 'land', environment)
        : { ...state, position, activity: { kind: 'flight', velocity } }
    }
    default:
      return state
  }
}

function handleEnvironmentChange(state: BehaviorState, environment: PetEnvironment): BehaviorState {
  if (isAirborne(state)) return state
  if (isSleeping(state)) {
    const shouldWake = !canSleep(environment) || environment.hasOpenPopup
    return constrainToScreen(shouldWake ? startGesture(state, 'wake', environment) : state, environment)
  }
  const { activity } = state
  const shouldStop =
    activity.kind === 'walk' &&
    (!canWalk(state, environment) || environment.moodAnimation !== (activity.isRunning ? 'waiting' : 'idle'))
  return constrainToScreen(shouldStop ? startRest(state) : state, environment)
}

function handleDrop(state: BehaviorState, pointer: Point, velocity: Point, environment: PetEnvironment): BehaviorState {
  const dockedEdge = getOuterEdge(pointer, environment.screens)
  if (dockedEdge || environment.isPinned)
    return constrainToScreen(startGesture({ ...state, dockedEdge }, 'land', environment), environment)
  return { ...state, activity: { kind: 'flight', velocity: clampVelocity(velocity) } }
}

export function reduceBehavior(
  previous: BehaviorState,
  event: PetEvent,
  environment: PetEnvironment,
  now: number,
): BehaviorState {
  if (event.kind === 'tick')
    return advanceTime({ ...previous, updatedAt: now }, Math.max(0, now - previous.updatedAt), environment)
  if (event.kind === 'hover') {
    // Hovering stops a walk. It does not wake the pet or reset `lastInteractionAt`.
    const { activity } = previous
    return activity.kind === 'walk' && now - activity.startedAt > HOVER_GRACE_MS
      ? startRest({ ...previous, updatedAt: now })
      : previous
  }
  const state = { ...previous, updatedAt: now, lastInteractionAt: now }
  switch (event.kind) {
    case 'change':
      return handleEnvironmentChange(state, environment)
    case 'attention':
      return isAirborne(state) || environment.moodAnimation !== 'waiting'
        ? state
        : startRun(state, event.target, environment)
    case 'react':
      return isAirborne(state) || environment.moodAnimation === 'waiting'
        ? state
        : startGesture(state, event.animation, environment)
    case 'pet':
      if (isAirborne(state) || (state.activity.kind === 'gesture' && state.activity.animation === 'wake')) return state
      return startGesture(state, isSleeping(state) ? 'wake' : 'petted', environment)
    case 'walk':
      return isAirborne(state) || !canWalk(state, environment) ? state : startWalkAcrossScreen(state, environment)
    case 'nap':
      return isAirborne(state) || isSleeping(state) || !canSleep(environment)
        ? state
        : startGesture(state, 'doze', environment)
    case 'drag':
      return { ...state, position: event.position, dockedEdge: undefined, activity: { kind: 'dragging' } }
    case 'drop':
      return state.activity.kind === 'dragging' ? handleDrop(state, event.pointer, event.velocity, environment) : state
    case 'move': {
      const movedState = { ...state, position: event.position, dockedEdge: event.dockedEdge }
      return constrainToScreen(isSleeping(state) ? movedState : startRest(movedState), environment)
    }
  }
}

/** Returns the time of the next `tick` that can change the state, or Infinity while asleep or dragged. */
export function getNextUpdateTime(
  { activity, updatedAt, lastInteractionAt }: BehaviorState,
  environment: PetEnvironment,
): number {
  switch (activity.kind) {
    case 'rest':
      return canSleep(environment)
        ? Math.min(activity.endsAt, lastInteractionAt + IDLE_SLEEP_TIMEOUT_MS)
        : activity.endsAt
    case 'gesture':
      return activity.endsAt
    case 'walk':
      return updatedAt + WALK_TICK_MS
    case 'flight':
      return updatedAt + FLIGHT_TICK_MS
    default:
      return Number.POSITIVE_INFINITY
  }
}

export function getAnimationName({ activity, position }: BehaviorState, environment: PetEnvironment): AnimationName {
  switch (activity.kind) {
    case 'rest':
      return environment.moodAnimation
    case 'gesture':
      return activity.animation
    case 'walk':
      return `${activity.isRunning ? 'running' : 'walk'}-${activity.targetX < position.x ? 'left' : 'right'}`
    case 'dragging':
      return 'dangle'
    case 'flight':
      return 'fall'
    case 'asleep':
      return 'sleep'
  }
}
