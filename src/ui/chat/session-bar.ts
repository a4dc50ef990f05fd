import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import { getMessages } from '../../common/localization.ts'
import { type ChatState, PERMISSION_MODES } from '../../protocol/chat.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import './directory-picker.ts'
import { listModelChoices, type ModelChoices } from './model-choices.ts'
import { chatClient } from './service.ts'
import { chatTranscript } from './transcript.ts'

const messages = getMessages('chat', 'sessionBar')

export const getModelChoices = (state: Pick<ChatState, 'model' | 'modelId'>): ModelChoices =>
  listModelChoices(chatTranscript.catalog.models, state, (name) =>
    name ? messages.namedDefault({ name }) : messages.defaultModel(),
  )

export const getModeLabels = (): Record<string, string> =>
  Object.fromEntries(PERMISSION_MODES.map((mode) => [mode, messages[mode]()]))

/** Shows the effective model, permission mode and working directory below the message input. */
@customElement('bori-session-bar')
export class SessionBar extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: flex; align-items: center; gap: 2px; }
      select { flex: 0 1 auto; max-width: 170px; margin-right: 2px; min-height: 26px; padding: 0 4px; --select-arrow-width: 16px; border: 0; background-color: var(--page); color: var(--muted); font-size: var(--text-small); font-weight: 550; text-overflow: ellipsis; cursor: pointer; field-sizing: content; }
      select:hover { background-color: var(--hover); }
      select.mode { flex: none; }
      select.attention { background-color: var(--accent-soft); color: var(--accent-ink); }
    `,
  ]

  readonly #chat = new ServiceStateController(this, chatClient)

  constructor() {
    super()
    acquireWhileConnected(this, () => chatTranscript.catalogChanged.on(() => this.requestUpdate()))
  }

  override render(): unknown {
    const { permissionMode = 'default', model = '', modelId } = this.#chat.value ?? {}
    const { labels, selected } = getModelChoices({ model, modelId })
    const modeLabels = getModeLabels()
    modeLabels[permissionMode] ??= permissionMode
    return html`
      <select aria-label=${messages.model()} @change=${(event: Event) => this.#configure('model', event)}>
        ${renderOptions(labels, selected)}
      </select>
      <select class="mode ${permissionMode === 'default' ? '' : 'attention'}" aria-label=${messages.mode()} @change=${(event: Event) => this.#configure('permissionMode', event)}>
        ${renderOptions(modeLabels, permissionMode)}
      </select>
      <bori-directory-picker></bori-directory-picker>
    `
  }

  /** Renders again afterwards, so that a rejected choice does not stay selected. */
  async #configure(option: 'model' | 'permissionMode', event: Event): Promise<void> {
    await toastOnError(chatClient.call('configure', { [option]: (event.target as HTMLSelectElement).value }))
    this.requestUpdate()
  }
}

/** `live` compares with the DOM, where the user's choice has changed `selected` without a render. */
function renderOptions(labels: Record<string, string>, selected: string): unknown {
  return Object.entries(labels).map(
    ([value, label]) => html`<option value=${value} .selected=${live(value === selected)}>${label}</option>`,
  )
}
