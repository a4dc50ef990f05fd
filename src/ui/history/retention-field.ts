import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { getMessages } from '../../common/localization.ts'
import { commonMessages } from '../common/common-messages.ts'
import { baseStyles } from '../common/styles.ts'
import { fieldStyles, renderSelectField } from '../settings/fields.ts'
import { saveSettingOrToast, setSetting } from '../settings/service.ts'
import { historyClient } from './service.ts'

const messages = getMessages('history', 'retentionField')

const PRESET_DAYS = [0, 30, 90, 365]

/** The control for `history.retentionDays`. A value that deletes conversations is saved only after a confirmation. */
@customElement('bori-retention')
export class RetentionField extends LitElement {
  static override styles = [
    baseStyles,
    fieldStyles,
    css`
      :host { display: block; }
      .hint, .notice { margin-bottom: var(--space-3); }
      .notice .row { justify-content: flex-end; }
    `,
  ]

  @property({ type: Number }) days = 0
  @state() private pending?: { days: number; count: number }

  override render(): unknown {
    const { pending } = this
    const choices = Object.fromEntries([...PRESET_DAYS, this.days].map((days) => [days, messages.period({ days })]))
    const selectDays = (value: string): Promise<void> => this.#select(Number(value))
    return html`
      ${renderSelectField(selectDays, String(pending?.days ?? this.days), messages.label(), choices)}
      <p class="hint muted small">${messages.hint()}</p>
      ${pending ? this.#renderConfirmation(pending) : nothing}
    `
  }

  #renderConfirmation({ days, count }: { days: number; count: number }): unknown {
    const closeConfirmation = async (isConfirmed: boolean): Promise<void> => {
      this.renderRoot.querySelector('select')?.focus()
      if (isConfirmed) await saveSettingOrToast('history.retentionDays', days)
      this.pending = undefined
    }
    return html`<div class="notice column">
      <p class="small" role="alert">${messages.confirm({ count })}</p>
      <div class="row">
        <button class="small" @click=${() => closeConfirmation(false)}>${commonMessages.cancel()}</button>
        <button class="danger small" @click=${() => closeConfirmation(true)}>${messages.delete()}</button>
      </div>
    </div>`
  }

  async #select(days: number): Promise<void> {
    const count = await historyClient.call('countExpired', { retentionDays: days })
    // The arrow keys change a select at each step, and a later choice supersedes this one.
    if (this.renderRoot.querySelector('select')?.value !== String(days)) return
    this.pending = count > 0 ? { days, count } : undefined
    if (count === 0) await setSetting('history.retentionDays', days)
  }
}
