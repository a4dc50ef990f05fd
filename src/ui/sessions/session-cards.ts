import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { Minimize2, Plus } from 'lucide'
import { NEW_SESSION_ROUTE } from '../../protocol/projects.ts'
import { formatSessionKey } from '../../protocol/session-status.ts'
import type { SessionsState } from '../../protocol/sessions.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, bubbleStyles } from '../common/styles.ts'
import { saveSettingOrToast } from '../settings/service.ts'
import { formatAttentionCounts, markStyles } from './marks.ts'
import { messages } from './messages.ts'
import { petRowStyles, renderPetRow } from './pet-row.ts'
import { openSessionsPage } from './routes.ts'
import { sessionsClient } from './service.ts'

/** The sessions beside the pet, as one-line rows or as dots. */
@customElement('bori-session-cards')
export class SessionCards extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    markStyles,
    petRowStyles,
    css`
      .rows { display: flex; flex: 0 1000000 auto; flex-direction: column; min-height: 68px; padding: 6px 6px 4px; }
      ul { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1px; margin: 0; padding: 0; overflow: hidden auto; list-style: none; }
      footer.row { flex: none; gap: 0; margin-top: 2px; }
      footer button.summary { min-width: 0; flex: 0 1 auto; margin-right: auto; font-weight: 500; }

      /* Centered on the pet, unless that would leave the window. */
      .dots { --width: calc(var(--dot-count) * 15px + 19px + var(--suffix-width)); align-self: start; width: var(--width); margin-left: clamp(0px, var(--tail) - var(--width) / 2, 100% - var(--width)); padding: 0; }
      .dots button, .dots button:hover:enabled { display: flex; gap: 5px; width: 100%; min-height: 26px; padding: 0; border: 0; border-radius: inherit; background: none; }
      .dot { flex: none; width: 10px; height: 10px; border-radius: 50%; background: var(--tone); }
      .dot.working { border: 2px solid var(--tone); background: none; }
      .dot:is(.done, .aborted):not(.unread) { background: var(--line-strong); }
      .dot:is(.waiting_permission, .question) { border-radius: 2px; background: light-dark(#e39a12, #f4bd5a); rotate: 45deg; scale: 0.92; }
    `,
  ]

  readonly #state = new ServiceStateController(this, sessionsClient)

  override render(): unknown {
    const state = this.#state.value
    if (!state?.cards.length) return nothing
    return state.isCollapsed ? this.#renderDots(state) : this.#renderRows(state)
  }

  #renderRows(state: SessionsState): unknown {
    const summary = [
      formatAttentionCounts(state),
      state.overflowCount > 0 && messages.more({ count: state.overflowCount }),
    ]
      .filter(Boolean)
      .join(' · ')
    return html`<section class="bubble rows" aria-label=${messages.title()}>
      <ul>${renderKeyedList(state.cards, formatSessionKey, renderPetRow)}</ul>
      <footer class="row">
        <button class="summary quiet small" title=${messages.allSessions()} @click=${() => openSessionsPage()}><span class="one-line">${summary || messages.allSessions()}</span></button>
        <button class="icon-only small" title=${messages.newSession()} aria-label=${messages.newSession()} @click=${() => openSessionsPage(NEW_SESSION_ROUTE)}>${renderIcon(Plus, 15)}</button>
        <button class="icon-only small" title=${messages.collapse()} aria-label=${messages.collapse()} aria-expanded="true" @click=${() => saveSettingOrToast('sessions.collapsed', true)}>${renderIcon(Minimize2, 13)}</button>
      </footer>
    </section>`
  }

  #renderDots(state: SessionsState): unknown {
    const count = state.cards.length + state.overflowCount
    const omittedCount = count - state.dots.length
    const label = [messages.expand({ count }), formatAttentionCounts(state)].filter(Boolean).join(' · ')
    return html`<section class="bubble dots" aria-label=${messages.title()} .style=${`--dot-count: ${state.dots.length}; --suffix-width: ${omittedCount > 0 ? 32 : 0}px`}>
      <button title=${label} aria-label=${label} aria-expanded="false" @click=${() => saveSettingOrToast('sessions.collapsed', false)}>
        ${state.dots.map(({ status, unread }) => html`<span class="dot ${status} ${unread ? 'unread' : ''}"></span>`)}
        ${omittedCount > 0 ? html`<span class="muted small">+${omittedCount}</span>` : nothing}
      </button>
    </section>`
  }
}
