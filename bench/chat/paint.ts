/**
 * Returns a page script that sets `window.painted` to the time from the next key to the end of the frame in which
 * `isPainted` first holds. Both arguments are expressions; `root` is the node whose subtree is observed.
 */
export const createPaintScript = (root: string, isPainted: string) => `window.painted = new Promise((resolve) => {
  const root = ${root}
  addEventListener('keydown', (key) => {
    const observer = new MutationObserver((records) => {
      const added = records.flatMap((record) => [...record.addedNodes])
      if (!(${isPainted})) return
      observer.disconnect()
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel()
        port1.onmessage = () => resolve(performance.now() - key.timeStamp)
        port2.postMessage(0)
      })
    })
    observer.observe(root, { childList: true, subtree: true, characterData: true })
  }, { once: true, capture: true })
}); 0`
