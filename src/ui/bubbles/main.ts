import type { Rectangle } from '../../protocol/shell.ts'
import { desktopClient } from '../common/host.ts'
import '../common/toast-view.ts'
import { releaseUnusedFocus } from './focus.ts'
import './stack.ts'

const stack = document.createElement('bori-stack')
const main = document.createElement('main')
const heading = Object.assign(document.createElement('h1'), { textContent: 'Bori' })
heading.style.cssText = 'position: absolute; margin: 0; clip-path: inset(50%)'
main.append(heading, stack)
stack.append(document.createElement('bori-toast'))
document.body.append(main)

/** Returns the `.bubble` elements under `element`, including those in shadow roots and slots. */
function findBubbles(element: Element): Element[] {
  if (element.classList.contains('bubble')) return [element]
  const children =
    element instanceof HTMLSlotElement ? element.assignedElements() : (element.shadowRoot ?? element).children
  return [...children].flatMap(findBubbles)
}

let lastLayoutJson = ''
let observedBubbles = new Set<Element>()
const resizeObserver = new ResizeObserver(reportLayout)

/** Sends the bubbles' bounds to the host, which resizes the window and makes the gaps click-through. */
function reportLayout(): void {
  const bubbles = new Set(findBubbles(stack))
  // At its maximum height the stack does not resize when its bubbles do.
  for (const bubble of observedBubbles) if (!bubbles.has(bubble)) resizeObserver.unobserve(bubble)
  for (const bubble of bubbles) if (!observedBubbles.has(bubble)) resizeObserver.observe(bubble)
  observedBubbles = bubbles

  const stackBounds = stack.getBoundingClientRect()
  const getBounds = (bubble: Element): Rectangle => {
    const { x, y, width, height } = bubble.getBoundingClientRect()
    return { x, y: y - stackBounds.y, width, height }
  }
  const visibleBubbles = [...bubbles].filter((bubble) => getBounds(bubble).height > 0)
  const prompt = visibleBubbles.find((bubble) => bubble.role === 'alertdialog')
  const layout = {
    height: visibleBubbles.length > 0 ? Math.ceil(stackBounds.height) : 0,
    rectangles: visibleBubbles.map(getBounds),
    promptBounds: prompt && getBounds(prompt),
    scale: devicePixelRatio,
  }
  if (JSON.stringify(layout) === lastLayoutJson) return
  lastLayoutJson = JSON.stringify(layout)
  void desktopClient.call('fitBubbles', layout)
  releaseUnusedFocus()
}

resizeObserver.observe(stack)
stack.addEventListener('scroll', reportLayout, { capture: true })
desktopClient.watch(({ bubbles }) => {
  stack.style.maxHeight = `${bubbles.maxHeight}px`
  requestAnimationFrame(reportLayout)
})
