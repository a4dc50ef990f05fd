import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { getMessages } from '../../common/localization.ts'
import type { SettingsSection } from '../common/parts.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { fieldStyles, renderNumberField, renderSelectField, renderToggleField } from '../settings/fields.ts'
import { setConnected } from './connect.ts'
import { messages as sessionsText } from './messages.ts'
import { sessionsClient } from './service.ts'
import './ssh-hosts.ts'

const messages = getMessages('sessions', 'settings')

@customElement('bori-connect-switch')
export class ConnectSwitch extends LitElement {
  static override styles = [baseStyles, fieldStyles, css`.field { min-height: 0; padding: 0; }`]

  readonly #state = new ServiceStateController(this, sessionsClient)

  override render(): unknown {
    const { connected = false, otherHome: home } = this.#state.value ?? {}
    const hint = home ? sessionsText.otherHome({ home }) : messages.connectHint()
    return renderToggleField(setConnected, connected, messages.connect(), { hint })
  }
}

export const sessionsSection: SettingsSection = {
  title: messages.title,
  render: ({ sessions: { cards, announce, subagentSeconds } }) => [
    renderSelectField('sessions.cards', cards, messages.cards(), {
      active: messages.active(),
      open: messages.open(),
      off: messages.off(),
    }),
    renderToggleField('sessions.announce', announce, messages.announce()),
    renderNumberField('sessions.subagentSeconds', subagentSeconds, messages.subagent(), {
      hint: messages.subagentHint(),
      min: 1,
      max: 600,
    }),
    html`<bori-connect-switch class="field wide"></bori-connect-switch>`,
    html`<bori-ssh-hosts class="field wide"></bori-ssh-hosts>`,
  ],
}
