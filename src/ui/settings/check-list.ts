import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { CircleAlert, CircleCheck, CircleDashed, LoaderCircle } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { appService } from '../../protocol/desktop.ts'
import type { CheckResult } from '../../protocol/doctor.ts'
import { hostClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'

const messages = getMessages('settings', 'checkList')
const checkLabels = new Map(Object.entries(getMessages('doctor', 'checkLabels')))

/** Runs the checks of `bori doctor` and lists their results. */
@customElement('bori-check-list')
export class CheckList extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-direction: column; gap: 10px; padding: 10px 0; }
      .check { align-items: flex-start; }
      .mark { display: flex; margin-top: 3px; color: var(--muted); }
      .on { color: var(--good); }
      .essential { color: var(--bad); }
    `,
  ]

  @state() private checks: CheckResult[] = []
  @state() private isRunning = false

  async #runChecks(): Promise<void> {
    this.isRunning = true
    this.checks = (await toastOnError(hostClient.getService<typeof appService>('app').call('check'))) ?? []
    this.isRunning = false
  }

  override render(): unknown {
    return html`<div class="row">
        <span class="grow">${messages.description()}</span>
        <button class="spin" ?disabled=${this.isRunning} @click=${this.#runChecks}>${this.isRunning ? renderIcon(LoaderCircle) : nothing}${messages.run()}</button>
      </div>
      ${this.checks.map(
        ({ name, ok, detail, fix, isEssential }) => html`<div class="check row">
          <span class="mark ${ok ? 'on' : isEssential ? 'essential' : ''}" role="img" aria-label=${ok ? messages.passed() : messages.failed()}>
            ${renderIcon(ok ? CircleCheck : isEssential ? CircleAlert : CircleDashed)}
          </span>
          <div class="grow"><h3>${checkLabels.get(name)?.() ?? name}</h3><p class="muted small">${detail}</p><p class="small">${fix}</p></div>
        </div>`,
      )}`
  }
}
