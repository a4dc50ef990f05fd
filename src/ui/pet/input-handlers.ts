import type { Point } from '../../protocol/shell.ts'
import type { PetController } from './controller.ts'
import { appendSample, getReleaseVelocity, isStroking, type PointerSample } from './pointer-gestures.ts'

/** A press that moves less than this distance is a click. */
const DRAG_THRESHOLD_PX = 5
const KEYBOARD_STEP_PX = 40
const ARROW_KEY_OFFSETS: Record<string, Point> = {
  ArrowLeft: { x: -KEYBOARD_STEP_PX, y: 0 },
  ArrowRight: { x: KEYBOARD_STEP_PX, y: 0 },
  ArrowUp: { x: 0, y: -KEYBOARD_STEP_PX },
  ArrowDown: { x: 0, y: KEYBOARD_STEP_PX },
}

const toPointerSample = ({ screenX, screenY, timeStamp }: MouseEvent): PointerSample => ({
  x: screenX,
  y: screenY,
  time: timeStamp,
})

/** Translates pointer and keyboard events on `button` into clicks, drags, throws and petting. */
export function attachInputHandlers(
  button: HTMLElement,
  controller: PetController,
  handlers: { onClick(): void; onContextMenu(position: Point): void },
): void {
  let samples: PointerSample[] = []
  let press: { origin: Point; grabOffset: Point } | undefined
  let hasDragged = false

  button.addEventListener('pointerdown', (event) => {
    // On macOS, Control-click is a right click.
    if (event.button !== 0 || event.ctrlKey) return
    button.setPointerCapture(event.pointerId)
    press = { origin: toPointerSample(event), grabOffset: { x: event.clientX, y: event.clientY } }
    hasDragged = false
    samples = []
  })

  button.addEventListener('pointermove', (event) => {
    const pointer = toPointerSample(event)
    // `pointermove` also fires when the window moves under a stationary pointer.
    const hasMoved = samples.some(({ x, y }) => x !== pointer.x || y !== pointer.y)
    samples = appendSample(samples, pointer)
    if (press) {
      hasDragged ||= Math.hypot(pointer.x - press.origin.x, pointer.y - press.origin.y) >= DRAG_THRESHOLD_PX
      if (hasDragged)
        controller.dispatch({
          kind: 'drag',
          position: { x: pointer.x - press.grabOffset.x, y: pointer.y - press.grabOffset.y },
        })
    } else if (isStroking(samples)) controller.dispatch({ kind: 'pet' })
    else if (hasMoved) {
      controller.dispatch({ kind: 'hover' })
      controller.setGazeTarget(pointer)
    }
  })

  // Also fires when the system cancels pointer capture during a drag.
  button.addEventListener('lostpointercapture', (event) => {
    const pointer = samples.at(-1)
    if (hasDragged && pointer)
      controller.dispatch({ kind: 'drop', pointer, velocity: getReleaseVelocity(samples, event.timeStamp) })
    press = undefined
    samples = []
  })

  button.addEventListener('click', (event) => {
    const isKeyboardClick = event.detail === 0
    // Ignores the second click of a double click, which would close the panel again.
    if (isKeyboardClick || (!hasDragged && event.detail === 1)) handlers.onClick()
  })

  button.addEventListener('contextmenu', (event) => {
    event.preventDefault()
    // The menu would take the pointer, and the drag would never end.
    if (press) return
    handlers.onContextMenu({ x: controller.position.x + event.clientX, y: controller.position.y + event.clientY })
  })

  button.addEventListener('keydown', (event) => {
    const offset = ARROW_KEY_OFFSETS[event.key]
    if (offset) controller.moveBy(offset)
  })
}
