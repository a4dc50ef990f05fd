import type { EyeShape } from './pose.ts'
import { applyTransform, drawEllipse, fillPath, strokePath } from './svg.ts'

const PUPIL_COLOR = '#33190d'

/** Draws an eye centered on the origin. `side` is -1 for the viewer's left and 1 for the right. */
export function drawEye(kind: EyeShape, side: -1 | 1, lashColor = PUPIL_COLOR): string {
  const openEye =
    drawEllipse(0, 0, 7.5, 8.4, PUPIL_COLOR) + fillPath('M-4.6 3.6Q0 6 4.6 3.6Q3.4 6.8 0 6.8T-4.6 3.6', '#8a5230')
  const highlight = drawEllipse(-2.1, -3, 2.8, 2.8, '#fff') + drawEllipse(2.9, 2.3, 1.2, 1.2, '#fff')
  const drawMirroredLid = (path: string): string =>
    applyTransform({ scale: [side, 1] }, strokePath(path, 3.5, lashColor))
  switch (kind) {
    case 'open':
      return openEye + highlight
    case 'wide':
      return applyTransform({ scale: 1.2 }, openEye, highlight)
    case 'half':
      return drawEllipse(0, 3, 7.2, 4.4, PUPIL_COLOR) + drawEllipse(-2.2, 2, 2.2, 1.4, '#fff')
    case 'closed':
      return drawMirroredLid('M-7 2Q0 8.5 7 2')
    case 'happy':
      return drawMirroredLid('M-7 3.5Q0 -7 7 3.5')
    case 'squeezed':
      return drawMirroredLid('M6 -5L-5 1L6 6')
    case 'sad':
      return (
        applyTransform({ scale: 1.1 }, openEye, highlight) + fillPath('M-8 5Q0 2.5 8 5Q9 10.5 0 10.5T-8 5', '#a9defa')
      )
  }
}
