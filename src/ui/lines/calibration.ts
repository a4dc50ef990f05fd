import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { Grip, Mic, MicOff } from 'lucide'
import { toDisposable } from '../../common/disposable.ts'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { CALIBRATION_STEPS, type CalibrationKind, type LandmarkName } from '../../protocol/mac-line.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { showToast, toastOnError } from '../common/toast.ts'
import { macLineClient } from './service.ts'

const messages = getMessages('lines', 'calibration')

const COUNTDOWN_SECONDS = 4

function renderPanelDiagram(step: LandmarkName): unknown {
  const isMuteStep = step === 'unmuted' || step === 'muted'
  const renderControl = (content: unknown, isTarget: boolean): unknown =>
    html`<span class=${isTarget ? 'target' : ''}>${content}</span>`
  return html`<div class="keys" aria-hidden="true">
    ${renderControl(renderIcon(step === 'muted' ? MicOff : Mic, 12), isMuteStep)}
    ${renderControl(renderIcon(Grip, 12), step === 'toggle')}<span class="end"></span>
    ${isMuteStep ? nothing : [...'123456789*0#'].map((key) => renderControl(key, (step === 'one' && key === '1') || (step === 'pound' && key === '#')))}
  </div>`
}

/** Prompts the user to point at the landmarks of one calibration of the call panel. */
@customElement('bori-calibration')
export class CalibrationWizard extends LitElement {
  static override styles = [
    baseStyles,
    css`
      h2 { font-size: var(--text); font-weight: 550; }
      .guide { align-items: flex-start; gap: var(--space-3); }
      .keys { display: grid; grid-template-columns: repeat(3, 20px); gap: 3px; flex: none; padding: 7px; border-radius: var(--radius); background: var(--sunken); }
      .keys span { display: grid; place-content: center; height: 20px; border-radius: 50%; background: var(--line); font-size: 11px; }
      .keys .target { background: var(--accent); color: var(--on-accent); font-weight: 700; outline: 2px solid var(--accent-ink); }
      .keys .end { background: #e5483a; }
      .buttons { flex-wrap: wrap; }
    `,
  ]

  @property() kind: CalibrationKind = 'keypad'
  @property({ type: Boolean }) isCalibrated = false
  @state() private step?: LandmarkName
  @state() private seconds?: number
  @state() private errorMessage?: string
  #timer?: number

  constructor() {
    super()
    acquireWhileConnected(this, () => toDisposable(() => this.step && this.#cancelCalibration()))
  }

  get #steps(): readonly LandmarkName[] {
    return CALIBRATION_STEPS[this.kind]
  }

  override render(): unknown {
    if (this.step) return this.#renderStep(this.step)
    const { kind, isCalibrated } = this
    const title = messages[`${kind}Title`]()
    return html`<div class="card row" role="group" aria-label=${title}>
      <div class="grow"><h2>${title}</h2><p class="muted small">${messages[isCalibrated ? (`${kind}Calibrated` as const) : (`${kind}Hint` as const)]()}</p></div>
      <button class="quiet" ?hidden=${!isCalibrated} @click=${() => toastOnError(macLineClient.call('deleteCalibration', kind))}>${messages.reset()}</button>
      <button class="next ${kind === 'mute' && !isCalibrated ? 'primary' : ''}" @click=${this.#beginCalibration}>${messages.calibrate()}</button>
    </div>`
  }

  #renderStep(step: LandmarkName): unknown {
    const { seconds, errorMessage } = this
    return html`<div class="card column">
      <div class="guide row">
        ${renderPanelDiagram(step)}
        <div class="grow" aria-live="polite"><h2>${messages.step({ step: this.#steps.indexOf(step) + 1, total: this.#steps.length })}</h2><p>${messages[step]()}</p></div>
      </div>
      ${errorMessage ? html`<p class="notice bad small" role="alert">${errorMessage}</p>` : nothing}
      <div class="buttons row">
        <button class="primary next" @click=${() => seconds === undefined && this.#countDown(step, COUNTDOWN_SECONDS)}>
          ${seconds === undefined ? messages.point() : messages.hold({ seconds })}
        </button>
        <button class="quiet" ?hidden=${step !== 'toggle' || seconds !== undefined} @click=${() => this.#setStep('one')}>${messages.skip()}</button>
        <span class="grow"></span>
        <button class="quiet" @click=${this.#cancelCalibration}>${commonMessages.cancel()}</button>
      </div>
    </div>`
  }

  #beginCalibration(): void {
    void toastOnError(macLineClient.call('beginCalibration').then(() => this.#setStep(this.#steps[0])))
  }

  #cancelCalibration(): void {
    this.#setStep(undefined)
    void toastOnError(macLineClient.call('endCalibration'))
  }

  #setStep(step: LandmarkName | undefined, errorMessage?: string): void {
    clearTimeout(this.#timer)
    Object.assign(this, { step, errorMessage, seconds: undefined })
    void this.updateComplete.then(() => this.renderRoot.querySelector<HTMLElement>('.next')?.focus())
  }

  #countDown(step: LandmarkName, seconds: number): void {
    this.seconds = seconds
    this.#timer = setTimeout(
      () => (seconds > 1 ? this.#countDown(step, seconds - 1) : this.#recordLandmark(step)),
      1000,
    )
  }

  async #recordLandmark(step: LandmarkName): Promise<void> {
    const errorMessage = await macLineClient.call('recordLandmark', { name: step }).catch(getErrorMessage)
    if (this.step !== step) return
    const steps = this.#steps
    // An error in the last step may be in the previous landmark, so both are recorded again.
    if (errorMessage) this.#setStep(step === steps.at(-1) ? steps.at(-2) : step, errorMessage)
    else this.#setStep(steps[steps.indexOf(step) + 1])
    if (!this.step) showToast(messages.saved())
  }
}
