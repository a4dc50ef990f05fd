import { guard } from 'lit/directives/guard.js'
import { createElement, type IconNode } from 'lucide'

/** Renders the Lucide icon `node`. It is `aria-hidden`, so an icon-only button needs its own label. */
export function renderIcon(node: IconNode, size = 16): unknown {
  return guard([node, size], () =>
    createElement(node, { width: size, height: size, 'aria-hidden': 'true', class: 'icon' }),
  )
}
