import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query } from 'lit/decorators.js'
import { AlarmClock, TriangleAlert } from 'lucide'
import { toDisposable } from '../../common/disposable.ts'
import { formatToolName } from '../../common/tool-labels.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import type { InboxItem } from '../../protocol/permissions.ts'
import { changeTotalsStyles, renderChangeTotals } from '../common/diff-view.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles, bubbleStyles } from '../common/styles.ts'
import './countdown.ts'
import { KIND_ICONS } from './labels.ts'
import { messages } from './messages.ts'
import { permissionsClient } from './service.ts'

const ROW_HEIGHT_PX = 28
/** Half a row shows that the list scrolls. */
const VISIBLE_ROW_COUNT = { min: 1.5, max: 5.5 }

/** One row for each waiting request. A click opens it, and never answers it. */
@customElement('bori-inbox-list')
export class InboxList extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    changeTotalsStyles,
    css`
      .bubble { display: flex; flex: 0 1 auto; flex-direction: column; padding: 5px; }
      :host([compact]) .bubble { flex-shrink: 100000; }
      ul { min-height: 0; max-height: ${ROW_HEIGHT_PX * VISIBLE_ROW_COUNT.max}px; margin: 0; padding: 0; overflow-y: auto; list-style: none; }
      li > button { justify-content: flex-start; width: 100%; height: ${ROW_HEIGHT_PX}px; min-height: 0; padding: 0 9px; border: 0; border-radius: 12px; font-size: 13px; font-weight: 400; text-align: left; outline-offset: -2px; }
      li { display: flex; }
      li > button[aria-current='true'], li > button[aria-current='true']:hover:enabled { background: var(--accent-soft); }
      strong { flex: none; max-width: 38%; font-weight: 600; }
      .icon { color: var(--muted); }
      .warning .icon { color: var(--bad); }
      code { font-size: 12px; }
      .tag { padding: 0 6px; }
    `,
  ]

  @property({ attribute: false }) items: InboxItem[] = []
  @property() openId?: string
  @query('.bubble') private container?: HTMLElement
  @query('ul') private list?: HTMLElement
  #obscuredIds: string[] = []

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      const observer = new ResizeObserver(() => this.#measure())
      void this.updateComplete.then(() => this.list && this.isConnected && observer.observe(this.list))
      return toDisposable(() => {
        observer.disconnect()
        document.body.style.removeProperty('--inbox-height')
        this.#setObscured([])
      })
    })
  }

  override render(): unknown {
    return html`<section class="bubble" aria-label=${messages.inbox({ count: this.items.length })}>
      <ul @scroll=${this.#measure}>${renderKeyedList(
        this.items,
        ({ id }) => id,
        (item) => renderRow(item, item.id === this.openId),
      )}</ul>
    </section>`
  }

  override updated(): void {
    const rowCount = Math.min(this.items.length, VISIBLE_ROW_COUNT.min)
    this.container?.style.setProperty('min-height', `${rowCount * ROW_HEIGHT_PX + 12}px`)
    requestAnimationFrame(() => this.#measure())
  }

  #measure(): void {
    const { container, list } = this
    if (!container || !list || !this.isConnected) return
    document.body.style.setProperty('--inbox-height', `${container.offsetHeight + 8}px`)
    const isObscured = (index: number): boolean => {
      const centerY = (index + 0.5) * ROW_HEIGHT_PX - list.scrollTop
      return centerY <= 0 || centerY >= list.clientHeight
    }
    const obscuredItems = this.items.filter(
      ({ id, expiresAt }, index) => expiresAt && id !== this.openId && isObscured(index),
    )
    this.#setObscured(obscuredItems.map(({ id }) => id))
  }

  #setObscured(ids: string[]): void {
    if (ids.join() === this.#obscuredIds.join()) return
    this.#obscuredIds = ids
    void permissionsClient.call('setObscured', { ids })
  }
}

function renderRow(item: InboxItem, isOpen: boolean): unknown {
  const { id, kind, label, title, toolName = '', detail, totals, hasWarnings, expiresAt, isPostponed } = item
  const toolLabel = kind === 'mcp' || kind === 'other' ? formatToolName(toolName) : ''
  const text = escapeInvisibleCharacters([toolLabel, detail].filter(Boolean).join(' · '))
  // The second click of a double click would hit the row that has moved under the pointer.
  const openRequest = (event: MouseEvent): unknown => event.detail < 2 && permissionsClient.call('open', { id })
  return html`<li><button class=${hasWarnings ? 'warning' : ''} aria-current=${isOpen} title=${title ?? nothing} @click=${openRequest}>
    ${renderIcon(hasWarnings ? TriangleAlert : KIND_ICONS[kind], 14)}
    <strong class="one-line">${escapeInvisibleCharacters(label ?? 'Bori')}</strong>
    <span class="grow one-line muted">${kind === 'command' ? html`<code>${text}</code>` : text}</span>
    ${totals ? renderChangeTotals(totals) : nothing}
    ${isPostponed ? html`<span class="tag">${renderIcon(AlarmClock, 12)}${messages.postpone()}</span>` : nothing}
    ${expiresAt ? html`<bori-countdown .expiresAt=${expiresAt}></bori-countdown>` : nothing}
  </button></li>`
}
