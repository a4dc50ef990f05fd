import { drawLaptop, drawPhoneReceiver } from './effects.ts'
import { drawEye } from './face.ts'
import type { MouthShape, Pose, SpriteCharacter } from './pose.ts'
import {
  applyTransform,
  drawBothSides,
  drawEllipse,
  drawOutlinedPath,
  drawPathWithMarkings,
  fillPath,
  formatSvg,
  interpolate,
  strokePath,
} from './svg.ts'

const COAT_COLOR = '#f4c57c'
const COAT_SHADOW_COLOR = '#e5a95c'
const EAR_COLOR = '#c9853f'
const MARKING_COLOR = '#fff6e2'
const SKIN_COLOR = '#ff9c94'
const SCARF_COLOR = '#6fae5c'
const SCARF_SHADOW_COLOR = '#538f47'

export const HEAD_PATH =
  'M0 -45C29 -45 49 -32 54 -7C55 1 59 7 63 12L59 14Q61 19 62 23L57 24C51 40 29 46 0 46C-29 46 -51 40 -57 24L-62 23Q-61 19 -59 14L-63 12C-59 7 -55 1 -54 -7C-49 -32 -29 -45 0 -45Z'
export const EAR_PATH = 'M-7 -6C3 -12 19 -8 27 5C34 16 37 32 29 38C21 43 11 35 6 24C3 17 0 10 -5 5Q-12 -2 -7 -6Z'

function drawMouth(kind: MouthShape): string {
  const lips = strokePath('M-11 4C-9 10 -1 9.5 0 3C1 9.5 9 10 11 4', 2.6)
  const drawOpenMouth = (depth: number, halfWidth: number): string =>
    drawOutlinedPath(
      formatSvg`M${-halfWidth} 8C${-halfWidth} ${depth} ${halfWidth} ${depth} ${halfWidth} 8Q2 9 0 4Q-2 9 ${-halfWidth} 8Z`,
      '#8f3a30',
      2.4,
    ) + drawEllipse(0, depth * 0.75 - 2.2, halfWidth * 0.6, depth * 0.13, SKIN_COLOR)
  switch (kind) {
    case 'smile':
      return strokePath('M0 0V3', 2.6) + lips
    case 'open':
      return drawOpenMouth(19, 6.5) + lips
    case 'wide':
      return drawOpenMouth(26, 8.5) + lips
    case 'tongue':
      return (
        drawOutlinedPath('M-5.5 8V13C-5.5 20.5 5.5 20.5 5.5 13V8L0 5Z', SKIN_COLOR, 2.3) +
        strokePath('M0 8V13', 1.5, '#e0716b') +
        lips
      )
    case 'round':
      return strokePath('M0 0V6', 2.6) + drawOutlinedPath('M0 7C6 7 6 17 0 17S-6 7 0 7Z', '#c75a52', 2.4)
    case 'frown':
      return strokePath('M0 0V6M-7 11Q-4 6 0 6T7 11', 2.6)
  }
}

/** Draws the sprig of barley on the head (보리 means barley). */
function drawBarleySprig(angle: number): string {
  const grain = drawOutlinedPath('M0 0C-5.5 -4 -4.5 -10 0 -14C4.5 -10 5.5 -4 0 0Z', '#ffd968', 2.3)
  const rows = [-8, 0].map((y) => drawBothSides((side) => applyTransform({ y, angle: side * 42 }, grain)))
  const ear = applyTransform({ x: 3, y: -11, angle: 14 + angle * 0.6 }, applyTransform({ y: -11 }, grain), ...rows)
  return applyTransform(
    { angle },
    strokePath('M0 2Q0 -6 3 -12', 6.4),
    strokePath('M0 2Q0 -6 3 -12', 2.2, '#9ccb6b'),
    ear,
  )
}

export function drawHead(pose: Pose): string {
  const x = pose.turn * 13
  const y = pose.nod * 8
  const mask =
    'M0 -14C7 -14 6 4 14 11C22 18 38 11 52 13Q76 16 80 30V70H-80V30Q-76 16 -52 13C-38 11 -22 18 -14 11C-6 4 -7 -14 0 -14Z'
  const browLift = pose.eyes === 'wide' ? -3 : 0
  const browSlant = pose.eyes === 'sad' || pose.mouth === 'frown' ? 24 : 8
  const markings =
    strokePath('M-24 -35Q-14 -39.5 -4 -39', 4, '#fbdca4') +
    applyTransform(
      { x, y },
      fillPath(mask, MARKING_COLOR),
      drawBothSides((side) =>
        applyTransform(
          { x: side * 21, y: -12 + browLift, angle: side * browSlant },
          drawEllipse(0, 0, 5.6, 3.6, MARKING_COLOR),
        ),
      ),
      drawBothSides((side) => drawEllipse(side * 38, 20, 9, 5.6, '#ffb7a3')),
    )
  const eyes = drawBothSides((side) =>
    applyTransform({ x: x + side * (25 - Math.abs(pose.turn) * 2), y: y + 5 }, drawEye(pose.eyes, side)),
  )
  const nose =
    fillPath('M0 -8C9 -8 8 -3 4 -.3Q0 2.5 -4 -.3C-8 -3 -9 -8 0 -8Z', '#33190d') +
    drawEllipse(-1.8, -5.3, 2.3, 1.1, '#a88672')
  const ears = drawBothSides((side) =>
    applyTransform(
      { x: side * 35 - x * 0.1, y: -35 - y * 0.15, scale: [side, 1] },
      applyTransform(
        { angle: -pose.ears[side < 0 ? 0 : 1] },
        drawPathWithMarkings(EAR_PATH, EAR_COLOR, strokePath('M5 -2Q16 -1 22 10', 3.4, '#dc9e58')),
      ),
    ),
  )
  return (
    applyTransform({ x: x * 0.3, y: -44 }, drawBarleySprig(pose.crest)) +
    drawPathWithMarkings(HEAD_PATH, COAT_COLOR, markings) +
    eyes +
    applyTransform({ x: x * 1.3, y: y * 1.15 + 17 }, drawMouth(pose.mouth), nose) +
    ears
  )
}

function drawTail(x: number, y: number, angle: number): string {
  const plume = 'M-8 6C12 12 31 2 32 -17C33 -30 25 -39 16 -39Q10 -39 11 -32C13 -21 7 -13 -8 -12Z'
  return applyTransform(
    { x, y, angle },
    drawPathWithMarkings(plume, COAT_COLOR, fillPath('M5 -20L16 -23L19 -16L25 -21L36 -15V-45H5Z', MARKING_COLOR)),
  )
}

/** Draws a leg with its joint at the origin. The outline is open at the top, so that it merges with the body. */
function drawLeg(length: number, color = COAT_COLOR, hasPads = false, startY = 2): string {
  const outline = formatSvg`M-9.3 ${startY}L-9.5 ${length - 9}C-12 ${length + 3} 12 ${length + 3} 9.5 ${length - 9}L9.3 ${startY}`
  const sock = formatSvg`M-9.4 ${length - 12}Q0 ${length - 15} 9.4 ${length - 12}C13 ${length + 4} -13 ${length + 4} -9.4 ${length - 12}Z`
  const toes = hasPads
    ? drawEllipse(0, length - 11, 4, 3.4, SKIN_COLOR) +
      [-4.8, 0, 4.8].map((x) => drawEllipse(x, length - (x ? 6.2 : 4.6), 1.7, 1.9, SKIN_COLOR)).join('')
    : strokePath(formatSvg`M-3.2 ${length - 4.5}v4M3.2 ${length - 4.5}v4`, 2)
  return (
    formatSvg`<rect x="-9" y="-4" width="18" height="18" rx="6" fill="${color}"/>` +
    fillPath(outline, color) +
    fillPath(sock, color === COAT_COLOR ? MARKING_COLOR : '#f0dcb8') +
    strokePath(outline, 3.2) +
    toes
  )
}

function drawScarf(): string {
  const dots = [
    [-14, 9],
    [0, 17],
    [13, 9],
  ].map(([x = 0, y = 0]) => drawEllipse(x, y, 1.9, 1.9, MARKING_COLOR))
  const cloth = 'M-33 -8H33Q36 0 31 4Q16 18 0 24Q-16 18 -31 4Q-36 0 -33 -8Z'
  return drawPathWithMarkings(cloth, SCARF_COLOR, drawEllipse(0, -6, 40, 11, SCARF_SHADOW_COLOR) + dots.join(''))
}

function drawArm(pose: Pose, side: -1 | 1, y: number): string {
  const angle = pose.arms[side < 0 ? 0 : 1]
  const isHanging = pose.stance === 'hang'
  const raised = Math.min(1, Math.abs(angle) / 90)
  const transform = {
    x: side * interpolate(isHanging ? 15 : 9.6, angle > 0 ? 31 : 25, raised),
    y: y - raised * 5,
    angle: -side * angle,
  }
  return applyTransform(
    transform,
    drawLeg(isHanging && angle < 80 ? 24 : interpolate(32, 29, raised), COAT_COLOR, angle > 80, angle === 0 ? 12 : 2),
  )
}

const isRaised = (pose: Pose, side: -1 | 1): boolean => Math.abs(pose.arms[side < 0 ? 0 : 1]) > 80

function drawUprightBody(pose: Pose): string {
  const isHanging = pose.stance === 'hang'
  const shoulders = isHanging ? -48 : -32
  const neck = isHanging ? -72 : -54
  const belly = drawEllipse(0, isHanging ? -34 : -22, 16, 24, MARKING_COLOR)
  const trunk = isHanging
    ? 'M-25 -80C-32 -60 -34 -42 -30 -30C-24 -13 24 -13 30 -30C34 -42 32 -60 25 -80Z'
    : 'M-25 -66C-33 -50 -37 -30 -34 -15C-31 0 31 0 34 -15C37 -30 33 -50 25 -66Z'
  const haunch =
    drawOutlinedPath('M22 -35C40 -36 48 -20 43 -8L22 -4Z', COAT_SHADOW_COLOR) +
    drawOutlinedPath('M22 -5C24 -16 48 -17 50 -5Q50 0 43 0H28Q22 0 22 -5Z', MARKING_COLOR, 3.2) +
    strokePath('M38 -4.5v4M44 -5v4', 2)
  const hind = drawBothSides((side) =>
    isHanging
      ? applyTransform({ x: side * 19, y: -28, angle: pose.legs - side * 12 }, drawLeg(27, COAT_COLOR, true))
      : applyTransform({ scale: [side, 1] }, haunch),
  )
  const phone = pose.prop === 'phone' ? applyTransform({ x: -54, y: 14, angle: -14 }, drawPhoneReceiver()) : ''
  const drawArms = (raised: boolean): string =>
    drawBothSides((side) => (isRaised(pose, side) === raised ? drawArm(pose, side, shoulders) : ''))
  return [
    isHanging ? drawTail(20, -34, 50 + pose.tail) : drawTail(36, -22, 16 + pose.tail * 0.8),
    hind,
    drawPathWithMarkings(trunk, COAT_COLOR, belly),
    drawArms(false),
    applyTransform({ x: pose.turn * 3, y: neck + 3 + pose.slump * 0.6 }, drawScarf()),
    applyTransform(
      { x: pose.turn * 3, y: neck + pose.slump, angle: pose.tilt },
      applyTransform({ y: -42 }, drawHead(pose), phone),
    ),
    drawArms(true),
    pose.prop === 'laptop' ? drawLaptop() : '',
  ].join('')
}

function drawLyingBody(pose: Pose): string {
  const rise = (1 - pose.lie) * 50
  const back = formatSvg`M-40 -50C10 ${-68 - rise * 0.2} 66 -62 68 -22C69 -6 60 -1 48 -1H-40Q-52 -20 -40 -50Z`
  const paw =
    drawOutlinedPath('M-13 -3C-17 -17 15 -18 13 -3Q12 0 8 0H-8Q-12 0 -13 -3Z', MARKING_COLOR, 3.2) +
    strokePath('M-4 -4.5v4M3 -4.5v4', 2)
  return [
    drawTail(54, -34, -14 + pose.tail),
    drawPathWithMarkings(back, COAT_COLOR, drawEllipse(40, 2, 40, 12, COAT_SHADOW_COLOR)),
    strokePath('M58 -31C46 -38 34 -28 37 -14', 3),
    applyTransform({ x: 46 }, paw),
    rise > 0 ? applyTransform({ x: -14, y: -8 - rise, scale: [1, 0.7] }, drawScarf()) : '',
    applyTransform(
      { x: -16 + rise * 0.2, y: -47 - rise + pose.slump, angle: pose.tilt, scale: [1, 0.97] },
      drawHead(pose),
    ),
    drawBothSides((side) => applyTransform({ x: -16 + side * 29 }, paw)),
  ].join('')
}

function drawWalkingBody(pose: Pose): string {
  const drawWalkingLeg = (x: number, offset: number, color: string): string => {
    const phase = (pose.stride + offset) * 2 * Math.PI
    const raised = Math.max(0, -Math.sin(phase)) * 5
    return applyTransform({ x, y: -27 - raised, angle: -Math.cos(phase) * pose.reach }, drawLeg(27, color))
  }
  const trunk = 'M20 -72C0 -66 -20 -68 -36 -66C-62 -62 -62 -22 -42 -17C-24 -12 10 -12 24 -18C42 -26 44 -60 20 -72Z'
  return [
    applyTransform({ x: -50, y: -48, scale: [-1, 1] }, drawTail(0, 0, -2 + pose.tail * 0.8)),
    drawWalkingLeg(-26, 0, COAT_SHADOW_COLOR),
    drawWalkingLeg(26, 0.5, COAT_SHADOW_COLOR),
    drawPathWithMarkings(
      trunk,
      COAT_COLOR,
      drawEllipse(4, -10, 40, 15, MARKING_COLOR) + drawEllipse(34, -34, 16, 22, MARKING_COLOR),
    ),
    drawWalkingLeg(-40, 0.5, COAT_COLOR),
    drawWalkingLeg(10, 0, COAT_COLOR),
    applyTransform({ x: 18, y: -52 + pose.slump * 0.6, angle: -6, scale: [0.95, 0.9] }, drawScarf()),
    applyTransform(
      { x: 13, y: -54 + pose.slump, angle: pose.tilt },
      applyTransform({ y: -39, scale: 0.94 }, drawHead(pose)),
    ),
  ].join('')
}

export const boriCharacter: SpriteCharacter = {
  id: 'bori',
  displayName: 'Bori',
  description: 'A barley-coloured puppy who keeps an eye on your sessions.',
  korean: { displayName: '보리', description: '세션을 지켜봐 주는 보리색 강아지예요.' },
  draw: (pose) =>
    pose.stance === 'walk' ? drawWalkingBody(pose) : pose.lie > 0 ? drawLyingBody(pose) : drawUprightBody(pose),
}
