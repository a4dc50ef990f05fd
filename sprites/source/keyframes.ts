import {
  drawAlertBadge,
  drawAudioWaves,
  drawConfetti,
  drawDroplet,
  drawDust,
  drawHeart,
  drawRainCloud,
  drawSleepSymbol,
  drawSparkle,
  drawThoughtBubble,
} from './effects.ts'
import type { Pose } from './pose.ts'

type Keyframe = Partial<Pose>

const withSharedPose = (shared: Keyframe, keyframes: Keyframe[]): Keyframe[] =>
  keyframes.map((keyframe) => ({ ...shared, ...keyframe }))
const createCycle = (count: number, createKeyframe: (angle: number, fraction: number) => Keyframe): Keyframe[] =>
  Array.from({ length: count }, (_, index) => createKeyframe((index / count) * 2 * Math.PI, index / count))
const toPair = (value: number): [number, number] => [value, value]
const mirrorKeyframes = (keyframes: Keyframe[]): Keyframe[] => withSharedPose({ mirrored: true }, keyframes)

// The ears, crest and tail are phase-shifted relative to the body's vertical motion.
const runCycle = createCycle(8, (angle, stride) => ({
  stance: 'walk',
  stride,
  reach: 48,
  turn: 0.8,
  mouth: 'tongue',
  lift: 7 + Math.sin(angle) * 7,
  lean: -2 - Math.cos(angle) * 4,
  squash: -Math.sin(angle) * 0.04,
  ears: [26 - Math.cos(angle) * 24, -Math.cos(angle) * 8],
  crest: -26 + Math.cos(angle) * 10,
  tail: 10 + Math.cos(angle) * 12,
}))

const walkCycle = createCycle(6, (angle, stride) => ({
  stance: 'walk',
  stride,
  reach: 27,
  turn: 0.7,
  lift: 1.5 - Math.cos(angle * 2) * 1.5,
  slump: Math.sin(angle * 2) * 1.4,
  tilt: Math.sin(angle) * 2.5,
  ears: toPair(5 + Math.sin(angle * 2 - 1) * 6),
  crest: -8 - Math.sin(angle - 1) * 8,
  tail: Math.sin(angle) * 12,
}))

const crouchPose: Keyframe = { squash: 0.13, slump: 4, eyes: 'squeezed', ears: toPair(-6), crest: 8, tail: 14 }
const jumpKeyframes: Keyframe[] = [
  crouchPose,
  { lift: 11, squash: -0.07, eyes: 'happy', mouth: 'open', ears: toPair(-12), arms: toPair(60), crest: -14, tail: 24 },
  { lift: 20, eyes: 'happy', mouth: 'wide', ears: toPair(34), arms: toPair(122), crest: 12, tail: -14 },
  { lift: 10, squash: -0.04, eyes: 'happy', mouth: 'wide', ears: toPair(62), arms: toPair(100), tail: -24 },
  { squash: 0.1, slump: 4, eyes: 'happy', mouth: 'open', ears: toPair(8), crest: 26, tail: 16 },
]

const sadPose: Keyframe = { eyes: 'sad', mouth: 'frown', nod: 0.5, slump: 6, ears: toPair(-16), crest: 48, tail: 30 }
const sleepPose: Keyframe = { lie: 1, eyes: 'closed', tilt: -5, nod: 0.2, ears: toPair(-6), crest: 30, tail: 10 }

/** The first eleven rows of a sheet, in Codex's layout. */
export const CODEX_ROWS = {
  idle: [
    {},
    { eyes: 'half', slump: 0.6 },
    { eyes: 'closed', slump: 1.2, ears: toPair(-2), crest: 3 },
    { tilt: 4, tail: -16, mouth: 'tongue', ears: [4, -2], crest: -7 },
    { tilt: 6, tail: 14, mouth: 'tongue', ears: [-2, 5], crest: 9, squash: 0.012 },
    { tilt: 2, tail: -5, crest: 6 },
  ],
  'running-right': runCycle,
  'running-left': mirrorKeyframes(runCycle),
  waving: withSharedPose({ eyes: 'happy', mouth: 'open' }, [
    { eyes: 'open', arms: [60, 0], tilt: 2, squash: 0.03 },
    { arms: [140, 0], tilt: 8, lean: 2, ears: [12, 4], crest: -8, tail: -14 },
    { arms: [104, 0], tilt: 6, lean: 1, ears: [2, 8], crest: 12, tail: 14 },
    { arms: [128, 0], tilt: 7, lean: 2, ears: [6, 6], crest: 3, tail: -4, mouth: 'wide' },
  ]),
  jumping: jumpKeyframes,
  failed: [
    { eyes: 'wide', mouth: 'round', squash: -0.06, ears: toPair(44), crest: -10, tail: -18 },
    { eyes: 'squeezed', mouth: 'frown', squash: 0.06, ears: toPair(6), crest: 18, effects: drawDroplet(66, -140, 0.8) },
    { ...sadPose, eyes: 'squeezed', turn: -0.5, ears: [-14, 10], crest: 40, effects: drawDroplet(70, -134) },
    { ...sadPose, eyes: 'squeezed', turn: 0.5, ears: [10, -14], crest: 20, effects: drawDroplet(74, -126) },
    { ...sadPose, eyes: 'closed', slump: 9, squash: 0.04, crest: 60 },
    { ...sadPose, effects: drawRainCloud(0) },
    { ...sadPose, slump: 7, crest: 52, effects: drawRainCloud(1) },
    { ...sadPose, eyes: 'closed', slump: 7, effects: drawRainCloud(0) },
  ],
  waiting: withSharedPose({ eyes: 'wide', mouth: 'open' }, [
    { squash: 0.08, mouth: 'smile', arms: [50, 0], slump: 2, effects: drawAlertBadge(0.8, 0) },
    {
      lift: 9,
      squash: -0.05,
      arms: [138, 0],
      ears: toPair(-6),
      crest: -12,
      tail: 18,
      effects: drawAlertBadge(1.15, -10),
    },
    {
      lift: 11,
      mouth: 'wide',
      arms: [112, 0],
      ears: toPair(42),
      crest: 6,
      tail: -16,
      effects: drawAlertBadge(1.05, 10),
    },
    { squash: 0.06, arms: [136, 0], ears: toPair(14), crest: 18, tail: 14, effects: drawAlertBadge(1, -4) },
    { arms: [110, 0], tilt: 5, ears: toPair(20), crest: -6, tail: -12, effects: drawAlertBadge(1, 3) },
    { arms: [132, 0], tilt: 7, mouth: 'smile', ears: toPair(17), effects: drawAlertBadge(1, 0) },
  ]),
  running: withSharedPose({ prop: 'laptop', nod: 0.7, slump: 2 }, [
    { arms: [104, 56], turn: -0.25, tilt: -1.5, crest: 4 },
    { arms: [56, 104], turn: -0.1, slump: 3, crest: -3, tail: 8 },
    { arms: [104, 56], turn: 0.1, mouth: 'tongue', crest: 4 },
    { arms: [56, 104], turn: 0.25, mouth: 'tongue', tilt: 1.5, slump: 3, crest: -3, tail: 8 },
    { arms: toPair(62), eyes: 'closed' },
    { arms: toPair(62), nod: 0.3, slump: 0, ears: toPair(8), tail: -10, effects: drawSparkle(62, -160, 0.9) },
  ]),
  review: withSharedPose({ nod: -0.6, turn: 0.5, tilt: -7, arms: [-128, 0], ears: [-2, 14] }, [
    { effects: drawThoughtBubble(0), crest: -8 },
    { effects: drawThoughtBubble(1), crest: -12, tail: 6 },
    { effects: drawThoughtBubble(2), crest: -10, tail: 12 },
    { effects: drawThoughtBubble(0), eyes: 'closed', tilt: -9, nod: -0.2, crest: -14 },
    { effects: drawThoughtBubble(1), eyes: 'closed', tilt: -10, nod: -0.2, crest: -18, tail: 6 },
    { effects: drawThoughtBubble(2), tilt: -8, crest: -6, tail: 12 },
  ]),
  gaze: createCycle(16, (angle) => ({
    turn: Math.sin(angle),
    nod: -Math.cos(angle),
    tilt: Math.sin(angle) * -Math.cos(angle) * 7,
    slump: -Math.cos(angle) * 2,
    ears: toPair(6),
    crest: -Math.sin(angle) * 6,
  })),
} satisfies Record<string, Keyframe[]>

/** The animations that Codex's layout does not define. */
export const EXTRA_ROWS = {
  'walk-right': walkCycle,
  'walk-left': mirrorKeyframes(walkCycle),
  dangle: createCycle(6, (angle) => ({
    stance: 'hang',
    mouth: 'tongue',
    nod: 0.2,
    lean: Math.sin(angle) * 6,
    tilt: -Math.sin(angle) * 4,
    legs: Math.sin(angle - 1.2) * 18,
    arms: [12 + Math.sin(angle - 1) * 10, 12 - Math.sin(angle - 1) * 10],
    ears: [Math.sin(angle - 1) * 8, -Math.sin(angle - 1) * 8],
    crest: -Math.sin(angle - 1) * 12,
    tail: Math.sin(angle - 1.5) * 16,
  })),
  fall: withSharedPose({ stance: 'hang', eyes: 'wide', mouth: 'round', nod: 0.4 }, [
    { ears: [78, 60], arms: [120, 96], legs: 14, tail: -50, crest: -8 },
    { ears: [60, 78], arms: [96, 120], legs: -14, tail: -34, crest: 8 },
  ]),
  land: [
    { squash: 0.2, slump: 6, eyes: 'squeezed', ears: toPair(14), arms: toPair(30), effects: drawDust(68, 0.9) },
    { squash: 0.1, slump: 5, eyes: 'squeezed', ears: toPair(-14), crest: 34, tail: 24, effects: drawDust(76, 1.15) },
    { squash: -0.06, lift: 3, eyes: 'wide', mouth: 'round', ears: toPair(16), crest: -18, effects: drawDust(84, 0.6) },
    { squash: 0.02, eyes: 'happy', ears: toPair(-4), crest: 8 },
  ],
  doze: [
    { eyes: 'half', slump: 2, ears: toPair(-4), crest: 8 },
    { eyes: 'squeezed', mouth: 'wide', nod: -0.8, squash: -0.05, ears: toPair(-10), crest: -10 },
    { eyes: 'half', slump: 7, nod: 0.4, squash: 0.05, ears: toPair(-8), crest: 16 },
    { lie: 0.65, eyes: 'half', nod: 0.4, ears: toPair(12), crest: -6 },
    { ...sleepPose, slump: 2, squash: 0.04, crest: 44 },
  ],
  sleep: [
    { ...sleepPose, effects: drawSleepSymbol(40, -112, 0.75) },
    {
      ...sleepPose,
      squash: -0.025,
      crest: 24,
      effects: drawSleepSymbol(40, -114, 0.75) + drawSleepSymbol(60, -138, 1.1),
    },
  ],
  wake: [
    { ...sleepPose, eyes: 'half', ears: [-6, 24] },
    { lie: 0.65, eyes: 'open', ears: toPair(-8), crest: 20 },
    { eyes: 'squeezed', mouth: 'wide', nod: -0.6, squash: -0.09, arms: toPair(130), crest: -12, tail: -16 },
    { eyes: 'closed', turn: -0.6, tilt: -6, ears: [-8, 46], crest: 24 },
    { eyes: 'closed', turn: 0.6, tilt: 6, ears: [46, -8], crest: -24 },
  ],
  talk: [
    { mouth: 'open', slump: -1, ears: toPair(4), crest: -4, tail: -8, tilt: 2 },
    { mouth: 'smile', slump: 1, crest: 4, tail: 6, tilt: 1 },
    { mouth: 'wide', slump: -2, nod: -0.2, ears: toPair(9), crest: -6, tail: -10, tilt: -2 },
    { mouth: 'open', eyes: 'happy', crest: 6, tail: 10, tilt: -3 },
  ],
  listen: withSharedPose({ tilt: 11, turn: 0.2, ears: [66, 4], eyes: 'wide' }, [
    { tilt: 4, ears: [28, 0], crest: -10 },
    { crest: 10, effects: drawAudioWaves(-72, -118, 1, 170) },
    { tilt: 12, ears: [72, 5], crest: 5, tail: 10, effects: drawAudioWaves(-72, -118, 2, 170) },
  ]),
  phone: withSharedPose({ prop: 'phone', tilt: -6, turn: 0.3, arms: [140, 0], ears: [26, 0] }, [
    { nod: -0.3, effects: drawAudioWaves(-68, -150, 1, 225) },
    { nod: -0.3, tail: 10, effects: drawAudioWaves(-68, -150, 2, 225) },
    { nod: 0.4, eyes: 'closed', slump: 2, crest: 8 },
    { mouth: 'open', crest: -5, tail: -8 },
  ]),
  petted: withSharedPose({ eyes: 'happy', mouth: 'tongue', nod: -0.3, ears: toPair(-10) }, [
    { tilt: -7, squash: 0.04, tail: -20, crest: 14, effects: drawHeart(58, -152, 0.7, 12) },
    { tilt: -2, tail: 20, crest: -10, effects: drawHeart(63, -165, 1.1, 16) + drawHeart(-56, -152, 0.5, -12) },
    {
      tilt: 7,
      squash: 0.04,
      tail: -20,
      crest: -16,
      effects: drawHeart(68, -178, 1.2, 8) + drawHeart(-62, -165, 0.9, -18),
    },
    { tilt: 2, tail: 20, crest: 10, effects: drawHeart(71, -189, 0.7, 14) + drawHeart(-67, -179, 1, -10) },
  ]),
  celebrate: [
    ...jumpKeyframes.slice(1).map((keyframe, index) => ({ ...keyframe, effects: drawConfetti(index / 5) })),
    { eyes: 'happy', mouth: 'tongue', tilt: 5, ears: toPair(-5), crest: -12, tail: -16, effects: drawConfetti(0.8) },
    { eyes: 'happy', mouth: 'tongue', tilt: 3, crest: 6, tail: 14, effects: drawConfetti(1) },
  ],
} satisfies Record<string, Keyframe[]>
