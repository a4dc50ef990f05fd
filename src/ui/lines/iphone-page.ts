import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { LoaderCircle, RefreshCw } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { CalibrationKind, MacSetupCheck, MacSetupStep } from '../../protocol/mac-line.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { addWindowListener } from '../common/window-listener.ts'
import './calibration.ts'
import { checklistStyles, renderCheckRow } from './checklist.ts'
import { macLineClient } from './service.ts'

const messages = getMessages('lines', 'iphonePage')

const CALIBRATION_PREREQUISITES: MacSetupStep[] = ['cliclick', 'accessibility', 'screen']

/** The checklist for calling through the iPhone. */
@customElement('bori-iphone')
export class IphonePage extends LitElement {
  static override styles = [baseStyles, pageStyles, checklistStyles]

  @state() private errorMessage?: string
  readonly #macLine = new ServiceStateController(this, macLineClient)

  constructor() {
    super()
    // Runs the checklist again on focus, when the user returns from System Settings.
    acquireWhileConnected(this, () => {
      void this.#runChecklist()
      return addWindowListener('focus', () => this.#runChecklist())
    })
  }

  override render(): unknown {
    const { checklist, isWaiting = false, calibratedKinds = [] } = this.#macLine.value ?? {}
    if (this.errorMessage) return html`<p class="notice bad" role="alert">${this.errorMessage}</p>`
    if (!checklist)
      return html`<div class="empty spin" role="status">${renderIcon(LoaderCircle, 22)}${commonMessages.loading()}</div>`
    const count = checklist.filter(({ ok }) => !ok).length
    const canCalibrate = checklist.every(({ step, ok }) => ok || !CALIBRATION_PREREQUISITES.includes(step))
    const renderCalibration = (kind: CalibrationKind): unknown =>
      html`<bori-calibration .kind=${kind} .isCalibrated=${calibratedKinds.includes(kind)}></bori-calibration>`
    const action = isWaiting
      ? html`<button @click=${() => macLineClient.call('stopWaiting')}>${messages.notNow()}</button>`
      : html`<button class="icon-only" title=${messages.checkAgain()} aria-label=${messages.checkAgain()} @click=${this.#runChecklist}>${renderIcon(RefreshCw)}</button>`
    return html`
      <div class="notice row ${count > 0 ? 'attention' : 'good'}">
        <p class="grow" role="status">
          <strong>${count > 0 ? messages.remaining({ count }) : messages.ready()}</strong>
          ${isWaiting ? html`<span class="small">${messages.callPending()}</span>` : nothing}
        </p>
        ${action}
      </div>
      ${canCalibrate ? renderCalibration('mute') : nothing} ${count === 0 ? renderCalibration('keypad') : nothing}
      <ul class="card">${checklist.toSorted((a, b) => Number(a.ok) - Number(b.ok)).map(renderCheck)}</ul>
    `
  }

  async #runChecklist(): Promise<void> {
    this.errorMessage = (await macLineClient.call('runChecklist').catch(getErrorMessage)) || undefined
  }
}

function renderCheck(check: MacSetupCheck): unknown {
  const showFix = (): unknown => toastOnError(macLineClient.call('showFix', { step: check.step }))
  return renderCheckRow(check, check.step === 'microphone' ? undefined : showFix)
}
