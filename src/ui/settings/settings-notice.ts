import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { ChevronDown, TriangleAlert } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { SettingsIssue } from '../../protocol/settings.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { saveSettingOrToast, settingsClient } from './service.ts'

const messages = getMessages('settings', 'settingsNotice')

function renderIssue({ message, fallback }: SettingsIssue): unknown {
  return html`<li>
    ${message}
    ${fallback ? html`<button @click=${() => saveSettingOrToast(fallback.path, fallback.value)}>${messages.saveFallback()}</button>` : nothing}
  </li>`
}

/**
 * Lists the validation errors in `settings.json`, if any. The `inset` attribute adds margins for a parent without
 * padding.
 */
@customElement('bori-settings-notice')
export class SettingsNotice extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: contents; }
      details { flex: none; }
      :host([inset]) details { margin: var(--space-3) var(--space-4) 0; }
      summary { cursor: pointer; font-weight: 600; }
      details[open] summary .icon:last-child { rotate: 180deg; }
      .issues { max-height: 30vh; overflow-y: auto; color: var(--ink); overflow-wrap: anywhere; user-select: text; }
      ul { display: grid; gap: var(--space-2); margin: 6px 0; padding: 0; list-style: none; }
      li button { display: flex; min-height: 26px; margin-top: var(--space-1); padding: 0 10px; font-size: 12px; }
    `,
  ]

  readonly #settings = new ServiceStateController(this, settingsClient)

  override render(): unknown {
    const state = this.#settings.value
    if (!state?.issues.length) return nothing
    return html`<details class="notice attention" open>
      <summary class="row">${renderIcon(TriangleAlert)}<span class="grow">${messages.title()}</span>${renderIcon(ChevronDown)}</summary>
      <div class="issues small" role="alert" tabindex="0">
        <ul>${state.issues.map(renderIssue)}</ul>
        <p>${state.filePath}</p>
      </div>
    </details>`
  }
}
