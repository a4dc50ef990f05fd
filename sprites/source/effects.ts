import {
  applyTransform,
  drawEllipse,
  drawOutlinedPath,
  drawPathWithMarkings,
  fillPath,
  OUTLINE_COLOR,
  strokePath,
} from './svg.ts'

// Each effect has a light fill and a dark outline, so that it is visible on any background.

export function drawHeart(x: number, y: number, scale: number, angle = 0): string {
  const path = 'M0 9C-15 -1 -10 -11 -4.5 -10Q-1.5 -9.5 0 -6Q1.5 -9.5 4.5 -10C10 -11 15 -1 0 9Z'
  return applyTransform(
    { x, y, scale, angle },
    drawOutlinedPath(path, '#ff7f8e', 2.4),
    drawEllipse(-5, -5, 1.8, 1.8, '#ffd9dd'),
  )
}

export function drawSparkle(x: number, y: number, scale: number, color = '#ffd84d'): string {
  return applyTransform(
    { x, y, scale },
    drawOutlinedPath('M0 -11Q2 -2 10 0Q2 2 0 11Q-2 2 -10 0Q-2 -2 0 -11Z', color, 2.2),
  )
}

export function drawAlertBadge(scale: number, angle: number): string {
  const badge = drawOutlinedPath('M0 -16A16 16 0 1 1 -0.1 -16Z', '#ff6f4d', 3)
  return applyTransform(
    { x: 64, y: -172, scale, angle },
    badge,
    strokePath('M0 -8V2', 5, '#fff'),
    drawEllipse(0, 9, 2.8, 2.8, '#fff'),
  )
}

export function drawThoughtBubble(activeDotIndex: number): string {
  const cloud = 'M-16 13C-31 13 -31 -8 -17 -9C-15 -19 0 -20 4 -13C13 -19 23 -13 22 -6C32 -1 27 14 15 13Q0 18 -16 13Z'
  const dots = [0, 1, 2].map((dotIndex) =>
    drawEllipse(
      dotIndex * 12 - 12,
      dotIndex === activeDotIndex ? -3 : 0,
      3.4,
      3.4,
      dotIndex === activeDotIndex ? OUTLINE_COLOR : '#d9c3a3',
    ),
  )
  return applyTransform(
    { x: 60, y: -179 },
    drawOutlinedPath(cloud, '#fffdf7', 2.6),
    ...dots,
    drawOutlinedPath('M2 21a4 4 0 1 1 -.1 0Z', '#fffdf7', 2.2),
  )
}

function drawOutlinedStroke(path: string, color: string): string {
  return strokePath(path, 7, OUTLINE_COLOR) + strokePath(path, 3.2, color)
}

export function drawSleepSymbol(x: number, y: number, scale: number): string {
  return applyTransform({ x, y, scale, angle: 10 }, drawOutlinedStroke('M-6 -7H6L-6 7H6', '#cfe4ff'))
}

export function drawAudioWaves(x: number, y: number, count: number, angle = 0): string {
  const arcs = ['M0 -5Q3.5 0 0 5', 'M8 -10Q15 0 8 10'].slice(0, count)
  return applyTransform({ x, y, angle }, ...arcs.map((arc) => drawOutlinedStroke(arc, '#9fdc8c')))
}

export function drawDroplet(x: number, y: number, scale = 1): string {
  return applyTransform({ x, y, scale }, drawOutlinedPath('M0 -9Q7 0 6 4Q5 9 0 9T-6 4Q-7 0 0 -9Z', '#a9defa', 2.2))
}

export function drawRainCloud(phase: number): string {
  const cloud = 'M-17 9C-29 9 -28 -6 -17 -6C-15 -17 2 -18 6 -9C15 -14 22 -8 21 -3C29 0 26 9 18 9Z'
  const rain = [-12, 1, 14].map((x, index) =>
    strokePath(`M${x} ${15 + ((index + phase) % 2) * 6}l-1.5 5`, 3, '#6db8e8'),
  )
  return applyTransform({ x: -48, y: -178 }, drawOutlinedPath(cloud, '#c3cad9', 2.6), ...rain)
}

export function drawDust(spread: number, scale: number): string {
  const puff = drawOutlinedPath('M-7 5C-14 4 -12 -5 -6 -4C-4 -11 6 -10 6 -3C13 -3 13 5 7 5Z', '#fffaf0', 2)
  return (
    applyTransform({ x: -spread, y: -7, scale }, puff) +
    applyTransform({ x: spread, y: -7, scale: [-scale, scale] }, puff)
  )
}

/** Draws a confetti burst at `progress`, from 0 to 1. */
export function drawConfetti(progress: number): string {
  const colors = ['#ff7f8e', '#ffd84d', '#7cc8f5', '#9fdc8c']
  const pieces = [-80, -58, -34, 30, 56, 78, -72, 70].map((x, index) => {
    const top = index > 5 ? -140 : -196 + Math.abs(x) * 0.2
    const transform = {
      x: x * (0.85 + progress * 0.22),
      y: top + 6 + progress * progress * 46,
      scale: 1.1 - progress * 0.4,
    }
    const color = colors[index % colors.length] ?? OUTLINE_COLOR
    if (index % 3 === 0) return drawSparkle(transform.x, transform.y, transform.scale * 0.9, color)
    return applyTransform(
      { ...transform, angle: index * 50 + progress * 160 },
      drawOutlinedPath('M-4.5 -3H4.5V3H-4.5Z', color, 1.8),
    )
  })
  return pieces.join('')
}

/** Draws an open laptop, viewed from behind. */
export function drawLaptop(): string {
  const lid = 'M-29 -43H29Q34 -43 33.5 -38L31 -5H-31L-33.5 -38Q-34 -43 -29 -43Z'
  const toes = [-6.5, -2.3, 2.3, 6.5].map((x) => drawEllipse(x, Math.abs(x) > 3 ? -26 : -30, 1.9, 2.4, '#fff'))
  const logo = drawEllipse(0, -21.5, 5, 4, '#fff') + toes.join('')
  return (
    drawPathWithMarkings(lid, '#a9bfd3', fillPath('M-40 -11H40V0H-40Z', '#93abc2') + logo) +
    drawOutlinedPath('M-36 -6H36Q38 0 33 0H-33Q-38 0 -36 -6Z', '#dbe5ee', 3.2)
  )
}

/** Draws a vertical telephone receiver that faces right. */
export function drawPhoneReceiver(): string {
  const path =
    'M3 -31C-16 -26 -16 26 3 31C12 33 17 22 13 16Q10 12 3 14C-1 8 -1 -8 3 -14Q10 -12 13 -16C17 -22 12 -33 3 -31Z'
  return drawOutlinedPath(path, '#f2604f') + strokePath('M-2 -22Q-6 -17 -6.5 -9', 2.4, '#ffb3a6')
}
