import { type ColourPredicate, getDistance, type PixelBlob, type ScreenPoint, type Screenshot } from './screenshot.ts'

const isGreen: ColourPredicate = (red, green, blue) => green > 140 && red < 130 && blue < 130 && green - red > 50
const isRed: ColourPredicate = (red, green, blue) => red > 185 && green < 115 && blue < 115 && red - green > 100

/** The maximum y coordinate of the confirmation's button, in points. */
const MAX_CALL_BUTTON_Y = 280
/** The maximum distance between two controls of the call panel, in points. */
export const MAX_CONTROL_DISTANCE = 450

const isButtonSized = ({ width, height }: PixelBlob): boolean =>
  height >= 19 && height <= 64 && width >= height * 0.9 && width <= 200

/**
 * Returns whether `blob` is a disc or pill with a glyph. Excludes app icons, which are squarer, badges and plain
 * shapes.
 */
function isButton(blob: PixelBlob, screenshot: Screenshot, matchesColour: ColourPredicate): boolean {
  const { x, y, width, height, area } = blob
  if (!isButtonSized(blob) || area < width * height * 0.5) return false
  // This point on the diagonal is outside a disc but inside an icon's rounded corner.
  const isCornerFilled = screenshot.matchesColour({ x: x - width * 0.4, y: y - height * 0.4 }, matchesColour)
  if (width < height * 1.25 && isCornerFilled) return false
  const [fillBrightness = 0] = screenshot.sampleBrightness({ x, y: y - height / 2 + 3 }, 1, 1)
  const centreSamples = screenshot.sampleBrightness(blob, Math.round(width - height * 0.4), Math.round(height * 0.6))
  return centreSamples.filter((value) => value > fillBrightness + 45).length > centreSamples.length * 0.02
}

function findNewButtons(screenshot: Screenshot, matchesColour: ColourPredicate, baseline: Screenshot): PixelBlob[] {
  // Compares positions rather than appearance, since the panel may cover or shade part of an existing button.
  const baselineButtons = baseline.findBlobs(matchesColour).filter(isButtonSized)
  const isInBaseline = ({ x, y }: PixelBlob): boolean =>
    baselineButtons.some(
      (button) => Math.abs(button.x - x) < button.width / 2 && Math.abs(button.y - y) < button.height / 2,
    )
  return screenshot
    .findBlobs(matchesColour)
    .filter((blob) => isButton(blob, screenshot, matchesColour) && !isInBaseline(blob))
}

/** Returns the confirmation's green button if it is the only green button that is absent from `baseline`. */
export function findCallButton(screenshot: Screenshot, baseline: Screenshot): PixelBlob | undefined {
  const candidates = findNewButtons(screenshot, isGreen, baseline).filter(({ y }) => y < MAX_CALL_BUTTON_Y)
  return candidates.length === 1 ? candidates[0] : undefined
}

/** Returns the red button nearest to `lastPosition`, excluding those in `baseline`. */
export function findEndButton(
  screenshot: Screenshot,
  lastPosition: ScreenPoint,
  baseline: Screenshot,
): PixelBlob | undefined {
  return findNewButtons(screenshot, isRed, baseline)
    .filter((blob) => getDistance(blob, lastPosition) < MAX_CONTROL_DISTANCE)
    .sort((a, b) => getDistance(a, lastPosition) - getDistance(b, lastPosition))[0]
}
