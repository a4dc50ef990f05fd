import { scaleRectangle } from '../../common/screens.ts'
import type { Screen } from '../../protocol/shell.ts'
import { X11Desktop } from '../../session/monitor/jump/x11.ts'
import type { ScreenProbe } from './screen-probe.ts'

export function createX11Probe({ scale }: Screen): ScreenProbe {
  return {
    async readPixels(region) {
      using desktop = new X11Desktop(process.env.DISPLAY ?? '')
      const { x, y, width, height } = scaleRectangle(region, scale)
      const bgrx = await desktop.readPixels({ x, y, width, height })
      const data = Uint8Array.from(
        { length: 3 * width * height },
        (_, index) => bgrx[4 * Math.floor(index / 3) + 2 - (index % 3)] ?? 0,
      )
      return { data, width, height }
    },
    async getWindowAt({ x, y }) {
      using desktop = new X11Desktop(process.env.DISPLAY ?? '')
      return await desktop.getWindowAt({ x: Math.round(x * scale), y: Math.round(y * scale) })
    },
  }
}
