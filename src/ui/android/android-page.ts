import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { LoaderCircle, RefreshCw, Smartphone } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { AndroidPhone, AndroidReport, AndroidSetupCheck } from '../../protocol/android-line.ts'
import type { AndroidSettings } from '../../protocol/settings/android.ts'
import { commonMessages } from '../common/common-messages.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { checklistStyles, renderCheckRow } from '../lines/checklist.ts'
import './connection-guide.ts'
import { AndroidReportController } from './report-controller.ts'
import { androidLineClient } from './service.ts'

const messages = getMessages('android', 'page')
const connectionMessages = getMessages('android', 'connection')

const selectPhone = (serial: string | null): unknown => toastOnError(androidLineClient.call('selectPhone', { serial }))

/** Guides the user through connecting, selecting and testing an Android phone. */
@customElement('bori-android')
export class AndroidPage extends LitElement {
  static override styles = [
    baseStyles,
    pageStyles,
    checklistStyles,
    css`
      .status { align-items: flex-start; }
      .status p { align-self: center; user-select: text; }
      section button { align-self: flex-start; }
      .forget { align-self: center; }
    `,
  ]

  @state() private isTesting = false
  @state() private testError = ''
  #firstSerial: string | undefined
  readonly #android = new AndroidReportController(this, () => true)

  override render(): unknown {
    const { report, settings: lineSettings, isInspecting, refresh } = this.#android
    if (!report || !lineSettings)
      return html`<div class="empty spin" role="status">${renderIcon(LoaderCircle, 22)}${commonMessages.loading()}</div>`
    const settings = lineSettings.android
    const { phone, phones, checks } = report
    const isSelected = phone !== undefined && phone.serial === settings.serial
    const candidates = phones.filter(({ serial }) => serial !== settings.serial)
    const title = isSelected
      ? messages.selected({ name: phone.name })
      : candidates.length > 0
        ? messages.found()
        : messages.notConnected()
    const failedCheck = phone ? undefined : checks.at(-1)
    return html`<div class="notice row status ${isSelected ? 'good' : 'attention'}">
        <p class="grow" role="status"><strong>${title}</strong>${failedCheck ? html`<span class="small">${failedCheck.fix}</span>` : nothing}</p>
        ${isSelected ? html`<button @click=${() => desktopClient.call('openPanel', { page: 'ads' })}>${messages.findAds()}</button>` : nothing}
        <button class="icon-only ${isInspecting ? 'spin' : ''}" title=${messages.checkAgain()} aria-label=${messages.checkAgain()} @click=${refresh}>${renderIcon(RefreshCw)}</button>
      </div>
      ${candidates.map(renderCandidate)}
      ${phone || failedCheck?.step === 'adb' ? nothing : html`<bori-android-guide class="card" .supportsPairing=${report.supportsPairing}></bori-android-guide>`}
      ${isSelected ? this.#renderTestCall(report, settings) : nothing}
      ${phone ? html`<ul class="card">${checks.toSorted((a, b) => Number(a.ok) - Number(b.ok)).map(renderCheck)}</ul>` : nothing}
      <section class="card column">
        <h2>${messages.reminderTitle()}</h2>
        <p class="small">${connectionMessages.reminder()} <span class="muted">${messages.reminderReason()}</span></p>
        <button class="small" ?hidden=${!phone} @click=${() => toastOnError(androidLineClient.call('openDeveloperOptions'))}>${messages.openDeveloperOptions()}</button>
      </section>
      ${settings.serial ? html`<button class="forget quiet small" @click=${() => selectPhone(null)}>${messages.forget({ name: settings.name })}</button>` : nothing}`
  }

  /** Scrolls back to the status when a phone appears, since pairing leaves the page scrolled to the QR code. */
  override updated(): void {
    const serial = this.#android.report?.phones[0]?.serial
    if (serial !== this.#firstSerial) this.scrollTo(0, 0)
    this.#firstSerial = serial
  }

  #renderTestCall({ checks, assistanceReason }: AndroidReport, { callSupport }: AndroidSettings): unknown {
    if (checks.some(({ step, ok }) => !ok && (step === 'capture' || step === 'input'))) return nothing
    const runTest = async (): Promise<void> => {
      Object.assign(this, { isTesting: true, testError: '' })
      this.testError = await androidLineClient.call('calibrate').then(() => '', getErrorMessage)
      this.isTesting = false
    }
    const result = callSupport === 'automatic' ? messages.automatic() : (assistanceReason ?? messages.untested())
    const tone = callSupport === 'automatic' ? 'notice good' : assistanceReason ? 'notice attention' : ''
    return html`<section class="card column">
      <h2>${messages.testTitle()}</h2>
      <p class="small ${tone}" role="status">${result}</p>
      <p class="muted small">${messages.testSteps()}</p>
      ${this.testError ? html`<p class="notice bad small" role="alert">${this.testError}</p>` : nothing}
      <button class="small" ?disabled=${this.isTesting} @click=${runTest}>${this.isTesting ? messages.testing() : messages.test()}</button>
    </section>`
  }
}

function renderCandidate({ serial, name, isWireless }: AndroidPhone): unknown {
  return html`<div class="card row">
    ${renderIcon(Smartphone, 22)}
    <div class="grow"><h2>${name}</h2><p class="muted small one-line">${serial} · ${isWireless ? messages.wireless() : messages.usb()}</p></div>
    <button class="primary" title=${messages.useNamed({ name })} @click=${() => selectPhone(serial)}>${messages.use()}</button>
  </div>`
}

function renderCheck(check: AndroidSetupCheck): unknown {
  const openVoicePage = (): unknown => desktopClient.call('openPanel', { page: 'voice' })
  return renderCheckRow(check, check.step === 'speech' ? openVoicePage : undefined)
}
