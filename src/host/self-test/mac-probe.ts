import { mkdtempDisposable, readFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import { runProgram } from '../../platform/child-process.ts'
import type { Screen } from '../../protocol/shell.ts'
import { runScript } from '../core/desktop/mac-windows.ts'
import { assertMacPermission } from '../features/capture/system-picker.ts'
import { decodePng } from './pixels.ts'
import type { ScreenProbe } from './screen-probe.ts'

// The method follows the rules of a mouse-down, so it skips transparent pixels. It needs an application object.
const HIT_TEST_SCRIPT = `ObjC.import('AppKit')
function run([x, y]) {
  $.NSApplication.sharedApplication
  return Number($.NSWindow.windowNumberAtPointBelowWindowWithWindowNumber($.NSMakePoint(Number(x), Number(y)), 0))
}`

export function createMacProbe({ bounds }: Screen): ScreenProbe {
  return {
    async readPixels({ x, y, width, height }) {
      await assertMacPermission()
      await using directory = await mkdtempDisposable(join(tmpdir(), 'probe-'))
      const path = join(directory.path, 'region.png')
      await runProgram('screencapture', ['-x', '-t', 'png', `-R${x},${y},${width},${height}`, path])
      return await decodePng(await readFile(path))
    },
    // AppKit's origin is the bottom left corner of the primary screen.
    getWindowAt: async ({ x, y }) =>
      z.int().parse(Number.parseInt(await runScript(HIT_TEST_SCRIPT, String(x), String(bounds.height - y)), 10)),
  }
}
