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
  strokePath,
} from './svg.ts'

const OUTLINE_COLOR = '#262b57'
const BODY_COLOR = '#5a78cf'
const HIGHLIGHT_COLOR = '#93abee'
const WING_COLOR = '#435cb0'
const FACE_COLOR = '#fbfcff'
const BOW_COLOR = '#f4705a'
const BEAK_COLOR = '#ffd04d'

const BODY_PATH = 'M0 -122C36 -122 54 -96 59 -64C64 -28 42 -8 0 -8S-64 -28 -59 -64C-54 -96 -36 -122 0 -122Z'

function drawBeak(kind: MouthShape): string {
  const gape = { smile: 0, frown: 0, round: 6, tongue: 5, open: 8, wide: 13 }[kind]
  const lower = drawOutlinedPath(
    formatSvg`M-8 1Q-6 ${8 + gape} 0 ${9 + gape}Q6 ${8 + gape} 8 1Z`,
    '#f2922b',
    2.6,
    OUTLINE_COLOR,
  )
  const throat = gape > 0 ? fillPath(formatSvg`M-5.5 2Q0 ${8 + gape * 1.5} 5.5 2Z`, '#b8404a') : ''
  return (
    lower +
    throat +
    drawOutlinedPath('M-10 0Q-6 -7 0 -7T10 0Q5 5 0 7Q-5 5 -10 0Z', BEAK_COLOR, 2.6, OUTLINE_COLOR) +
    drawEllipse(-2, -3, 2.6, 1.2, '#ffe2a1')
  )
}

function drawWing(side: -1 | 1, angle: number): string {
  const path = 'M0 -8C12 -8 16 10 13 24Q11 36 4 41Q0 40 -1 34Q-6 35 -7 28C-14 18 -13 -8 0 -8Z'
  const markings = drawEllipse(0, 0, 18, 16, BODY_COLOR) + strokePath('M6 21Q6 28 4 32M-2 21V27', 2.2, HIGHLIGHT_COLOR)
  return applyTransform(
    { x: side * 52, y: -62, scale: [side, 1] },
    applyTransform(
      { angle: -angle, scale: angle > 80 ? 0.9 : 1 },
      drawPathWithMarkings(path, WING_COLOR, markings, OUTLINE_COLOR),
    ),
  )
}

function drawTail(angle: number): string {
  const drawFeather = (rotation: number, length: number, color: string): string =>
    applyTransform(
      { angle: rotation },
      drawOutlinedPath(
        formatSvg`M-9 0Q-13 ${-length * 0.65} 0 ${-length}Q13 ${-length * 0.65} 9 0Z`,
        color,
        3.2,
        OUTLINE_COLOR,
      ),
    )
  return applyTransform({ angle }, drawFeather(22, 56, WING_COLOR), drawFeather(0, 76, BODY_COLOR))
}

function drawFoot(x: number, y: number, angle: number): string {
  const toes = 'M0 -14V-3M-7 -1L0 -4L7 -1M0 -4V0'
  return applyTransform(
    { x, y: y - 14, angle },
    applyTransform({ y: 13 }, strokePath(toes, 8, OUTLINE_COLOR), strokePath(toes, 3.4, BEAK_COLOR)),
  )
}

function drawFace(pose: Pose): string {
  const mask =
    'M0 -9C6 -26 44 -27 46 0C47 12 42 18 38 21Q56 40 48 90H-48Q-56 40 -38 21C-42 18 -47 12 -46 0C-44 -27 -6 -26 0 -9Z'
  const bow = drawOutlinedPath('M0 0L11 -7Q15 -8 15 0T11 7Z', BOW_COLOR, 2.4, OUTLINE_COLOR)
  const bib = [-13, 0, 13].map((x) => strokePath(formatSvg`M${x - 3.5} ${x ? 48 : 53}q3.5 4.5 7 0`, 2.2, '#c5cdea'))
  return [
    fillPath(mask, FACE_COLOR),
    ...bib,
    applyTransform(
      { y: 33 },
      drawBothSides((side) => applyTransform({ scale: [side, 1] }, bow)),
      drawOutlinedPath('M0 -4A4 4 0 1 1 -.1 -4Z', BOW_COLOR, 2.4, OUTLINE_COLOR),
    ),
    drawBothSides((side) => drawEllipse(side * 33, 12, 7.5, 4.8, '#ffb9c0')),
    drawBothSides((side) => applyTransform({ x: side * 22, y: -2, scale: 0.92 }, drawEye(pose.eyes, side))),
    applyTransform({ x: pose.turn * 4, y: 8 }, drawBeak(pose.mouth)),
  ].join('')
}

function drawCrest(angle: number): string {
  const plume = drawOutlinedPath('M-3 4C-12 -8 -8 -20 0 -24C7 -18 9 -6 3 4Z', BODY_COLOR, 3.2, OUTLINE_COLOR)
  const drawSidePlume = (rotation: number): string =>
    applyTransform({ angle: rotation + angle * 1.2, scale: 0.74 }, plume)
  return drawSidePlume(-42) + drawSidePlume(44) + applyTransform({ angle }, plume)
}

/**
 * This character has no neck or ears: the head parameters of `pose` apply to the body, and `pose.ears` to the wings.
 */
function drawBody(pose: Pose): string {
  const isWalking = pose.stance === 'walk'
  const isHanging = pose.stance === 'hang'
  const getSwingPhase = (side: number): number => (pose.stride + (side < 0 ? 0.5 : 0)) * 2 * Math.PI
  const feet = drawBothSides((side) => {
    if (!isWalking) return drawFoot(side * 18, isHanging ? -16 : 0, isHanging ? pose.legs : 0)
    const raised = Math.max(0, -Math.sin(getSwingPhase(side))) * 5
    return drawFoot(
      side * 10 + Math.cos(getSwingPhase(side)) * pose.reach * 0.3,
      -raised,
      -Math.cos(getSwingPhase(side)) * pose.reach * 0.6,
    )
  })
  const wings = drawBothSides((side) => {
    const index = side < 0 ? 0 : 1
    if (isWalking && side > 0) return ''
    if (pose.prop === 'laptop') return applyTransform({ y: 8 }, drawWing(side, 10 - pose.arms[index] * 0.6))
    const angle = pose.arms[index] || Math.max(0, pose.ears[index]) * 1.2
    const wingOffset = angle < 0 ? { x: 8, y: 16 } : { x: isWalking ? 14 : 0, y: angle > 80 ? 0 : 2 }
    return applyTransform(wingOffset, drawWing(side, angle < 0 ? angle * 0.8 : angle))
  })
  const markings =
    strokePath('M-30 -106Q-20 -114 -8 -115', 4.5, HIGHLIGHT_COLOR) +
    applyTransform({ x: pose.turn * 15, y: -77 + pose.nod * 8 + pose.slump * 0.5 }, drawFace(pose))
  const compression = pose.lie * 0.17 + pose.slump * 0.006
  const body = applyTransform(
    { y: isHanging ? -18 : pose.lie * 7 - 2, angle: pose.tilt * 0.7, scale: [1 + compression * 0.5, 1 - compression] },
    isWalking
      ? applyTransform({ x: -24, y: -28 }, drawTail(-56 + pose.tail * 0.4))
      : applyTransform({ x: 34, y: -24 }, drawTail(38 + pose.tail * 0.3)),
    applyTransform({ x: pose.turn * 5, y: -120 }, drawCrest(pose.crest * 0.8)),
    drawPathWithMarkings(BODY_PATH, BODY_COLOR, markings, OUTLINE_COLOR),
    pose.prop === 'phone' ? applyTransform({ x: -54, y: -80, angle: 6 }, drawPhoneReceiver()) : '',
    pose.prop === 'phone' ? applyTransform({ y: 12 }, drawWing(-1, 165)) + drawWing(1, 0) : wings,
  )
  return (pose.lie > 0.9 ? '' : feet) + body + (pose.prop === 'laptop' ? drawLaptop() : '')
}

export const jebiCharacter: SpriteCharacter = {
  id: 'jebi',
  displayName: 'Jebi',
  description: 'A round young swallow, the bird that brings good luck.',
  korean: { displayName: '제비', description: '행운을 물어 오는 동글동글 아기 제비예요.' },
  draw: drawBody,
}
