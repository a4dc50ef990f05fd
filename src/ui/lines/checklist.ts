import { css, html, nothing } from 'lit'
import { CircleAlert, CircleCheck } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { CheckResult } from '../../protocol/doctor.ts'
import { renderIcon } from '../common/icon.ts'

const messages = getMessages('lines', 'iphonePage')

/** Styles for a line's setup page: a status notice and a list of checks. */
export const checklistStyles = css`
  .notice.row { padding: 10px var(--space-2) 10px var(--space-3); border-radius: var(--radius); }
  .notice strong { display: block; font-weight: 600; }
  .notice button:not(.icon-only) { color: var(--ink); }
  ul.card { margin: 0; padding-block: 2px; list-style: none; }
  li { display: grid; grid-template-columns: auto 1fr auto; align-items: start; gap: 0 10px; padding: 9px 0; }
  li + li { border-top: 1px solid var(--line); }
  h2 { font-size: var(--text); font-weight: 550; }
  .mark { display: flex; margin-top: 2px; color: var(--accent-ink); }
  .mark.ok { color: var(--good); }
  .fix { grid-column: 2 / -1; margin-top: var(--space-1); user-select: text; }
`

/** A failed check has an Open button if `showFix` is given. */
export function renderCheckRow({ name, ok, detail, fix }: CheckResult, showFix?: () => unknown): unknown {
  return html`<li>
    <span class="mark ${ok ? 'ok' : ''}" role="img" aria-label=${ok ? messages.done() : messages.needed()}>${renderIcon(ok ? CircleCheck : CircleAlert, 18)}</span>
    <div>
      <h2>${name}</h2>
      <p class="muted small">${detail}</p>
    </div>
    <button ?hidden=${ok || !showFix} aria-label=${messages.openNamed({ name })} @click=${showFix}>${messages.open()}</button>
    ${fix ? html`<p class="fix small">${fix}</p>` : nothing}
  </li>`
}
