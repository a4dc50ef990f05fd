import type { ChildPart } from 'lit'
import { Directive, directive } from 'lit/directive.js'
import { getCommittedValue } from 'lit/directive-helpers.js'
import { repeat as litRepeat } from 'lit/directives/repeat.js'

class MarkerCleanupDirective extends Directive {
  #rows: ChildPart[] = []

  render(list: unknown): unknown {
    return list
  }

  override update(part: ChildPart, [list]: [unknown]): unknown {
    const committed = getCommittedValue(part)
    const rows = new Set<ChildPart>(Array.isArray(committed) ? committed : [])
    for (const row of this.#rows) if (!rows.has(row)) (row.endNode as ChildNode | null)?.remove()
    this.#rows = [...rows]
    return list
  }
}

const removeStaleMarkers = directive(MarkerCleanupDirective)

/**
 * Wraps Lit's `repeat`, which leaks a marker comment for each removed row. The leak matters in windows that stay open
 * for weeks.
 */
export function renderKeyedList<Item>(
  items: Iterable<Item>,
  getKey: (item: Item) => unknown,
  renderItem: (item: Item, index: number) => unknown,
): unknown {
  return removeStaleMarkers(litRepeat(items, getKey, renderItem))
}
