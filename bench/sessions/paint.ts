/**
 * A page script that resolves at the start of the frame after the first one containing `text`, which is then painted.
 */
export const createPaintScript = (text: string) => `new Promise((resolve) => {
  const hasText = (root) => [...root.querySelectorAll('*')].some((element) =>
    element.shadowRoot ? hasText(element.shadowRoot) : element.localName === 'pre' && element.textContent.includes('${text}'))
  const poll = () => hasText(document) ? requestAnimationFrame(() => resolve(Date.now())) : requestAnimationFrame(poll)
  poll()
})`
