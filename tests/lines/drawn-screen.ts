import sharp from 'sharp'
import { recordLandmark } from '../../src/phone/mac/calibration.ts'
import { KEYPAD_KEYS } from '../../src/phone/mac/keypad.ts'
import { getCallPanelRegion } from '../../src/phone/mac/region.ts'
import { type ScreenPoint, type ScreenRegion, Screenshot } from '../../src/phone/mac/screenshot.ts'

export const SCREEN_SIZE = { width: 1440, height: 900 }

/** Options for the SVG rendering of macOS's call panel, which is based on written descriptions. */
export interface ScreenAppearance {
  scale: number
  dark: boolean
  /** The offset of the panel, whose position varies between calls. */
  shift?: ScreenPoint
  pitch?: number
  shape?: 'disc' | 'pill'
  /** `plain` has digits without discs. `odd` has a keypad and a toggle that are detected only after calibration. */
  keys?: 'discs' | 'plain' | 'odd'
  wallpaper?: string
  isMuted?: boolean
  /** Additional SVG, drawn above the desktop and below the panel. */
  extra?: string
}

export type CallStage = 'idle' | 'confirm' | 'call' | 'keypad'

const drawLabel = (x: number, y: number, size: number, fill: string, text: string) =>
  `<text x="${x}" y="${y + size * 0.36}" font-family="DejaVu Sans, sans-serif" font-size="${size}" fill="${fill}" text-anchor="middle">${text}</text>`
const drawDisc = (x: number, y: number, r: number, fill: string) =>
  `<circle cx="${x}" cy="${y}" r="${r}" fill="${fill}"/>`
const drawBox = (x: number, y: number, width: number, height: number, cornerRadius: number, fill: string) =>
  `<rect x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" rx="${cornerRadius}" fill="${fill}"/>`
const drawHandset = (x: number, y: number) =>
  `<path d="M${x - 8} ${y + 3}q8 -9 16 0" stroke="#fff" stroke-width="4" stroke-linecap="round" fill="none"/>`

export const drawGreenButton = (x: number, y: number) => drawDisc(x, y, 16, '#34c759') + drawHandset(x, y)
export const drawGreenAppIcon = (x: number, y: number) =>
  drawBox(x, y, 34, 34, 8, '#3ed25c') + drawBox(x, y, 18, 12, 4, '#fff')

/**
 * Elements that must not be detected: a green button, icon and indicators, a red button, a calculator and a page of
 * text.
 */
const DECOYS = [
  drawDisc(1330, 12, 3, '#34c759'),
  drawBox(1000, 330, 190, 560, 10, '#f4f4f4'),
  ['#ff5f57', '#febc2e', '#28c840'].map((fill, index) => drawDisc(922 + index * 20, 66, 6, fill)).join(''),
  drawGreenButton(940, 110),
  drawGreenAppIcon(1000, 110),
  drawDisc(1060, 110, 16, '#ff3b30') + drawHandset(1060, 110),
  [...KEYPAD_KEYS]
    .map((key, index) => drawLabel(950 + (index % 3) * 50, 170 + Math.floor(index / 3) * 44, 20, '#111', key))
    .join(''),
  [0, 1, 2, 3, 4, 5].map((row) => drawLabel(1000, 380 + row * 26, 13, '#111', 'Invoice 1234 5678 90 #1')).join(''),
].join('')

/** Returns the position of each control in `stage`. */
export function getControlPositions(
  { shift = { x: 0, y: 0 }, pitch = 62 }: ScreenAppearance,
  stage: CallStage,
): Record<string, ScreenPoint> {
  const applyShift = (x: number, y: number) => ({ x: x + shift.x, y: y + shift.y })
  if (stage === 'idle') return {}
  if (stage === 'confirm') return { green: applyShift(1378, 76) }
  const keys = [...KEYPAD_KEYS].map((key, index) => [
    key,
    applyShift(1260 + ((index % 3) - 1) * pitch, 190 + Math.floor(index / 3) * pitch),
  ])
  return {
    mute: applyShift(1140, 118),
    toggle: applyShift(1310, 118),
    red: applyShift(1378, 118),
    ...(stage === 'keypad' && Object.fromEntries(keys)),
  }
}

function drawPanel(appearance: ScreenAppearance, stage: CallStage): string {
  if (stage === 'idle') return ''
  const { dark, shift = { x: 0, y: 0 }, pitch = 62, keys = 'discs' } = appearance
  const [background, key, foreground] = dark ? ['#2b2b2e', '#505055', '#f5f5f5'] : ['#ececee', '#d4d4d8', '#1c1c1e']
  const height = { confirm: 76, call: 112, keypad: 190 + pitch * 3.2 }[stage]
  const { green, red, mute, toggle, ...keyPositions } = getControlPositions(appearance, stage)
  const drawButton = ({ x, y }: ScreenPoint, fill: string, text: string) =>
    appearance.shape === 'pill'
      ? drawBox(x, y, 62, 24, 7, fill) + drawLabel(x, y, 13, '#fff', text)
      : drawDisc(x, y, 17, fill) + drawHandset(x, y)
  const drawDots = ({ x, y }: ScreenPoint) =>
    Array.from({ length: 10 }, (_, index) =>
      drawDisc(x + (index === 9 ? 0 : ((index % 3) - 1) * 6), y + (Math.floor(index / 3) - 1.5) * 6, 1.9, foreground),
    )
  const drawMute = ({ x, y }: ScreenPoint) => {
    const [disc, glyph] = appearance.isMuted ? [foreground, key] : [key, foreground]
    return drawDisc(x, y, 17, disc) + drawBox(x, y - 2, 7, 14, 3.5, glyph) + drawBox(x, y + 8, 10, 2, 1, glyph)
  }
  const letters = ['', 'ABC', 'DEF', 'GHI', 'JKL', 'MNO', 'PQRS', 'TUV', 'WXYZ', '', '+', '']
  const drawKey = ([glyph, { x, y }]: [string, ScreenPoint]) =>
    (keys === 'discs' ? drawDisc(x, y, pitch * 0.42, key) : '') +
    drawLabel(x, y - 3, pitch * 0.36, foreground, keys === 'odd' ? `(${glyph})` : glyph) +
    (keys === 'discs'
      ? drawLabel(x, y + pitch * 0.24, pitch * 0.13, foreground, letters[KEYPAD_KEYS.indexOf(glyph)]!)
      : '')
  return [
    drawBox(1256 + shift.x, 38 + height / 2 + shift.y, 344, height, 16, background),
    drawGreenAppIcon(1114 + shift.x, 72 + shift.y),
    drawLabel(1220 + shift.x, 66 + shift.y, 14, foreground, '080-000-0001'),
    drawLabel(1220 + shift.x, 86 + shift.y, 11, foreground, 'using your iPhone'),
    green ? drawButton(green, dark ? '#30d158' : '#34c759', 'Call') : '',
    red ? drawButton(red, dark ? '#ff453a' : '#ff3b30', 'End') : '',
    mute ? drawMute(mute) : '',
    toggle ? drawDisc(toggle.x, toggle.y, 17, key) : '',
    toggle ? (keys === 'odd' ? drawLabel(toggle.x, toggle.y, 18, foreground, 'K') : drawDots(toggle).join('')) : '',
    ...Object.entries(keyPositions).map(drawKey),
  ].join('')
}

/** Returns the PNG that `screencapture -R` would write. */
export function drawScreen(
  appearance: ScreenAppearance,
  stage: CallStage,
  { x, y, width, height }: ScreenRegion,
): Promise<Buffer> {
  const wallpaper = drawBox(720, 450, 1440, 900, 0, appearance.wallpaper ?? (appearance.dark ? '#1d2440' : '#9fb8dc'))
  const size = `width="${width * appearance.scale}" height="${height * appearance.scale}" viewBox="${x} ${y} ${width} ${height}"`
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${wallpaper}${DECOYS}${appearance.extra ?? ''}${drawPanel(appearance, stage)}</svg>`
  return sharp(Buffer.from(svg)).png({ compressionLevel: 1 }).toBuffer()
}

/** Returns the calibration that a user would record of the Mute button in `appearance`. */
export async function recordMuteCalibration(appearance: ScreenAppearance) {
  const region = getCallPanelRegion(SCREEN_SIZE)
  const capture = async (stage: CallStage, isMuted = false) =>
    Screenshot.decode(await drawScreen({ ...appearance, isMuted }, stage, region), region)
  const baseline = await capture('idle')
  const record = async (isMuted: boolean) =>
    recordLandmark(await capture('call', isMuted), baseline, getControlPositions(appearance, 'call').mute!)
  return { unmuted: await record(false), muted: await record(true) }
}
