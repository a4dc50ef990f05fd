import { css, html, svg } from 'lit'
import { encode } from 'uqr'

export const qrCodeStyles = css`
  .qr { flex: none; width: 132px; height: 132px; border: 1px solid var(--line); border-radius: var(--radius-small); background: #fff; }
`

/** Renders black on white in every theme, which cameras require. */
export function renderQrImage(text: string, label: string): unknown {
  const { data, size } = encode(text, { border: 3, ecc: 'M' })
  const path = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ''))).join('')
  return html`<svg class="qr" viewBox="0 0 ${size} ${size}" role="img" aria-label=${label} shape-rendering="crispEdges">
    ${svg`<path d=${path} fill="#000"></path>`}
  </svg>`
}
