import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { loadPack } from '../../src/host/features/pet/pack.ts'
import { createDirectoryReader } from '../../src/host/features/pet/pack-files.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import { PetController, type PetInputs } from '../../src/ui/pet/controller.ts'
import type { PetRenderState } from '../../src/ui/pet/render-state.ts'
import { externalScreen, laptopScreen } from './monitors.ts'

const { pack } = await loadPack(createDirectoryReader(getPackagePath('sprites', 'packs', 'bori')), 'bori')

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

function createController(overrides: Partial<PetInputs> = {}) {
  let inputs: PetInputs = {
    pack: { ...pack, key: 'built-in/bori', source: 'built-in' },
    screens: [laptopScreen, externalScreen],
    petMood: { mood: 'idle', count: 0 },
    size: 120,
    ...{
      pinned: false,
      reduceMotion: false,
      sounds: false,
      doNotDisturb: false,
      hasOpenPopup: false,
      isComposited: true,
    },
    ...overrides,
  }
  const recorded = {
    renderStates: [] as PetRenderState[],
    sounds: [] as string[],
    pointer: { x: 0, y: 0 },
    pointerQueryCount: 0,
  }
  const controller = new PetController(inputs, 1, {
    render: (renderState) => recorded.renderStates.push(renderState),
    moveWindow: () => {},
    savePosition: (savedPosition) => {
      inputs = { ...inputs, savedPosition }
    },
    playSoundEffect: (effect) => recorded.sounds.push(effect),
    getPointer: async () => {
      recorded.pointerQueryCount += 1
      return recorded.pointer
    },
  })
  const updateInputs = (next: Partial<PetInputs>) => {
    inputs = { ...inputs, ...next }
    controller.update(inputs)
  }
  return { controller, recorded, updateInputs }
}

test('moves to the primary screen when its screen disconnects, and restores the saved position on reconnect', async () => {
  const { controller, updateInputs } = createController({ savedPosition: { screen: 2, across: 0.5, down: 1 } })
  updateInputs({ screens: [laptopScreen] })
  expect(controller.position).toEqual({ x: 660, y: 700 })
  await vi.advanceTimersByTimeAsync(90_000)
  expect(controller.position.x).not.toBe(660)
  updateInputs({ screens: [laptopScreen, externalScreen] })
  expect(controller.position).toEqual({ x: -990, y: 970 })
})

test('the gaze follows a moving pointer without delaying sleep, and polling stops while asleep', async () => {
  const { recorded } = createController({ pinned: true })
  for (let second = 0; second < 200; second++) {
    recorded.pointer = { x: -second * 100, y: 760 }
    await vi.advanceTimersByTimeAsync(1000)
  }
  expect(recorded.renderStates.map((renderState) => renderState.frame)).toContain(pack.firstGazeFrame! + 12)
  expect(recorded.renderStates.at(-1)!.animation).toBe('sleep')
  const queryCount = recorded.pointerQueryCount
  await vi.advanceTimersByTimeAsync(600_000)
  expect(recorded.pointerQueryCount).toBe(queryCount)
})

test('with reduced motion the pet neither moves nor animates, but shows the needsYou mood', async () => {
  const { controller, recorded, updateInputs } = createController({ reduceMotion: true })
  const { position } = controller
  await vi.advanceTimersByTimeAsync(100_000)
  updateInputs({ petMood: { mood: 'needsYou', count: 3 } })
  await vi.advanceTimersByTimeAsync(100_000)
  expect(new Set(recorded.renderStates.map((renderState) => renderState.frame)).size).toBe(2)
  expect([controller.position, recorded.renderStates.at(-1)]).toMatchObject([
    position,
    { animation: 'waiting', badgeText: '3' },
  ])
})

test('a docked pet is fully visible in the needsYou mood', () => {
  const { recorded, updateInputs } = createController({
    savedPosition: { screen: 1, across: 1, down: 0.5, tucked: 'right' },
  })
  expect(recorded.renderStates.at(-1)!.dockedEdge).toBe('right')
  updateInputs({ petMood: { mood: 'needsYou', count: 1 } })
  expect(recorded.renderStates.at(-1)).toMatchObject({ animation: 'waiting', dockedEdge: undefined })
})

test.each<[Partial<PetInputs>, string[]]>([
  [{ sounds: true }, ['celebrate', 'attention']],
  [{ sounds: false }, []],
  [{ sounds: true, doNotDisturb: true }, []],
  [{ sounds: true, petMood: { mood: 'phone', count: 0 } }, ['attention']],
])('with %j it plays %j', (inputs, sounds) => {
  const { controller, recorded, updateInputs } = createController(inputs)
  controller.playReaction('celebrate')
  updateInputs({ petMood: { mood: 'needsYou', count: 1 } })
  expect(recorded.sounds).toEqual(sounds)
})
