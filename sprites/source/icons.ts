import { drawHead, EAR_PATH, HEAD_PATH } from './bori.ts'
import { DEFAULT_POSE } from './pose.ts'
import { applyTransform, createSvgDocument, drawBothSides, drawEllipse, fillPath, strokePath } from './svg.ts'

export function drawAppIcon(size: number): string {
  const background =
    '<linearGradient id="meadow" x2="0" y2="1"><stop stop-color="#a9d98b"/><stop offset="1" stop-color="#69ab5b"/></linearGradient>' +
    '<rect x="16" y="16" width="168" height="168" rx="38" fill="url(#meadow)"/>'
  const face = drawHead({ ...DEFAULT_POSE, mouth: 'tongue', ears: [2, 2] })
  return createSvgDocument(
    size,
    size,
    background + applyTransform({ x: 100, y: 118, scale: 1.02, angle: -4 }, face),
    '0 0 200 200',
  )
}

export function drawTrayIcon(size: number): string {
  return createSvgDocument(size, size, drawHead(DEFAULT_POSE), '-74 -90 148 148')
}

/** Draws the tray icon as an alpha mask, since macOS tints template images. */
export function drawTrayTemplate(size: number): string {
  const drawEar = (side: number): string =>
    applyTransform(
      { x: side * 35, y: -35, scale: [side, 1] },
      strokePath(EAR_PATH, 12, '#000'),
      fillPath(EAR_PATH, '#fff'),
    )
  const holes = drawBothSides((side) => drawEllipse(side * 24, 4, 8.5, 9.5, '#000')) + drawEllipse(0, 20, 11, 8, '#000')
  const mask = `<mask id="face">${fillPath(HEAD_PATH, '#fff')}${drawBothSides(drawEar)}${holes}</mask>`
  return createSvgDocument(
    size,
    size,
    `${mask}<rect x="-74" y="-74" width="148" height="148" fill="#000" mask="url(#face)"/>`,
    '-74 -74 148 148',
  )
}
