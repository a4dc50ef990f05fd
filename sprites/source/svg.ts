export const OUTLINE_COLOR = '#4a2c1a'
const OUTLINE_WIDTH = 3.6

export type ScalePair = readonly [x: number, y: number]

const roundToHundredths = (value: number): number => Math.round(value * 100) / 100

/** A template tag that rounds interpolated numbers to two decimals, to keep the generated files small. */
export function formatSvg(strings: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(
    { raw: strings },
    ...values.map((value) => (typeof value === 'number' ? roundToHundredths(value) : value)),
  )
}

export function interpolate(from: number, to: number, fraction: number): number {
  return from + (to - from) * fraction
}

export function drawEllipse(x: number, y: number, radiusX: number, radiusY: number, fill: string): string {
  return formatSvg`<ellipse cx="${x}" cy="${y}" rx="${radiusX}" ry="${radiusY}" fill="${fill}"/>`
}

export function fillPath(path: string, fill: string): string {
  return `<path d="${path}" fill="${fill}"/>`
}

export function strokePath(path: string, width = 2.8, color = OUTLINE_COLOR): string {
  return formatSvg`<path d="${path}" stroke="${color}" stroke-width="${width}"/>`
}

export function drawOutlinedPath(
  path: string,
  fill: string,
  width = OUTLINE_WIDTH,
  strokeColor = OUTLINE_COLOR,
): string {
  return formatSvg`<path d="${path}" fill="${fill}" stroke="${strokeColor}" stroke-width="${width}"/>`
}

let clipPathCount = 0

/** Draws `path` filled and outlined, with `markings` clipped to it. */
export function drawPathWithMarkings(
  path: string,
  fill: string,
  markings: string,
  strokeColor = OUTLINE_COLOR,
): string {
  const id = `c${(clipPathCount++).toString(36)}`
  const clippedMarkings = `<clipPath id="${id}"><path d="${path}"/></clipPath><g clip-path="url(#${id})">${markings}</g>`
  return fillPath(path, fill) + clippedMarkings + strokePath(path, OUTLINE_WIDTH, strokeColor)
}

export interface SvgTransform {
  x?: number
  y?: number
  angle?: number
  scale?: number | ScalePair
}

export function applyTransform({ x = 0, y = 0, angle = 0, scale = 1 }: SvgTransform, ...children: string[]): string {
  const [scaleX, scaleY] = typeof scale === 'number' ? [scale, scale] : scale
  const transforms = [
    x || y ? formatSvg`translate(${x} ${y})` : '',
    angle ? formatSvg`rotate(${angle})` : '',
    scaleX !== 1 || scaleY !== 1 ? formatSvg`scale(${scaleX} ${scaleY})` : '',
  ].join('')
  return transforms ? `<g transform="${transforms}">${children.join('')}</g>` : children.join('')
}

/** Concatenates the output of `draw` for the viewer's left (-1) and right (1). */
export function drawBothSides(draw: (side: -1 | 1) => string): string {
  return draw(-1) + draw(1)
}

export function createSvgDocument(
  width: number,
  height: number,
  content: string,
  viewBox = `0 0 ${width} ${height}`,
): string {
  const style = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="${viewBox}" ${style}>${content}</svg>`
}
