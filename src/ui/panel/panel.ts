import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { cache } from 'lit/directives/cache.js'
import { keyed } from 'lit/directives/keyed.js'
import { LoaderCircle, Pin, X } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { DesktopState } from '../../protocol/desktop.ts'
import type { PageId } from '../../protocol/panel.ts'
import '../bubbles/hidden-notice.ts'
import { desktopClient, isWindowed } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { isComposing } from '../common/keys.ts'
import type { PanelPage } from '../common/parts.ts'
import { baseStyles } from '../common/styles.ts'
import '../common/toast-view.ts'
import { commonMessages } from '../common/common-messages.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { navigationStyles, renderNavigation } from './navigation.ts'
import { panelPages } from './pages.ts'

const messages = getMessages('desktop', 'panel')

const otherPageIds = (Object.keys(panelPages) as PageId[]).filter((id) => id !== 'chat')

/** macOS and Windows round a frameless window and draw its shadow themselves. */
const drawsOwnFrame = isWindowed && navigator.platform.startsWith('Linux')

/**
 * The panel's root element, with navigation and the current page. The chat stays mounted while another page is shown.
 */
@customElement('bori-panel')
export class PanelView extends LitElement {
  static override styles = [
    baseStyles,
    navigationStyles,
    css`
      :host { --panel-radius: 0px; height: 100%; box-sizing: border-box; container-type: inline-size; }
      .frame { position: relative; display: flex; height: 100%; border: 1px solid var(--line-strong); border-radius: var(--panel-radius); background: var(--page); }
      :host([floating]) { --panel-radius: 16px; padding: 6px 10px 14px; }
      :host([floating]) .frame { box-shadow: var(--shadow); }
      main { display: flex; flex-direction: column; }
      header { flex: none; height: 48px; padding: 0 var(--space-2) 0 var(--space-4); border-bottom: 1px solid var(--line); -webkit-app-region: drag; }
      header.row { gap: 2px; }
      button.pin[aria-pressed='true'] .icon { color: var(--accent-ink); fill: currentColor; }
      h1 { font-size: 15px; white-space: nowrap; }
      button { -webkit-app-region: no-drag; }
      section { position: relative; flex: 1; min-height: 0; }
      .loading { display: grid; place-content: center; height: 100%; }
      .toasts { position: absolute; inset: 56px var(--space-4) auto 84px; z-index: 5; pointer-events: none; }
    `,
  ]

  readonly #desktop = new ServiceStateController(this, desktopClient)
  readonly #loadedPages = new Set<PanelPage>()
  /** Each page's last request, and the key of its elements. */
  readonly #lastRequests = new Map<PageId, DesktopState['page'] & { key: number }>()

  constructor() {
    super()
    addEventListener('keydown', (event) => {
      if (event.key === 'Escape' && isWindowed && !event.defaultPrevented && !isComposing(event))
        void desktopClient.call('closePanel')
    })
  }

  override render(): unknown {
    const state = this.#desktop.value
    const currentId = state?.page.name ?? 'chat'
    const currentPage = panelPages[currentId]
    this.toggleAttribute('floating', drawsOwnFrame && state?.isComposited !== false)
    return html`<div class="frame">
      ${renderNavigation(currentId)}
      <main class="grow">
        <header class="row">
          <h1 class=${currentId === 'chat' ? 'visually-hidden' : ''}>${currentPage.title()}</h1>
          <bori-chat-actions class="grow" ?hidden=${currentId !== 'chat'}></bori-chat-actions>
          <span class="grow" ?hidden=${currentId === 'chat'}></span>
          ${state?.isDemo ? html`<span class="tag attention">${messages.demo()}</span>` : nothing}
          <button class="icon-only pin" ?hidden=${!isWindowed} title=${messages.pin()} aria-label=${messages.pin()} aria-pressed=${state?.isPanelPinned ?? false} @click=${() => desktopClient.call('setPanelPinned', { isPinned: !state?.isPanelPinned })}>
            ${renderIcon(Pin, 17)}
          </button>
          <button class="icon-only" ?hidden=${!isWindowed} aria-label=${commonMessages.close()} @click=${() => desktopClient.call('closePanel')}>
            ${renderIcon(X, 18)}
          </button>
        </header>
        <bori-hidden-notice></bori-hidden-notice>
        <section ?hidden=${currentId !== 'chat'}>${panelPages.chat.render()}</section>
        ${otherPageIds.map((id) => {
          const content = id === state?.page.name ? html`<section>${this.#renderPage(state.page)}</section>` : nothing
          return panelPages[id].keepsState ? cache(content) : content
        })}
        <div class="toasts"><bori-toast></bori-toast></div>
      </main>
    </div>`
  }

  /** A page that keeps its state would not notice a repeated argument, so it is created again. */
  #getPageKey(request: DesktopState['page']): number {
    const { name, argument, sequenceNumber } = request
    const last = this.#lastRequests.get(name)
    const isRepeated = argument !== undefined && argument === last?.argument && sequenceNumber !== last.sequenceNumber
    const key = (last?.key ?? 0) + Number(isRepeated && panelPages[name].keepsState === true)
    this.#lastRequests.set(name, { ...request, key })
    return key
  }

  #renderPage(request: DesktopState['page']): unknown {
    const page = panelPages[request.name]
    if (this.#loadedPages.has(page)) return keyed(this.#getPageKey(request), page.render(request.argument))
    void page.load().then(() => {
      this.#loadedPages.add(page)
      this.requestUpdate()
    })
    return html`<div class="loading muted spin" role="status" aria-label=${commonMessages.loading()}>${renderIcon(LoaderCircle, 22)}</div>`
  }
}
