import { getErrorCode } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { getCenter, intersectRectangles, scaleRectangle } from '../../common/screens.ts'
import type { BackdropState, SelfTestFailureCause, SelfTestOutcome } from '../../protocol/self-test.ts'
import type { Point, Rectangle, Screens } from '../../protocol/shell.ts'
import { isYes } from '../cli/output.ts'
import { captureScreen } from '../features/capture/capture-screen.ts'
import { BACKDROP_COLORS, MARGIN_PX } from './backdrop.ts'
import type { CheckContext, SelfTestCheck } from './context.ts'
import { createOutcome, skipCheck } from './outcome.ts'
import { decodePng, getColorShare, measureAlpha, type RgbImage } from './pixels.ts'
import type { ScreenProbe } from './screen-probe.ts'
import { isNo } from './terminal-user.ts'
import { pollUntil } from './wait.ts'

const messages = getMessages('selfTest', 'questions')

/** The built-in pet covers about half of its window. */
const OPAQUE_SHARE_RANGE = { min: 0.1, max: 0.9 }
const MIN_BLENDED_EDGE_SHARE = 0.25
const MIN_COLOR_SHARE = 0.95
/** A region that the user drags may include some of the surroundings. */
const MIN_PICKED_COLOR_SHARE = 0.6
/** The time that a connected pet gets to draw itself and to set its input region. */
const RENDER_TIMEOUT_MS = 10_000

async function loadPrimaryProbe({ core }: CheckContext): Promise<ScreenProbe> {
  const [screen] = core.desktop.display.screens as unknown as Screens
  if (process.platform === 'darwin') return (await import('./mac-probe.ts')).createMacProbe(screen)
  if (process.platform === 'win32') return (await import('./win32-probe.ts')).createWin32Probe(screen)
  return (await import('./x11-probe.ts')).createX11Probe(screen)
}

export const checkWindow: SelfTestCheck = async ({ backdrop }) =>
  createOutcome((await backdrop.openWindow()) ? undefined : 'noWindow')

/** Resolves with the pixels of the pet's window once the backdrop has `color`, or with undefined if it never does. */
async function readPetOnColor(context: CheckContext, color: BackdropState['color']): Promise<RgbImage | undefined> {
  const { backdrop, core } = context
  const probe = await loadPrimaryProbe(context)
  const { petBounds } = core.desktop
  const margin = { ...petBounds, x: petBounds.x - MARGIN_PX / 2, width: MARGIN_PX / 4 }
  backdrop.setState({ color })
  const isPainted = await pollUntil(async () => getColorShare(await probe.readPixels(margin), color) >= MIN_COLOR_SHARE)
  return isPainted ? probe.readPixels(petBounds) : undefined
}

async function measureTransparency(context: CheckContext): Promise<SelfTestOutcome> {
  const onBlack = await readPetOnColor(context, BACKDROP_COLORS.black)
  const onWhite = onBlack && (await readPetOnColor(context, BACKDROP_COLORS.white))
  const onBlackAgain = onWhite && (await readPetOnColor(context, BACKDROP_COLORS.black))
  if (!onBlack || !onWhite || !onBlackAgain) return createOutcome('noBackdrop')
  // A pixel that changed between the reads, as when the window is still opening, would be measured as translucent.
  if (Buffer.compare(onBlack.data, onBlackAgain.data) !== 0) return createOutcome('petNotDrawn')
  const measurements = measureAlpha(onBlack, onWhite)
  const getCause = (): SelfTestFailureCause | undefined => {
    if (measurements.opaqueShare < OPAQUE_SHARE_RANGE.min) return 'petNotDrawn'
    if (measurements.opaqueShare > OPAQUE_SHARE_RANGE.max) return 'opaque'
    if (measurements.blendedEdgeShare >= MIN_BLENDED_EDGE_SHARE) return undefined
    return context.core.desktop.display.isComposited ? 'notBlended' : 'noCompositor'
  }
  return createOutcome(getCause(), { measurements })
}

async function askAboutTransparency({ backdrop, user }: CheckContext): Promise<SelfTestOutcome> {
  if (!user) return skipCheck('unattended')
  backdrop.setState({ color: BACKDROP_COLORS.blue })
  const answer = await user.askQuestion(messages.transparency())
  return isYes(answer) || isNo(answer) ? createOutcome(isNo(answer) ? 'opaque' : undefined) : skipCheck('noAnswer')
}

/** Asks the user where the screen cannot be read: under Wayland, and on macOS without the permission. */
export const checkTransparency: SelfTestCheck = async (context) => {
  if (context.core.desktop.display.isWayland) return askAboutTransparency(context)
  try {
    return await pollUntil(() => measureTransparency(context), {
      isAccepted: ({ cause }) => cause !== 'petNotDrawn' && cause !== 'opaque',
      timeoutMs: RENDER_TIMEOUT_MS,
    })
  } catch (error) {
    if (getErrorCode(error) === 'screen_permission') return await askAboutTransparency(context)
    throw error
  } finally {
    context.backdrop.setState({ color: BACKDROP_COLORS.blue })
  }
}

/** Compares the windows that would receive a click beside the pet's window, on its transparent corner and on its body. */
export const checkHitTest: SelfTestCheck = async (context) => {
  const probe = await loadPrimaryProbe(context)
  const { bounds, transparentPoint } = context.backdrop
  const getCause = async (): Promise<SelfTestFailureCause | undefined> => {
    const besideId = await probe.getWindowAt({ x: bounds.x + MARGIN_PX / 2, y: bounds.y + transparentPoint.y })
    if ((await probe.getWindowAt(getCenter(bounds, bounds))) === besideId) return 'petNotClickable'
    const cornerId = await probe.getWindowAt({ x: bounds.x + transparentPoint.x, y: bounds.y + transparentPoint.y })
    return cornerId === besideId ? undefined : 'clickSwallowed'
  }
  return createOutcome(await pollUntil(getCause, { isAccepted: (cause) => !cause, timeoutMs: RENDER_TIMEOUT_MS }))
}

type Click = { surface: 'pet' } | { surface: 'backdrop'; point: Point }

/** Asks for a click, and resolves with the window that received it, or with the outcome of a typed answer. */
async function requestClick(
  context: CheckContext,
  instruction: string,
  cause: SelfTestFailureCause,
): Promise<Click | SelfTestOutcome> {
  const { core, backdrop, user } = context
  const { desktop } = core
  if (!user) return skipCheck('unattended')
  const { promise, resolve } = Promise.withResolvers<Click>()
  using _petClicks = desktop.panelOpened.on(() => {
    desktop.windows.closeWindow('panel')
    desktop.closePanel()
    resolve({ surface: 'pet' })
  })
  using _backdropClicks = backdrop.clicked.on((point) => resolve({ surface: 'backdrop', point }))
  const result = await user.requestAction(instruction, promise, cause)
  if ('surface' in result && result.surface === 'backdrop') {
    await backdrop.raisePet()
    // Waits until the raised window receives clicks. The `hit-test` check reports the error.
    await checkHitTest(context).catch(() => {})
  }
  return result
}

export const checkPetClick: SelfTestCheck = async (context) => {
  for (let instruction = messages.petClick(); ; instruction = messages.petClickAgain()) {
    const result = await requestClick(context, instruction, 'petNotClickable')
    if ('status' in result) return result
    if (result.surface === 'pet') return createOutcome(undefined)
  }
}

export const checkClickThrough: SelfTestCheck = async (context) => {
  const { backdrop } = context
  try {
    if (context.user) backdrop.setState({ color: BACKDROP_COLORS.blue, target: backdrop.transparentPoint })
    // A second click on the pet's body, meant for the previous check, must not fail this one.
    for (let petClickCount = 0, instruction = messages.ringClick(); ; instruction = messages.ringClickAgain()) {
      const result = await requestClick(context, instruction, 'clickSwallowed')
      if ('status' in result) return result
      if (result.surface === 'pet' && ++petClickCount === 2) return createOutcome('clickSwallowed')
      if (result.surface === 'backdrop' && backdrop.isUnderPet(result.point)) return createOutcome(undefined)
    }
  } finally {
    backdrop.setState({ color: BACKDROP_COLORS.blue })
  }
}

/** Captures the pet's bounds as "Look at my screen" does. The image must show the backdrop, and not the pet. */
export const checkCapture: SelfTestCheck = async ({ core: { desktop }, user }) => {
  const usesSystemPicker = process.platform === 'darwin' || desktop.display.isWayland
  if (usesSystemPicker) {
    if (!user) return skipCheck('unattended')
    if (!isYes(await user.askQuestion(messages.capture()))) return skipCheck('noAnswer')
  }
  const png = await captureScreen(desktop, async ({ picker, windowBounds }): Promise<Rectangle | undefined> => {
    const region = intersectRectangles(desktop.petBounds, windowBounds)
    const scale = picker.width / windowBounds.width
    return region && scaleRectangle({ ...region, x: region.x - windowBounds.x, y: region.y - windowBounds.y }, scale)
  })
  if (!png) return skipCheck(usesSystemPicker ? 'noAnswer' : 'otherScreen')
  const backdropShare = getColorShare(await decodePng(png), BACKDROP_COLORS.blue)
  const isCorrect = backdropShare >= (usesSystemPicker ? MIN_PICKED_COLOR_SHARE : MIN_COLOR_SHARE)
  return createOutcome(isCorrect ? undefined : 'wrongCapture', { measurements: { backdropShare } })
}
