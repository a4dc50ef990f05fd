import { css, html } from 'lit'
import { Copy } from 'lucide'
import { copyToClipboard } from '../common/copy.ts'
import { renderIcon } from '../common/icon.ts'
import { messages } from './messages.ts'

export const commandHintStyles = css`
  button.command { flex: 0 1 auto; min-width: 0; max-width: 100%; border-color: var(--line); color: var(--ink); }
  button.command code { font-size: 11.5px; font-weight: 400; }
`

/** Renders `command` as a button that copies it. */
export function renderCopyCommandButton(command: string): unknown {
  return html`<button class="command small" title=${command} aria-label=${messages.copy({ command })} @click=${() => copyToClipboard(command)}>
    <code class="one-line">${command}</code>${renderIcon(Copy, 13)}
  </button>`
}
