import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import {
  AudioLines,
  Check,
  CirclePause,
  Grid3x3,
  type IconNode,
  ListChecks,
  MessageCircle,
  Mic,
  Phone,
  PhoneCall,
  PhoneOff,
  QrCode,
  X,
} from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { formatAdvertiser, formatPhoneNumber, isOptOut, outcomeLabels } from '../../common/phone-format.ts'
import type { SpeechSetup, TakeoverView } from '../../protocol/live-call.ts'
import type { BatchStep, BatchView, CallJob, phoneService } from '../../protocol/phone.ts'
import type { CommandInput } from '../../protocol/service.ts'
import { assistanceMessages, renderAssistance, renderDebuggingReminder } from '../android/assistance-views.ts'
import { commonMessages } from '../common/common-messages.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { ignoreRepeatedActivation } from '../common/keys.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, bubbleStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { CallAudioPlayer } from './call-audio-player.ts'
import { callStyles, renderOutcomeTag, renderQrCode, renderTranscript } from './call-views.ts'
import { messages } from './card-messages.ts'
import { liveCallClient, phoneClient } from './service.ts'
import './speech-setup.ts'
import { TakeoverController } from './takeover-controller.ts'

const takeoverMessages = getMessages('lines', 'takeoverCard')
const offerMessages = getMessages('lines', 'speechSetup')
const textPracticeMessages = getMessages('lines', 'textPractice')

type StepOfKind<Kind> = Extract<BatchStep, { kind: Kind }>

const createControlHandler = (action: CommandInput<typeof phoneService, 'controlBatch'>) => () =>
  toastOnError(phoneClient.call('controlBatch', action))
const formatJobParty = ({ advertiser, senders }: CallJob): string =>
  formatAdvertiser({ advertiser, sender: senders[0] ?? '' })

function renderHeading(
  iconNode: IconNode,
  title: string,
  detail: string,
  trailingContent: unknown = nothing,
  tone = '',
): unknown {
  return html`<div class="row">
    <span class="heading-icon ${tone}">${renderIcon(iconNode, 17)}</span>
    <div class="grow" role="status"><h2 class="digits">${title}</h2><p class="muted small one-line">${detail}</p></div>
    ${trailingContent}
  </div>`
}

const renderCloseButton = (action: 'dismiss' | 'finish', label: string): unknown =>
  html`<button class="icon-only small" aria-label=${label} title=${label} @click=${createControlHandler(action)}>${renderIcon(X)}</button>`

/** The card beside the pet that prompts for the user's number and shows a batch's progress and summary. */
@customElement('bori-call')
export class CallCard extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    callStyles,
    css`
      .bubble { max-height: var(--available-height); gap: 10px; }
      .bubble > * { flex: none; }
      h2 { font-size: 15px; line-height: 1.3; }
      .heading-icon { display: grid; place-content: center; flex: none; width: 30px; height: 30px; border-radius: 10px; background: var(--accent); color: var(--on-accent); }
      .heading-icon.good { background: var(--good-soft); color: var(--good); }
      /* Of a fixed height, so that Hang up never moves; reversed, so that the newest line stays in view. */
      .bubble > .live { display: flex; flex: 0 1 156px; flex-direction: column-reverse; min-height: 60px; overflow-y: auto; }
      .live > p { margin: auto; }
      .keypad { display: grid; grid-template-columns: repeat(3, 1fr); gap: 5px; }
      .keypad button { min-height: 30px; font-size: 15px; }
      button[aria-expanded='true'] { background: var(--accent-soft); }
      button.hang-up, button.hang-up:hover:enabled { border-color: transparent; background: #c23a22; color: #fff; }
      .buttons button { flex: 1; }
      .dial { gap: var(--space-4); }
      .dial strong { display: block; font-size: 19px; line-height: 1.3; }
      .bubble > .results { flex: 0 1 auto; max-height: 220px; overflow-y: auto; }
      .bubble > bori-speech-setup { flex: 0 1 auto; min-height: 60px; overflow-y: auto; }
      .notice strong { display: block; }
      .answer { white-space: pre-wrap; }
      .results li { padding: 6px 0; border-top: 1px solid var(--line); }
    `,
  ]

  @state() private isKeypadOpen = false
  @state() private numberError = ''
  readonly #phone = new ServiceStateController(this, phoneClient)
  readonly #liveCall = new ServiceStateController(this, liveCallClient)
  readonly #takeover = new TakeoverController(this)
  readonly #audioPlayer = new CallAudioPlayer()

  constructor() {
    super()
    acquireWhileConnected(this, () => liveCallClient.on('audio', (audio) => this.#audioPlayer.play(audio)))
  }

  override render(): unknown {
    const { batch, isAwaitingOwnNumber, answer } = this.#phone.value ?? {}
    if (batch?.step.kind !== 'calling') this.#audioPlayer.stop()
    const speechSetup = this.#liveCall.value?.speechSetup
    const content = speechSetup
      ? renderSpeechSetup(speechSetup)
      : isAwaitingOwnNumber
        ? this.#renderNumberForm()
        : batch && this.#renderBatch(batch)
    this.hidden = !content && !answer
    return html`${content ? html`<section class="bubble column" aria-label=${messages.card()} @keydown=${ignoreRepeatedActivation}>${content}</section>` : nothing}
      ${answer ? renderAnswer(answer) : nothing}`
  }

  #renderBatch(batch: BatchView): unknown {
    const { step } = batch
    switch (step.kind) {
      case 'preparing':
        return html`${renderHeading(Phone, messages.preparing(), '', html`<button class="small" @click=${createControlHandler('stop')}>${messages.stop()}</button>`)}
          ${step.detail ? html`<p class="notice attention small">${step.detail}</p>` : nothing} ${renderProgress(batch)}`
      case 'calling':
        return this.#renderCall(batch, step)
      case 'paused':
        return renderPausedStep(batch, step)
      case 'by-hand':
        return renderManualStep(batch, step)
      case 'summary':
        return renderBatchSummary(batch)
    }
  }

  #renderNumberForm(): unknown {
    const handleSubmit = (event: SubmitEvent): void => {
      event.preventDefault()
      this.numberError = ''
      phoneClient
        .call('setOwnNumber', String(new FormData(event.target as HTMLFormElement).get('number')))
        .catch((error) => {
          this.numberError = getErrorMessage(error)
        })
    }
    const cancelButton = html`<button class="icon-only small" aria-label=${commonMessages.cancel()} @click=${() => phoneClient.call('setOwnNumber', null)}>${renderIcon(X)}</button>`
    return html`${renderHeading(Phone, messages.askNumber(), '', cancelButton)}
      <p class="muted small">${messages.numberHint()}</p>
      <form class="row" @submit=${handleSubmit}>
        <input class="grow" name="number" type="tel" required maxlength="40" autocomplete="off" placeholder="010-1234-5678" aria-label=${messages.myNumber()} />
        <button class="primary">${messages.save()}</button>
      </form>
      ${this.numberError ? html`<p class="notice bad small" role="alert">${this.numberError}</p>` : nothing}`
  }

  #renderCall(batch: BatchView, { jobIndex: index, transcript, isManualControl }: StepOfKind<'calling'>): unknown {
    const job = batch.jobs[index]
    if (!job) return nothing
    const hasMultipleJobs = batch.jobs.length > 1
    const { takeover, isTextPractice } = this.#liveCall.value ?? {}
    const isTalking = takeover?.phase === 'talking'
    const isReporting = takeover?.phase === 'reporting'
    const tags = html`${batch.line === 'practice' ? html`<span class="tag info">${isTextPractice ? textPracticeMessages.tag() : messages.practice()}</span>` : nothing}
      ${hasMultipleJobs ? html`<span class="tag digits">${messages.progress({ position: index + 1, total: batch.jobs.length })}</span>` : nothing}`
    const toggleKeypad = (): void => {
      this.isKeypadOpen = !this.isKeypadOpen
    }
    const keypad = html`<p class="notice small ${isManualControl ? 'attention' : 'muted'}">${isManualControl ? messages.manualControl() : messages.keypadHint()}</p>
      <div class="keypad" role="group" aria-label=${messages.keypad()}>
        ${[...'123456789*0#'].map((key) => html`<button @click=${() => toastOnError(phoneClient.call('pressKey', key))}>${key}</button>`)}
      </div>`
    const hangUp = isTalking
      ? () => toastOnError(liveCallClient.call('endConversation'))
      : createControlHandler('hang-up')
    const controls = html`${this.isKeypadOpen ? keypad : nothing}
      <div class="row buttons">
        <button aria-expanded=${this.isKeypadOpen} @click=${toggleKeypad}>${renderIcon(Grid3x3)}${messages.keypad()}</button>
        ${hasMultipleJobs ? html`<button @click=${createControlHandler('stop')}>${messages.stopAll()}</button>` : nothing}
        <button class="hang-up" @click=${hangUp}>${renderIcon(PhoneOff)}${messages.hangUp()}</button>
      </div>`
    return html`${renderHeading(isReporting ? PhoneOff : isTalking ? Mic : PhoneCall, formatPhoneNumber(job.number), formatJobParty(job), tags)} ${renderProgress(batch)}
      <div class="live" role="log" tabindex="0" aria-label=${messages.transcript()}>
        ${transcript.length > 0 ? renderTranscript(transcript, isTalking || undefined) : html`<p class="muted small">${messages.listening()}</p>`}
      </div>
      ${takeover ? this.#renderTakeover(takeover, job) : nothing} ${isReporting ? renderReportButtons() : controls}`
  }

  #renderTakeover({ phase, talkMode, warning }: TakeoverView, { code }: CallJob): unknown {
    const { errorMessage, isTaking } = this.#takeover
    const error = warning || errorMessage
    const renderStatus = (title: string, detail: string, tone: string): unknown =>
      html`<p class="notice small ${tone}" role="alert"><strong>${title}</strong>${detail}</p>`
    const takeButton = html`<button class=${phase === 'offered' ? 'primary' : ''} aria-busy=${isTaking} @click=${() => this.#takeover.takeCall()}>${renderIcon(Mic)}${takeoverMessages.take()}</button>`
    const talkingDetail = `${takeoverMessages.textOnly()} ${code ? takeoverMessages.code({ code }) : ''}`
    const content = {
      available: takeButton,
      offered: [renderStatus(takeoverMessages.needsUser(), takeoverMessages.offer(), 'attention'), takeButton],
      talking: renderStatus(takeoverMessages[talkMode](), talkingDetail, 'good'),
      reporting: renderStatus(takeoverMessages.question(), takeoverMessages.ended(), 'attention'),
    }
    return html`${error ? html`<p class="notice bad small" role="alert">${error}</p>` : nothing} ${content[phase]}`
  }
}

function renderReportButtons(): unknown {
  // The second click of a double click on Hang up is ignored, and Yes is never in its position.
  const createHandler = (isOptedOut: boolean) => (event: MouseEvent) =>
    event.detail < 2 && toastOnError(liveCallClient.call('reportConversation', { isOptedOut }))
  return html`<div class="row buttons">
    <button class="primary" @click=${createHandler(true)}>${takeoverMessages.yes()}</button>
    <button @click=${createHandler(false)}>${takeoverMessages.notSure()}</button>
  </div>`
}

function renderSpeechSetup(offer: SpeechSetup): unknown {
  const createHandler = (answer: 'skip' | 'cancel') => () =>
    toastOnError(liveCallClient.call('answerSpeechSetup', answer))
  const cancelButton = html`<button class="icon-only small" aria-label=${commonMessages.cancel()} @click=${createHandler('cancel')}>${renderIcon(X)}</button>`
  if (offer.isMeasuring) {
    return html`${renderHeading(AudioLines, offerMessages.measuringTitle(), '', cancelButton)}
      <p class="muted small">${offerMessages.measuringReason()}</p>`
  }
  const kind = offer.isPractice ? 'practice' : 'call'
  return html`${renderHeading(AudioLines, offerMessages[`${kind}Title`](), '', cancelButton)}
    <p class="muted small">${offerMessages[`${kind}Reason`]()}</p>
    <bori-speech-setup .offer=${offer}></bori-speech-setup>
    <button class=${offer.isPractice ? 'primary' : ''} @click=${createHandler('skip')}>${offerMessages[`${kind}Skip`]()}</button>`
}

function renderAnswer(answer: string): unknown {
  const closeButton = html`<button class="icon-only small" aria-label=${commonMessages.close()} @click=${() => phoneClient.call('dismissAnswer')}>${renderIcon(X)}</button>`
  return html`<section class="bubble column" aria-label=${messages.answerTitle()}>
    ${renderHeading(MessageCircle, messages.answerTitle(), '', closeButton)}
    <p class="results answer" tabindex="0">${answer}</p>
  </section>`
}

function renderProgress({ jobs }: BatchView): unknown {
  if (jobs.length < 2) return nothing
  return html`<progress aria-label=${messages.progressLabel()} max=${jobs.length} value=${jobs.filter((job) => job.outcome).length}></progress>`
}

function renderPausedStep(batch: BatchView, { reason, detail }: StepOfKind<'paused'>): unknown {
  const count = batch.jobs.filter((job) => !job.outcome).length
  return html`${renderHeading(CirclePause, messages[reason](), messages.remaining({ count }))} ${renderProgress(batch)}
    ${detail ? html`<p class="notice bad small">${detail}</p>` : nothing}
    <div class="row buttons">
      <button @click=${createControlHandler('finish')}>${messages.finish()}</button>
      ${batch.line === 'practice' ? nothing : html`<button @click=${createControlHandler('by-hand')}>${messages.dialManually()}</button>`}
      <button class="primary" @click=${createControlHandler('continue')}>${messages.continue()}</button>
    </div>`
}

function renderManualStep(
  { id, jobs, assistance }: BatchView,
  { jobIndex: index, remainingCount }: StepOfKind<'by-hand'>,
): unknown {
  const job = jobs[index]
  if (!job) return nothing
  // Ignores the second click of a double click, which would apply to the next job.
  const createReportHandler = (isCompleted: boolean) => (event: MouseEvent) =>
    event.detail < 2 &&
    toastOnError(phoneClient.call('reportManualCall', { batchId: id, jobIndex: index, isCompleted }))
  const hasQrCode = !assistance || assistance.status === 'failed'
  const notice = assistance?.status === 'idle' ? assistance.reason : job.detail
  return html`${renderHeading(assistance ? PhoneCall : QrCode, assistance ? assistanceMessages.title() : messages.dial(), remainingCount > 1 ? messages.remaining({ count: remainingCount }) : '', renderCloseButton('finish', messages.finish()))}
    ${notice ? html`<p class="notice attention small">${notice}</p>` : nothing}
    <div class="row dial">
      ${hasQrCode ? renderQrCode(job.number) : nothing}
      <div class="grow column">
        <p><strong class="digits">${formatPhoneNumber(job.number)}</strong><span class="muted small">${formatJobParty(job)}</span></p>
        ${job.code ? html`<p><span class="muted small">${messages.code()}</span><strong class="digits">${job.code}</strong></p>` : nothing}
        <p class="muted small" ?hidden=${!hasQrCode}>${messages.scanHint()}</p>
      </div>
    </div>
    ${assistance ? renderAssistance(assistance, createControlHandler('dial')) : nothing}
    <div class="row buttons">
      <button @click=${createReportHandler(false)}>${messages.skip()}</button>
      <button class=${assistance?.status === 'idle' ? '' : 'primary'} @click=${createReportHandler(true)}>${messages.done()}</button>
    </div>`
}

function renderBatchSummary({ jobs, line }: BatchView): unknown {
  const done = jobs.filter((job) => isOptOut(job.outcome)).length
  const isAllOptedOut = done === jobs.length
  const singleOutcome = jobs.length === 1 ? jobs[0]?.outcome : undefined
  const isPractice = line === 'practice'
  const title = isPractice
    ? messages.practiceEnded()
    : singleOutcome
      ? outcomeLabels[singleOutcome]()
      : messages.summary({ done, total: jobs.length })
  const openLedger = (): unknown => toastOnError(desktopClient.call('openPanel', { page: 'ads', argument: 'calls' }))
  return html`${renderHeading(isAllOptedOut ? Check : ListChecks, title, isPractice ? messages.nothingDialled() : '', renderCloseButton('dismiss', commonMessages.close()), isAllOptedOut ? 'good' : '')}
    <ul class="results" tabindex="0" aria-label=${messages.results()}>
      ${jobs.map(
        (job) => html`<li>
          <div class="row">
            <span class="grow one-line"><span class="digits">${formatPhoneNumber(job.number)}</span> <span class="muted">${job.advertiser}</span></span>
            ${singleOutcome && !isPractice ? nothing : renderOutcomeTag(job.outcome)}
          </div>
          ${singleOutcome || !isOptOut(job.outcome) ? html`<p class="muted small">${job.detail}</p>` : nothing}
        </li>`,
      )}
    </ul>
    ${line === 'android' ? renderDebuggingReminder() : nothing}
    <div class="row buttons" ?hidden=${isPractice}>
      ${isAllOptedOut ? nothing : html`<button @click=${createControlHandler('by-hand')}>${renderIcon(QrCode)}${messages.dialManually()}</button>`}
      <button @click=${openLedger}>${messages.ledger()}</button>
    </div>`
}
