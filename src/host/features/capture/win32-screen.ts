import { dlopen } from 'node:ffi'
import sharp from 'sharp'
import type { Rectangle, Screen } from '../../../protocol/shell.ts'
import { getBounds, listAppWindows, toRectangle } from '../../core/desktop/win32-windows.ts'

const PER_MONITOR_AWARE_V2 = -4n
const MONITOR_DEFAULTTONEAREST = 2
/** `SRCCOPY | CAPTUREBLT`, which includes layered windows. */
const COPY_OPERATION = 0x40cc0020
const BITMAP_HEADER_BYTES = 40

const user32 = dlopen('user32.dll', {
  SetThreadDpiAwarenessContext: { arguments: ['i64'], return: 'i64' },
  MonitorFromRect: { arguments: ['pointer', 'u32'], return: 'pointer' },
  GetMonitorInfoW: { arguments: ['pointer', 'pointer'], return: 'i32' },
  GetDC: { arguments: ['pointer'], return: 'pointer' },
  ReleaseDC: { arguments: ['pointer', 'pointer'], return: 'i32' },
}).functions
const gdi32 = dlopen('gdi32.dll', {
  CreateCompatibleDC: { arguments: ['pointer'], return: 'pointer' },
  CreateCompatibleBitmap: { arguments: ['pointer', 'i32', 'i32'], return: 'pointer' },
  SelectObject: { arguments: ['pointer', 'pointer'], return: 'pointer' },
  BitBlt: { arguments: ['pointer', 'i32', 'i32', 'i32', 'i32', 'pointer', 'i32', 'i32', 'u32'], return: 'i32' },
  GetDIBits: { arguments: ['pointer', 'pointer', 'u32', 'u32', 'pointer', 'pointer', 'u32'], return: 'i32' },
  DeleteObject: { arguments: ['pointer'], return: 'i32' },
  DeleteDC: { arguments: ['pointer'], return: 'i32' },
}).functions

function getMonitorRegion({ bounds: { x, y, width, height }, scale }: Screen): Rectangle {
  const rect = Int32Array.from([x, y, x + width, y + height], (value) => value * scale)
  const info = new Int32Array(10)
  info[0] = info.byteLength
  user32.GetMonitorInfoW(user32.MonitorFromRect(rect, MONITOR_DEFAULTTONEAREST), info)
  return toRectangle(info.subarray(1))
}

function readPixels({ x, y, width, height }: Rectangle): Buffer {
  using resources = new DisposableStack()
  const screen = resources.adopt(user32.GetDC(null), (handle) => user32.ReleaseDC(null, handle))
  const bitmap = resources.adopt(gdi32.CreateCompatibleBitmap(screen, width, height), gdi32.DeleteObject)
  const context = resources.adopt(gdi32.CreateCompatibleDC(screen), gdi32.DeleteDC)
  const previous = gdi32.SelectObject(context, bitmap)
  const isCopied = gdi32.BitBlt(context, 0, 0, width, height, screen, x, y, COPY_OPERATION)
  gdi32.SelectObject(context, previous)
  // BITMAPINFOHEADER: a negative height selects top-down rows, and the fourth field is one plane of 32 bits.
  const header = Int32Array.of(BITMAP_HEADER_BYTES, width, -height, (32 << 16) | 1, 0, 0, 0, 0, 0, 0)
  const pixels = Buffer.alloc(width * height * 4)
  if (!isCopied || !gdi32.GetDIBits(context, bitmap, 0, height, pixels, header, 0))
    throw new Error(`BitBlt or GetDIBits failed for ${width}×${height} at ${x},${y}`)
  return pixels
}

export async function readWin32Screen(
  screen: Screen,
): Promise<{ png: Buffer; region: Rectangle; windows: Rectangle[] }> {
  // Node is not DPI-aware, and would otherwise get scaled coordinates.
  const previousAwareness = user32.SetThreadDpiAwarenessContext(PER_MONITOR_AWARE_V2)
  let region: Rectangle, windows: Rectangle[], bgra: Buffer
  try {
    region = getMonitorRegion(screen)
    windows = listAppWindows().map(getBounds)
    bgra = readPixels(region)
  } finally {
    user32.SetThreadDpiAwarenessContext(previousAwareness)
  }
  const png = await sharp(bgra, { raw: { width: region.width, height: region.height, channels: 4 } })
    .removeAlpha()
    .recomb([
      [0, 0, 1],
      [0, 1, 0],
      [1, 0, 0],
    ])
    .png({ compressionLevel: 1 })
    .toBuffer()
  return { png, region, windows }
}
