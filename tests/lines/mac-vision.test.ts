import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { findCallButton, findEndButton } from '../../src/phone/mac/buttons.ts'
import {
  findCalibratedKeypad,
  findLandmark,
  recordLandmark,
  validateCalibration,
} from '../../src/phone/mac/calibration.ts'
import { findKeypad, findKeypadToggle, KEYPAD_KEYS } from '../../src/phone/mac/keypad.ts'
import { getCallPanelRegion } from '../../src/phone/mac/region.ts'
import { getDistance, type ScreenPoint, Screenshot } from '../../src/phone/mac/screenshot.ts'
import {
  type CallStage,
  drawGreenAppIcon,
  drawGreenButton,
  drawScreen,
  getControlPositions,
  SCREEN_SIZE,
  type ScreenAppearance,
} from './drawn-screen.ts'

const region = getCallPanelRegion(SCREEN_SIZE)
const renderScreenshot = async (appearance: ScreenAppearance, stage: CallStage) =>
  Screenshot.decode(await drawScreen(appearance, stage, region), region)
const getPositionError = (found: ScreenPoint | undefined, expected: ScreenPoint | undefined) =>
  found ? getDistance(found, expected!) : Number.NaN
const LIGHT_APPEARANCE: ScreenAppearance = { scale: 1, dark: false }

test.each([
  { scale: 1, dark: false },
  { scale: 1, dark: true },
  { scale: 2, dark: false },
  { scale: 2, dark: true },
])('finds every control among decoys at $scale×, dark $dark', async (display) => {
  const variations = fc.record({
    shift: fc.record({ x: fc.integer({ min: -20, max: 10 }), y: fc.integer({ min: -6, max: 30 }) }),
    pitch: fc.integer({ min: 44, max: 80 }),
    shape: fc.constantFrom('disc', 'pill'),
    keys: fc.constantFrom('discs', 'plain'),
    wallpaper: fc.constantFrom(undefined, '#34c759', '#ff3b30', '#ffffff', '#000000'),
  })
  for (const variation of await fc.sample(variations, {
    seed: display.scale * 2 + Number(display.dark),
    numRuns: 4,
  })) {
    const appearance = { ...display, ...variation }
    const [baseline, confirm, call, open] = await Promise.all([
      renderScreenshot(appearance, 'idle'),
      renderScreenshot(appearance, 'confirm'),
      renderScreenshot(appearance, 'call'),
      renderScreenshot(appearance, 'keypad'),
    ])
    const expected = { ...getControlPositions(appearance, 'confirm'), ...getControlPositions(appearance, 'keypad') }
    const description = JSON.stringify(appearance)
    expect.soft(getPositionError(findCallButton(confirm, baseline), expected.green), description).toBeLessThan(2)
    expect(findCallButton(call, baseline), description).toBeUndefined()
    expect(findEndButton(confirm, expected.green!, baseline), description).toBeUndefined()
    const endButton = findEndButton(call, expected.green!, baseline)!
    expect(getPositionError(endButton, expected.red), description).toBeLessThan(2)
    expect
      .soft(getPositionError(findKeypadToggle(call, baseline, endButton), expected.toggle), `toggle ${description}`)
      .toBeLessThan(5)
    expect(findKeypad(call, baseline, endButton), description).toBeUndefined()
    const keypad = findKeypad(open, baseline, endButton)
    expect
      .soft(
        Math.max(...[...KEYPAD_KEYS].map((key, index) => getPositionError(keypad?.[index], expected[key]))),
        `keys ${description}`,
      )
      .toBeLessThan(appearance.pitch / 5)
  }
})

test('detects a call button only if it is the single new green button', async () => {
  const baseline = await renderScreenshot(LIGHT_APPEARANCE, 'idle')
  const distractors = [
    drawGreenAppIcon(1300, 200),
    '<circle cx="1300" cy="200" r="16" fill="#34c759"/>',
    drawGreenButton(1300, 500),
  ]
  for (const extra of distractors)
    expect(findCallButton(await renderScreenshot({ ...LIGHT_APPEARANCE, extra }, 'idle'), baseline)).toBeUndefined()
  expect(
    findCallButton(
      await renderScreenshot({ ...LIGHT_APPEARANCE, extra: drawGreenButton(1300, 200) }, 'confirm'),
      baseline,
    ),
  ).toBeUndefined()
  const staleConfirmation = await renderScreenshot(LIGHT_APPEARANCE, 'confirm')
  expect(findCallButton(staleConfirmation, staleConfirmation)).toBeUndefined()
})

test('does not detect other grids as the keypad', async () => {
  const baseline = await renderScreenshot({ ...LIGHT_APPEARANCE, wallpaper: '#fff' }, 'idle')
  const drawGrid = (glyphs: string, columns: number) =>
    [...glyphs].map(
      (glyph, index) =>
        `<text x="${1180 + (index % columns) * 50}" y="${220 + Math.floor(index / columns) * 50}" font-size="22">${glyph}</text>`,
    )
  for (const glyphs of [
    drawGrid('888888888888', 3),
    drawGrid('123456789*0#123', 3),
    drawGrid('1231456478970000', 4),
    drawGrid('789456123000', 3).slice(1),
  ]) {
    const screenshot = await renderScreenshot(
      { ...LIGHT_APPEARANCE, wallpaper: '#fff', extra: glyphs.join('') },
      'call',
    )
    expect(findKeypad(screenshot, baseline, findEndButton(screenshot, { x: 1378, y: 76 }, baseline)!)).toBeUndefined()
  }
})

test('ignores a window that changes behind the panel', async () => {
  const plainAppearance = { ...LIGHT_APPEARANCE, wallpaper: '#fff' }
  const baseline = await renderScreenshot(plainAppearance, 'idle')
  const pages = await fc.sample(fc.string({ unit: fc.constantFrom(...'018#  '), minLength: 60, maxLength: 60 }), {
    seed: 1,
    numRuns: 28,
  })
  const text = pages.map(
    (line, index) => `<text x="900" y="${30 + index * 25}" font-family="monospace" font-size="16">${line}</text>`,
  )
  const noise = `<filter id="grain"><feTurbulence baseFrequency="0.3" seed="3"/><feColorMatrix values="${'3 0 0 0 -.3 '.repeat(3)} 0 0 0 0 1"/></filter>
    <rect x="890" width="550" height="720" filter="url(#grain)"/>`
  for (const extra of [text.join(''), noise]) {
    const expected = getControlPositions(plainAppearance, 'keypad')
    const [call, open] = [
      await renderScreenshot({ ...plainAppearance, extra }, 'call'),
      await renderScreenshot({ ...plainAppearance, extra }, 'keypad'),
    ]
    const endButton = findEndButton(call, expected.red!, baseline)!
    expect(findKeypad(call, baseline, endButton)).toBeUndefined()
    expect(getPositionError(findKeypad(open, baseline, endButton)?.[4], expected['5'])).toBeLessThan(6)
  }
})

test('a calibration finds a nonstandard keypad after it moves or turns dark, and only while it is open', async () => {
  const calibratedAppearance: ScreenAppearance = { scale: 2, dark: false, keys: 'odd' }
  const positions = getControlPositions(calibratedAppearance, 'keypad')
  const [baseline, closed, open] = [
    await renderScreenshot(calibratedAppearance, 'idle'),
    await renderScreenshot(calibratedAppearance, 'call'),
    await renderScreenshot(calibratedAppearance, 'keypad'),
  ]
  const calibration = {
    toggle: recordLandmark(closed, baseline, positions.toggle!),
    one: recordLandmark(open, baseline, { x: positions['1']!.x + 3, y: positions['1']!.y - 2 }),
    pound: recordLandmark(open, baseline, positions['#']!),
  }
  const changedAppearance: ScreenAppearance = { scale: 2, dark: true, keys: 'odd', shift: { x: -13, y: 21 } }
  const expected = getControlPositions(changedAppearance, 'keypad')
  const keypad = findCalibratedKeypad(await renderScreenshot(changedAppearance, 'keypad'), expected.red!, calibration)
  for (const [index, key] of [...KEYPAD_KEYS].entries())
    expect(getPositionError(keypad?.[index], expected[key])).toBeLessThan(6)
  const closedLater = await renderScreenshot(changedAppearance, 'call')
  expect(getPositionError(findLandmark(closedLater, expected.red!, calibration.toggle), expected.toggle)).toBeLessThan(
    3,
  )
  expect(findCalibratedKeypad(closedLater, expected.red!, calibration)).toBeUndefined()

  expect(() => recordLandmark(closed, baseline, { x: 1300, y: 300 })).toThrow('nothing under the pointer')
  expect(() => recordLandmark(closed, baseline, { x: 100, y: 300 })).toThrow('No call panel')
  expect(() => validateCalibration({ one: calibration.pound, pound: calibration.one })).toThrow('do not make a keypad')
})
