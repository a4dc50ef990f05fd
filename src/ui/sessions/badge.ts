import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { formatAttentionCounts } from './marks.ts'
import { sessionsClient } from './service.ts'

const MAX_COUNT = 99

/** The count of waiting sessions, and a dot for unread ones, on the page's navigation button. */
@customElement('bori-sessions-badge')
export class SessionsBadge extends LitElement {
  static override styles = css`
    :host, [role='img'] { position: absolute; inset: 0; }
    span span { position: absolute; box-sizing: border-box; border: 2px solid var(--sunken); border-radius: 10px; }
    .waiting { top: -6px; right: -6px; min-width: 18px; padding: 0 3px; background: var(--accent); color: var(--on-accent); font-size: 10px; font-weight: 700; line-height: 14px; }
    /* Generated content, since visible text must be part of the button's name. */
    .waiting::after { content: attr(data-count); }
    .unread { right: -1px; bottom: -1px; width: 12px; height: 12px; background: #f0603c; }
    .unread:only-child { top: 1px; right: 1px; }
  `

  readonly #state = new ServiceStateController(this, sessionsClient)

  override render(): unknown {
    const state = this.#state.value
    const label = state && formatAttentionCounts(state)
    if (!label) return nothing
    const { waitingCount, unreadCount } = state
    return html`<span role="img" title=${label} aria-label=${label}>
      ${waitingCount > 0 ? html`<span class="waiting" data-count=${Math.min(waitingCount, MAX_COUNT)}></span>` : nothing}
      ${unreadCount > 0 ? html`<span class="unread"></span>` : nothing}
    </span>`
  }
}
