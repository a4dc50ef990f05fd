import { setImmediate } from 'node:timers/promises'

export const SLICE_MS = 5

/** Calls `callback` for each of `items`, and yields to the event loop after every `SLICE_MS` of work. */
export async function forEachInSlices<Item>(items: Iterable<Item>, callback: (item: Item) => void): Promise<void> {
  // Consecutive calls would otherwise add up to one long stall.
  await setImmediate()
  let deadline = performance.now() + SLICE_MS
  for (const item of items) {
    callback(item)
    if (performance.now() < deadline) continue
    await setImmediate()
    deadline = performance.now() + SLICE_MS
  }
}
