import { css, html, nothing } from 'lit'
import { getMessages } from '../../common/localization.ts'
import type { PageId } from '../../protocol/panel.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { panelPages } from './pages.ts'

const messages = getMessages('desktop', 'panel')

export const navigationStyles = css`
  nav { display: flex; flex: none; flex-direction: column; gap: 2px; width: 68px; padding: 6px 4px; overflow: hidden auto; scrollbar-width: none; border-right: 1px solid var(--line); border-radius: var(--panel-radius) 0 0 var(--panel-radius); background: var(--sunken); }
  nav hr { flex: 1; min-height: var(--space-1); margin: 0; border: 0; -webkit-app-region: drag; }
  nav button.quiet { flex-direction: column; gap: 1px; padding: 3px 0; border: 0; font-size: 10.5px; font-weight: 500; letter-spacing: -0.02em; line-height: 1.3; outline-offset: -2px; }
  nav button.quiet:hover:enabled { background: none; }
  nav .glyph { position: relative; display: grid; place-content: center; width: 44px; height: 30px; border-radius: 15px; }
  nav .secondary .glyph { height: 22px; }
  nav button:hover .glyph { background: var(--hover); }
  nav button.quiet[aria-current='page'] { color: var(--ink); }
  nav button[aria-current='page'] .glyph { background: var(--accent); color: var(--on-accent); }
  @container (min-width: 1000px) {
    nav { width: 168px; padding: var(--space-2); }
    nav button.quiet { flex-direction: row; justify-content: flex-start; gap: var(--space-2); font-size: 13px; letter-spacing: 0; }
  }
`

function renderTab(id: PageId, isCurrent: boolean): unknown {
  const { title, icon, navigation, renderBadge } = panelPages[id]
  return html`<button
    class="quiet ${navigation ?? ''}"
    aria-labelledby="${id}-label"
    aria-describedby=${renderBadge ? `${id}-badge` : nothing}
    aria-current=${isCurrent ? 'page' : nothing}
    @click=${() => desktopClient.call('openPanel', { page: id })}
  >
    <span class="glyph">${renderIcon(icon, navigation ? 15 : 19)}${renderBadge ? html`<span id="${id}-badge">${renderBadge()}</span>` : nothing}</span>
    <span id="${id}-label">${title()}</span>
  </button>`
}

export function renderNavigation(currentId: PageId): unknown {
  const renderTabs = (navigation: 'secondary' | undefined): unknown =>
    (Object.keys(panelPages) as PageId[])
      .filter((id) => panelPages[id].navigation === navigation)
      .map((id) => renderTab(id, id === currentId))
  return html`<nav aria-label=${messages.pages()}>${renderTabs(undefined)}<hr aria-hidden="true" />${renderTabs('secondary')}</nav>`
}
