import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { getNearestPositionRange, resolveSavedPosition, toSavedPosition } from '../../src/common/screens.ts'
import {
  type BehaviorState,
  createBehaviorState,
  getAnimationName,
  getNextUpdateTime,
  IDLE_SLEEP_TIMEOUT_MS,
  type PetEnvironment,
  type PetEvent,
  reduceBehavior,
} from '../../src/ui/pet/behavior.ts'
import { toGazeDirection } from '../../src/ui/pet/clips.ts'
import { findOpaqueRectangles } from '../../src/ui/pet/opaque-region.ts'
import { getReleaseVelocity, isStroking } from '../../src/ui/pet/pointer-gestures.ts'
import { externalScreen, laptopScreen } from './monitors.ts'

const size = { width: 120, height: 130 }
const FLOOR_Y = 700
const idleEnvironment: PetEnvironment = {
  screens: [laptopScreen, externalScreen],
  size,
  moodAnimation: 'idle',
  hasOpenPopup: false,
  isPinned: false,
  doNotDisturb: false,
  getDurationMs: () => 600,
}

class PetSimulator {
  state: BehaviorState
  animations: string[] = []
  now = 0
  environment: PetEnvironment
  constructor(environment = idleEnvironment, seed = 1) {
    this.environment = environment
    this.state = createBehaviorState({ x: 1000, y: FLOOR_Y }, undefined, seed, environment, 0)
  }
  get animation() {
    return getAnimationName(this.state, this.environment)
  }
  dispatch(event: PetEvent) {
    this.state = reduceBehavior(this.state, event, this.environment, this.now)
    if (this.animations.at(-1) !== this.animation) this.animations.push(this.animation)
    return this
  }
  advanceTime(ms: number) {
    const endTime = this.now + ms
    while (this.now < endTime) {
      const nextUpdateTime = getNextUpdateTime(this.state, this.environment)
      this.now = Math.min(endTime, Math.max(nextUpdateTime, this.now + 1))
      this.dispatch({ kind: 'tick' })
    }
    return this
  }
  updateEnvironment(environment: Partial<PetEnvironment>) {
    this.environment = { ...this.environment, ...environment }
    return this.dispatch({ kind: 'change' })
  }
  dragAndDrop(x: number, y: number, velocity = { x: 0, y: 0 }) {
    return this.dispatch({ kind: 'drag', position: { x, y } }).dispatch({
      kind: 'drop',
      pointer: { x: x + 60, y: y + 40 },
      velocity,
    })
  }
  advanceUntilWalking() {
    while (!this.animation.startsWith('walk')) this.advanceTime(200)
    return this
  }
}

describe('without interaction', () => {
  test('walks along the bottom of the work area, then sleeps and schedules no update', () => {
    const pet = new PetSimulator().advanceTime(IDLE_SLEEP_TIMEOUT_MS + 20_000)
    expect(pet.animations.some((animation) => animation.startsWith('walk'))).toBe(true)
    expect(pet.animations.slice(-2)).toEqual(['doze', 'sleep'])
    expect(pet.state.position.y).toBe(FLOOR_Y)
    expect(getNextUpdateTime(pet.state, pet.environment)).toBe(Number.POSITIVE_INFINITY)
  })

  test('the state is deterministic for a seed and differs between seeds', () => {
    const [first, repeated, other] = [5, 5, 6].map(
      (seed) => new PetSimulator(idleEnvironment, seed).advanceTime(150_000).state,
    )
    expect(repeated).toEqual(first)
    expect(other!.position).not.toEqual(first!.position)
  })

  test.each(['hasOpenPopup', 'isPinned', 'doNotDisturb'])(
    'stops walking and keeps its position when %s is set',
    (flag) => {
      const pet = new PetSimulator()
        .advanceUntilWalking()
        .advanceTime(500)
        .updateEnvironment({ [flag]: true })
      const { position } = pet.state
      expect(pet.advanceTime(170_000).state.position).toEqual(position)
    },
  )

  test('hovering stops a walk but does not wake the pet', () => {
    expect(
      new PetSimulator().dispatch({ kind: 'walk' }).advanceTime(2000).dispatch({ kind: 'hover' }).animations,
    ).toEqual(['walk-left', 'idle'])
    expect(new PetSimulator().dispatch({ kind: 'nap' }).advanceTime(2000).dispatch({ kind: 'hover' }).animation).toBe(
      'sleep',
    )
  })

  test('never sleeps while a session is working', () => {
    expect(
      new PetSimulator().updateEnvironment({ moodAnimation: 'running' }).advanceTime(3 * IDLE_SLEEP_TIMEOUT_MS)
        .animations,
    ).toEqual(['running'])
  })
})

describe('when a session needs the user', () => {
  test('wakes, runs towards the pointer and waits there', () => {
    const pet = new PetSimulator({ ...idleEnvironment, doNotDisturb: true })
      .advanceTime(2 * IDLE_SLEEP_TIMEOUT_MS)
      .updateEnvironment({ moodAnimation: 'waiting', doNotDisturb: false })
    pet.dispatch({ kind: 'attention', target: { x: 800, y: 0 } }).advanceTime(5000)
    expect(pet.animations.slice(-4)).toEqual(['sleep', 'wake', 'running-left', 'waiting'])
    expect(pet.state.position.x).toBe(740)
  })

  test('keeps its position while a bubble is open, and ignores reactions', () => {
    const pet = new PetSimulator()
      .updateEnvironment({ moodAnimation: 'waiting', hasOpenPopup: true })
      .dispatch({ kind: 'attention' })
      .dispatch({ kind: 'react', animation: 'celebrate' })
    expect([pet.advanceTime(5000).animations, pet.state.position.x]).toEqual([['waiting'], 1000])
  })
})

describe('pointer interaction', () => {
  test('a drag and drop plays the dangle, fall and land animations', () => {
    const pet = new PetSimulator().dragAndDrop(300, 100).advanceTime(3000)
    expect(pet.animations).toEqual(['dangle', 'fall', 'land', 'idle'])
    expect(pet.state.position).toEqual({ x: 300, y: FLOOR_Y })
  })

  test('a thrown pet bounces off an outer edge and crosses an inner one', () => {
    expect(
      new PetSimulator().dragAndDrop(1200, 100, { x: 2000, y: 0 }).advanceTime(3000).state.position.x,
    ).toBeLessThan(1200)
    expect(new PetSimulator().dragAndDrop(100, 100, { x: -1500, y: 0 }).advanceTime(3000).state.position.y).toBe(970)
  })

  test('a pinned pet stays in mid-air, and falls when unpinned', () => {
    const pet = new PetSimulator({ ...idleEnvironment, isPinned: true })
      .dragAndDrop(300, 100, { x: 900, y: 0 })
      .advanceTime(60_000)
    expect(pet.state.position).toEqual({ x: 300, y: 100 })
    expect(pet.updateEnvironment({ isPinned: false }).advanceTime(2000).state.position.y).toBe(FLOOR_Y)
  })

  test('docks only at an outer edge, and undocks when dragged', () => {
    const pet = new PetSimulator().dragAndDrop(1378, 300).advanceTime(100_000)
    expect(pet.state).toMatchObject({ dockedEdge: 'right', position: { x: 1320, y: 300 } })
    expect(pet.dragAndDrop(-58, 300).state.dockedEdge).toBeUndefined()
  })

  test('petting plays the petted animation, or wakes a sleeping pet', () => {
    expect(new PetSimulator().dispatch({ kind: 'pet' }).animation).toBe('petted')
    expect(new PetSimulator().advanceTime(2 * IDLE_SLEEP_TIMEOUT_MS).dispatch({ kind: 'pet' }).animation).toBe('wake')
  })

  test('distinguishes stroking from straight movement and jitter, and a throw from a stationary release', () => {
    const createSamples = (...xValues: number[]) => xValues.map((x, index) => ({ x, y: 0, time: index * 20 }))
    expect(
      [createSamples(0, 30, 5, 35), createSamples(0, 30, 60, 90), createSamples(0, 3, 0, 3, 0, 3)].map(isStroking),
    ).toEqual([true, false, false])
    expect(getReleaseVelocity(createSamples(0, 20, 40), 40).x).toBe(1000)
    expect(getReleaseVelocity(createSamples(0, 20, 40), 400).x).toBe(0)
  })
})

describe('screens', () => {
  test('a saved position maps to the primary screen only while its own screen is disconnected', () => {
    const savedPosition = toSavedPosition({ x: -990, y: 970 }, undefined, size, [laptopScreen, externalScreen])
    expect(resolveSavedPosition(savedPosition, size, [laptopScreen])).toEqual({ x: 660, y: FLOOR_Y })
    expect(resolveSavedPosition(savedPosition, size, [laptopScreen, externalScreen])).toEqual({ x: -990, y: 970 })
  })

  test('after any event sequence the pet ends entirely inside a work area', async () => {
    const pointArbitrary = fc.record({
      x: fc.integer({ min: -5000, max: 5000 }),
      y: fc.integer({ min: -5000, max: 5000 }),
    })
    const actionArbitrary = fc.oneof(
      fc.tuple(pointArbitrary, pointArbitrary).map(
        ([to, velocity]) =>
          (pet: PetSimulator) =>
            pet.dragAndDrop(to.x, to.y, velocity),
      ),
      fc.nat(40_000).map((ms) => (pet: PetSimulator) => pet.advanceTime(ms)),
      fc
        .option(pointArbitrary, { nil: undefined })
        .map((target) => (pet: PetSimulator) => pet.dispatch({ kind: 'attention', target })),
      fc.constant((pet: PetSimulator) => pet.dispatch({ kind: 'pet' })),
      fc
        .record({
          isPinned: fc.boolean(),
          hasOpenPopup: fc.boolean(),
          moodAnimation: fc.constantFrom('idle', 'waiting'),
          screens: fc.constantFrom<PetEnvironment['screens']>(
            [laptopScreen],
            [externalScreen],
            [laptopScreen, externalScreen],
          ),
        })
        .map((environment) => (pet: PetSimulator) => pet.updateEnvironment(environment)),
    )
    const property = fc.property(fc.nat(), fc.array(actionArbitrary), (seed, actions) => {
      const pet = new PetSimulator(idleEnvironment, seed)
      for (const applyAction of actions) applyAction(pet)
      const { position, activity, dockedEdge } = pet.advanceTime(10_000).state
      const range = getNearestPositionRange(position, size, pet.environment.screens)
      expect(activity.kind).not.toBe('flight')
      expect(
        position.x >= range.left && position.x <= range.right && position.y >= range.top && position.y <= range.bottom,
      ).toBe(true)
      if (!pet.environment.isPinned && !dockedEdge) expect(position.y).toBe(range.bottom)
    })
    await fc.assert(property, { seed: 11, numRuns: 500 })
  })
})

test('gaze poses run clockwise from up', () => {
  const offsets = [
    [0, -9],
    [9, -9],
    [9, 0],
    [0, 9],
    [-9, 0],
    [-1, -90],
  ]
  expect(offsets.map(([x, y]) => toGazeDirection({ x: x!, y: y! }))).toEqual([0, 2, 4, 8, 12, 0])
})

test('the rectangles cover each opaque pixel exactly once and no transparent pixel', async () => {
  const property = fc.property(fc.array(fc.boolean(), { minLength: 30, maxLength: 30 }), (opaquePixels) => {
    const coverageCounts = opaquePixels.map(() => 0)
    for (const rectangle of findOpaqueRectangles(
      opaquePixels.flatMap((isOpaque) => [0, 0, 0, isOpaque ? 255 : 9]),
      { width: 6, height: 5 },
      128,
    ))
      for (let y = rectangle.y; y < rectangle.y + rectangle.height; y++)
        for (let x = rectangle.x; x < rectangle.x + rectangle.width; x++) coverageCounts[y * 6 + x]!++
    expect(coverageCounts).toEqual(opaquePixels.map(Number))
  })
  await fc.assert(property, { seed: 3 })
})
