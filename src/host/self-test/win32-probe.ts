import { dlopen } from 'node:ffi'
import { scaleRectangle } from '../../common/screens.ts'
import type { Screen } from '../../protocol/shell.ts'
import { readWin32Screen } from '../features/capture/win32-screen.ts'
import { decodePng } from './pixels.ts'
import type { ScreenProbe } from './screen-probe.ts'

const GA_ROOT = 2

const user32 = dlopen('user32.dll', {
  // A POINT that is passed by value fills one 64-bit register.
  WindowFromPoint: { arguments: ['i64'], return: 'pointer' },
  GetAncestor: { arguments: ['pointer', 'u32'], return: 'pointer' },
}).functions

export function createWin32Probe(screen: Screen): ScreenProbe {
  return {
    readPixels: async (region) => decodePng((await readWin32Screen(screen)).png, scaleRectangle(region, screen.scale)),
    // Node is not DPI-aware, so Windows takes its coordinates as points.
    async getWindowAt({ x, y }) {
      const point = Buffer.from(Int32Array.of(x, y).buffer).readBigInt64LE()
      return Number(user32.GetAncestor(user32.WindowFromPoint(point), GA_ROOT))
    },
  }
}
