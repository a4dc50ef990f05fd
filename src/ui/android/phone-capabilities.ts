import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { Smartphone } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { linesClient } from '../lines/service.ts'
import { describeCapabilities } from './capabilities.ts'
import { AndroidReportController } from './report-controller.ts'

const messages = getMessages('android', 'capabilities')

/** Says, on the Ads page, what Bori can do with this user's phone. */
@customElement('bori-phone-capabilities')
export class PhoneCapabilities extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: contents; }
      section { flex: none; align-items: flex-start; gap: 10px; }
      section > .icon { flex: none; margin-top: 1px; color: var(--accent-ink); }
      .column { gap: var(--space-1); }
    `,
  ]

  /** Above a list of ads, the element is shown only to a user who has selected a phone. */
  @property({ type: Boolean }) isCompact = false
  readonly #android = new AndroidReportController(this, ({ serial }) => serial !== '')
  readonly #lines = new ServiceStateController(this, linesClient)

  override render(): unknown {
    const { settings, report } = this.#android
    if (!settings || !this.#lines.value || (this.isCompact && !settings.android.serial)) return nothing
    const { statement, note } = describeCapabilities(settings, this.#lines.value.preferredId, report)
    return html`<section class="card row" aria-label=${messages.label()}>
      ${renderIcon(Smartphone, 18)}
      <div class="grow column small" role="status">
        <p>${statement}</p>
        ${note ? html`<p class="muted">${note}</p>` : nothing}
      </div>
      <button class="small" @click=${() => desktopClient.call('openPanel', { page: 'android' })}>${settings.android.serial ? messages.setUp() : messages.connect()}</button>
    </section>`
  }
}
