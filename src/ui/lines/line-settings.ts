import { html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { lineLabels } from '../../common/line-labels.ts'
import { getMessages } from '../../common/localization.ts'
import { REAL_LINE_IDS, type RealLineId } from '../../protocol/line-ids.ts'
import type { Settings } from '../../protocol/settings.ts'
import { desktopClient } from '../common/host.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { fieldStyles, renderSelectField } from '../settings/fields.ts'
import { linesClient } from './service.ts'
import './sip-form.ts'

const messages = getMessages('lines', 'lineSettings')
const androidMessages = getMessages('android', 'page')

const renderSetupLink = (page: 'android' | 'iphone', label: string, hint: string): unknown =>
  html`<div class="field">
    <span class="grow">${label}<span class="muted small">${hint}</span></span>
    <button aria-label=${androidMessages.setUpNamed({ name: label })} @click=${() => desktopClient.call('openPanel', { page })}>${messages.setUp()}</button>
  </div>`

/** The setup form of each line, rendered if the line is supported. */
const SETUP_FORMS: Record<RealLineId, (settings: Settings['lines']) => unknown> = {
  android: ({ android }) =>
    renderSetupLink('android', lineLabels.android(), android.name || androidMessages.settingsHint()),
  mac: () => renderSetupLink('iphone', lineLabels.mac(), messages.iphoneHint()),
  sip: ({ sip }) => html`<bori-sip-form .sip=${sip}></bori-sip-form>`,
}

@customElement('bori-line-settings')
export class LineSettings extends LitElement {
  static override styles = [baseStyles, fieldStyles]

  @property({ attribute: false }) values?: Settings['lines']
  readonly #lines = new ServiceStateController(this, linesClient)

  override render(): unknown {
    const { values } = this
    if (!values || !this.#lines.value) return nothing
    const { supportedIds, preferredId } = this.#lines.value
    const selectableIds = REAL_LINE_IDS.filter((id) => supportedIds.includes(id) || id === values.use)
    const options = {
      auto: messages.auto(),
      ...Object.fromEntries(selectableIds.map((id) => [id, lineLabels[id]()])),
      off: messages.off(),
    }
    const hint = preferredId ? messages.currentLine({ line: lineLabels[preferredId]() }) : messages.noLine()
    return html`
      ${renderSelectField('lines.use', values.use, messages.use(), options, { hint })}
      ${REAL_LINE_IDS.map((id) => (supportedIds.includes(id) ? SETUP_FORMS[id](values) : nothing))}
    `
  }
}
