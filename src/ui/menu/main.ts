import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { Check } from 'lucide'
import { MENU_LAYOUT } from '../../common/menu-layout.ts'
import type { menuService } from '../../protocol/desktop.ts'
import { hostClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'

const menu = hostClient.getService<typeof menuService>('menu')
const selectItem = (id?: string): void => void menu.call('choose', { id }).catch(() => {})

/** The pet's context menu. NW.js can show a native menu only from a page with Node enabled. */
@customElement('bori-menu')
export class PetMenu extends LitElement {
  static override styles = [
    baseStyles,
    css`
      [role='menu'] { height: 100vh; padding: ${MENU_LAYOUT.padding - 1}px; border: 1px solid var(--line-strong); border-radius: min(12px, var(--radius-large)); background: var(--surface); outline: none; }
      button, button:hover:enabled { display: flex; justify-content: space-between; width: 100%; height: ${MENU_LAYOUT.itemHeight}px; border: 0; background: none; font-weight: 450; }
      button:enabled:focus { outline: none; background: var(--accent-soft); }
      hr { margin: ${(MENU_LAYOUT.separatorHeight - 1) / 2}px var(--space-2); border: 0; border-top: 1px solid var(--line); }
    `,
  ]

  readonly #items = new ServiceStateController(this, menu)

  override firstUpdated(): void {
    this.renderRoot.querySelector<HTMLElement>('[role=menu]')?.focus()
  }

  override render(): unknown {
    return html`<h1 class="visually-hidden">Bori</h1><div role="menu" aria-label="Bori" tabindex="-1" @keydown=${this.#handleKeyDown}>
      ${this.#items.value?.map(
        ({ id, label, checked, startsGroup }) => html`${startsGroup ? html`<hr />` : nothing}
          <button
            role=${checked === undefined ? 'menuitem' : 'menuitemcheckbox'}
            aria-checked=${checked ?? nothing}
            @pointermove=${(event: Event) => (event.currentTarget as HTMLElement).focus()}
            @click=${() => selectItem(id)}
          >${label}${checked ? renderIcon(Check) : nothing}</button>`,
      )}
    </div>`
  }

  #handleKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') selectItem()
    const buttons = [...this.renderRoot.querySelectorAll('button')]
    const focusedIndex = buttons.findIndex((button) => button.matches(':focus'))
    if (event.key === 'ArrowDown') buttons[(focusedIndex + 1) % buttons.length]?.focus()
    if (event.key === 'ArrowUp') buttons.at(Math.max(focusedIndex, 0) - 1)?.focus()
  }
}

document.body.appendChild(document.createElement('main')).append(new PetMenu())
addEventListener('blur', () => selectItem())
addEventListener('contextmenu', (event) => event.preventDefault())
