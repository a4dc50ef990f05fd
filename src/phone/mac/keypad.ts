import { MAX_CONTROL_DISTANCE } from './buttons.ts'
import {
  type ColourPredicate,
  getBrightness,
  getDistance,
  type PixelBlob,
  type ScreenPoint,
  type Screenshot,
} from './screenshot.ts'

/** The keys in row-major order. A keypad is an array of their twelve positions. */
export const KEYPAD_KEYS = '123456789*0#'

// Glyphs are light on dark or dark on light, and thin strokes on a 1× display have reduced contrast.
const GLYPH_COLOUR_TESTS: ColourPredicate[] = [150, 105, 185].flatMap((level): ColourPredicate[] => [
  (red, green, blue) => getBrightness(red, green, blue) > level,
  (red, green, blue) => getBrightness(red, green, blue) < level,
])

interface GridSpec {
  rowCount: number
  /** The minimum and maximum distance between adjacent cells, in points. */
  pitch: [number, number]
  isGlyph(blob: PixelBlob): boolean
  isValid(cells: PixelBlob[]): boolean
  /** The number of additional glyphs of similar size allowed between the cells. */
  maxExtraGlyphs: number
  /** Returns whether `glyph` can be a cell in `row` of a grid whose first cell is `first`. */
  isCompatible(glyph: PixelBlob, first: PixelBlob, row: number): boolean
}

const isSimilar = (a: number, b: number, ratio: number): boolean => Math.min(a, b) >= Math.max(a, b) * ratio

const DIGIT_GRID: GridSpec = {
  rowCount: 4,
  maxExtraGlyphs: 0,
  pitch: [24, 120],
  isGlyph: ({ width, height }) => height >= 4 && height <= 36 && width <= height * 1.6,
  // A wrong key could subscribe the user, so the glyphs must also resemble digits: 1 has one of the smallest areas.
  isValid: (cells) => {
    const [areaOfOne = 0, ...otherAreas] = [...'15680'].map((key) => cells[KEYPAD_KEYS.indexOf(key)]?.area ?? 0)
    return areaOfOne > 8 && areaOfOne < Math.max(...otherAreas) * 0.85
  },
  // In the last row, * is small and # may be large.
  isCompatible: (glyph, first, row) => isSimilar(glyph.height, first.height, row === 3 ? 0.4 : 0.8),
}

const DOT_GRID: GridSpec = {
  rowCount: 3,
  // The dot for the 0 key.
  maxExtraGlyphs: 1,
  pitch: [3, 11],
  isGlyph: ({ width, height }) => Math.max(width, height) <= 8 && isSimilar(width, height, 0.5),
  isValid: () => true,
  isCompatible: (glyph, first) => isSimilar(glyph.area, first.area, 0.3),
}

/** Returns every three-column grid in `glyphs` that is not part of a larger grid. */
function findGridCandidates(
  glyphs: PixelBlob[],
  { rowCount, pitch: [minPitch, maxPitch], maxExtraGlyphs, isCompatible }: GridSpec,
): PixelBlob[][] {
  const isValidPitch = (step: number): boolean => step >= minPitch && step <= maxPitch
  return glyphs.flatMap((first) => {
    const neighbours = glyphs.filter(
      (glyph) => Math.abs(glyph.x - first.x) < maxPitch * 3.2 && Math.abs(glyph.y - first.y) < maxPitch * 4.2,
    )
    const peers = neighbours.filter((glyph) => isCompatible(glyph, first, 0))
    const tolerance = Math.max(1, first.height * 0.25)
    // Uses the nearest glyph in each direction, so that a page of text does not match.
    const [right] = peers
      .filter(({ x, y }) => x > first.x && Math.abs(y - first.y) <= tolerance)
      .sort((a, b) => a.x - b.x)
    const [below] = peers
      .filter(({ x, y }) => y > first.y && Math.abs(x - first.x) <= tolerance)
      .sort((a, b) => a.y - b.y)
    if (!right || !below) return []
    const [columnPitch, rowPitch] = [right.x - first.x, below.y - first.y]
    if (!isValidPitch(columnPitch) || !isValidPitch(rowPitch) || !isSimilar(columnPitch, rowPitch, 0.45)) return []
    const findCell = (column: number, row: number): PixelBlob[] => {
      const position = { x: first.x + column * columnPitch, y: first.y + row * rowPitch }
      const near = neighbours.filter(
        (glyph) => getDistance(glyph, position) <= Math.max(1.5, Math.min(columnPitch, rowPitch) * 0.25),
      )
      return near
        .filter((glyph) => isCompatible(glyph, first, row))
        .sort((a, b) => b.area - a.area)
        .slice(0, 1)
    }
    const findRow = (index: number): PixelBlob[] => [0, 1, 2].flatMap((column) => findCell(column, index))
    const findColumn = (index: number): PixelBlob[] => [0, 1, 2].flatMap((rowIndex) => findCell(index, rowIndex))
    const cells = Array.from({ length: rowCount }, (_, index) => findRow(index)).flat()
    const extendsFurther = [findRow(-1), findRow(rowCount), findColumn(-1), findColumn(3)].some(
      (line) => line.length === 3,
    )
    const isInsideGrid = ({ x, y, height }: PixelBlob): boolean =>
      Math.abs(x - right.x) < columnPitch * 1.45 &&
      Math.abs(y - first.y - (rowPitch * (rowCount - 1)) / 2) < rowPitch * (rowCount / 2 - 0.05) &&
      isSimilar(height, first.height, 0.65)
    const isIsolated =
      neighbours.filter((glyph) => isInsideGrid(glyph) && !cells.includes(glyph)).length <= maxExtraGlyphs
    return cells.length === rowCount * 3 && !extendsFurther && isIsolated ? [cells] : []
  })
}

/** Returns the grid near `endButton` that is absent from `baseline`, or undefined unless there is exactly one. */
function findGrid(
  screenshot: Screenshot,
  baseline: Screenshot,
  endButton: PixelBlob,
  grid: GridSpec,
): PixelBlob[] | undefined {
  const isOnPanel = (glyph: PixelBlob): boolean =>
    getDistance(glyph, endButton) < MAX_CONTROL_DISTANCE && getDistance(glyph, endButton) > endButton.height / 2
  for (const colourTest of GLYPH_COLOUR_TESTS) {
    const isInBaseline = (cell: PixelBlob): boolean =>
      screenshot.hasSameShape(baseline, colourTest, cell, cell.width + 2, cell.height + 2)
    const glyphs = screenshot
      .findBlobs(colourTest)
      .filter((glyph) => grid.isGlyph(glyph) && isOnPanel(glyph) && !isInBaseline(glyph))
    const candidates = findGridCandidates(glyphs, grid).filter(grid.isValid)
    if (candidates.length > 0) return candidates.length === 1 ? candidates[0] : undefined
  }
  return undefined
}

/** Returns the positions of the twelve keys, or undefined if no keypad is visible. */
export function findKeypad(
  screenshot: Screenshot,
  baseline: Screenshot,
  endButton: PixelBlob,
): ScreenPoint[] | undefined {
  // A window behind the panel may also have changed. The gaps between real keys have the panel's background colour.
  const [backgroundBrightness = 0] = screenshot.sampleBrightness(
    { x: endButton.x - endButton.width / 2 - 3, y: endButton.y },
    1,
    1,
  )
  const hasPanelBackground = (cells: PixelBlob[]): boolean =>
    [0, 1, 3, 4, 6, 7].every((index) => {
      const [key = endButton, diagonal = endButton] = [cells[index], cells[index + 4]]
      const gap = screenshot.sampleBrightness({ x: (key.x + diagonal.x) / 2, y: (key.y + diagonal.y) / 2 }, 3, 3)
      return gap.every((value) => Math.abs(value - backgroundBrightness) < 45)
    })
  return findGrid(screenshot, baseline, endButton, {
    ...DIGIT_GRID,
    isValid: (cells) => DIGIT_GRID.isValid(cells) && hasPanelBackground(cells),
  })
}

/** Returns the position of the button that opens the keypad, whose icon is a grid of dots. */
export function findKeypadToggle(
  screenshot: Screenshot,
  baseline: Screenshot,
  endButton: PixelBlob,
): ScreenPoint | undefined {
  return findGrid(screenshot, baseline, endButton, DOT_GRID)?.[4]
}
