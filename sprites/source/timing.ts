import type { CODEX_ROWS, EXTRA_ROWS } from './keyframes.ts'

export type SpriteRowName = keyof typeof CODEX_ROWS | keyof typeof EXTRA_ROWS

export interface AnimationTiming {
  fps: number
  loop?: false
  /** Each step displays a frame of a row for a number of ticks. A held frame is drawn only once. */
  steps: [row: SpriteRowName, frame: number, ticks: number][]
}

/** Parses `notation`, a space-separated list of `FRAME` or `FRAME*TICKS` in `row`. */
function parseSteps(row: SpriteRowName, notation: string): AnimationTiming['steps'] {
  return notation.split(' ').map((token) => {
    const [frame, ticks = 1] = token.split('*')
    return [row, Number(frame), Number(ticks)]
  })
}

const defineLoop = (fps: number, ...segments: AnimationTiming['steps'][]): AnimationTiming => ({
  fps,
  steps: segments.flat(),
})
const defineOneShot = (fps: number, ...segments: AnimationTiming['steps'][]): AnimationTiming => ({
  ...defineLoop(fps, ...segments),
  loop: false,
})

export const ANIMATION_TIMINGS: Record<string, AnimationTiming> = {
  idle: defineLoop(8, parseSteps('idle', '0*26 2 0*30 1 2 0*24 3*2 4*2 3*2 4*2 5*2')),
  'running-right': defineLoop(12, parseSteps('running-right', '0 1 2 3 4 5 6 7')),
  'running-left': defineLoop(12, parseSteps('running-left', '0 1 2 3 4 5 6 7')),
  'walk-right': defineLoop(6, parseSteps('walk-right', '0 1 2 3 4 5')),
  'walk-left': defineLoop(6, parseSteps('walk-left', '0 1 2 3 4 5')),
  waving: defineOneShot(7, parseSteps('waving', '0 1 2 1 2 3*3 0'), parseSteps('idle', '5')),
  jumping: defineOneShot(12, parseSteps('jumping', '0*2 1 2*2 3 4*2')),
  failed: defineOneShot(10, parseSteps('failed', '0*3 1*2 2 3 2 3 4*4')),
  sulk: defineLoop(2, parseSteps('failed', '5 6 5 6 5 7')),
  waiting: defineLoop(10, parseSteps('waiting', '0*2 1 2 3 4*2 3*2 4*2 5*22')),
  running: defineLoop(5, parseSteps('running', '0 1 0 1*4 2 3 2 3*5 4 5*6')),
  review: defineLoop(2, parseSteps('review', '0 1 2 0 1 5 3 4 5')),
  dangle: defineLoop(8, parseSteps('dangle', '0 1 2 3 4 5')),
  fall: defineLoop(10, parseSteps('fall', '0 1')),
  land: defineOneShot(12, parseSteps('land', '0*2 1 2*2 3*3')),
  doze: defineOneShot(6, parseSteps('doze', '0*4 1*5 2*3 3*2 4*2')),
  sleep: defineLoop(1, parseSteps('sleep', '0*8 1*8')),
  wake: defineOneShot(10, parseSteps('wake', '0*2 1*2 2*5 3 4 3 4'), parseSteps('idle', '5*2')),
  talk: defineLoop(6, parseSteps('talk', '0 1 2 0 1*2 3*2 1')),
  listen: defineLoop(3, parseSteps('listen', '0 1 2*2 1 2*2 1 2*2 1 2*2')),
  phone: defineLoop(3, parseSteps('phone', '0*2 1*2 0*2 1*2 2 0*2 3 0 3')),
  petted: defineLoop(6, parseSteps('petted', '0 1 2 3')),
  celebrate: defineOneShot(10, parseSteps('jumping', '0*2 1 2 3 4*2'), parseSteps('celebrate', '0 1*2 2 3 4*2 5*3')),
}
