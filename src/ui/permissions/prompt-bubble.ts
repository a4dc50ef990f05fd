import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { Maximize2, Minimize2, X } from 'lucide'
import { toDisposable } from '../../common/disposable.ts'
import {
  canAllowByHotkey,
  INPUT_GUARD_MS,
  type PermissionPrompt,
  type PromptResponse,
} from '../../protocol/permissions.ts'
import type { settingsService } from '../../protocol/settings.ts'
import { releaseUnusedFocus } from '../bubbles/focus.ts'
import { escapedTextStyles } from '../common/escaped-text.ts'
import { desktopClient, hostClient, isWindowed } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { isSendKey } from '../common/keys.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, bubbleStyles, bubbleTailStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { contextStyles, renderOrigin, renderTask } from './context-view.ts'
import { elicitationStyles, readForm, renderElicitation } from './elicitation-view.ts'
import {
  enforceSingleChoice,
  formStyles,
  readAnswers,
  renderConsent,
  renderQuestions,
  renderRowSelector,
} from './forms.ts'
import { getButtonLabels, getHeading } from './labels.ts'
import { messages } from './messages.ts'
import { otherAnswersStyles, type PromptControls, renderFooter, renderWiderApprovals } from './other-answers.ts'
import { renderRequest, requestStyles } from './request-view.ts'
import { permissionsClient } from './service.ts'

/** Other bubbles may shrink the details to this height, and no further. */
const MIN_DETAILS_HEIGHT = 112

/** One prompt. Its buttons ignore a press that began before the input guard elapsed. */
@customElement('bori-prompt')
export class PromptBubble extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    bubbleTailStyles,
    escapedTextStyles,
    requestStyles,
    formStyles,
    elicitationStyles,
    contextStyles,
    otherAnswersStyles,
    css`
      .bubble { display: flex; flex: 0 1000 auto; flex-direction: column; max-height: var(--available-height); margin: 0; }
      .bubble.in-chat { padding: var(--space-2) 2px var(--space-3); border-width: 0 0 1px; border-color: var(--line); border-radius: 0; box-shadow: none; }
      .bubble.in-chat::after { display: none; }
      .header { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 0 var(--space-2); align-items: center; }
      .header:has(.origin > *) .sign { grid-row: span 2; align-self: start; }
      .header .origin { grid-column: span 2; }
      .header-end { gap: 2px; height: 22px; }
      .wide .answers { flex-flow: row wrap; }
      .wide .answers > input { flex: 1 1 200px; align-self: stretch; }
      .wide .answers > .buttons { flex: 0 1 270px; margin-left: auto; }
      .wide .answers > .modes { flex: 0 1 auto; max-width: 340px; }
      .answers > .row { max-width: 100%; }
      form.column { min-height: 0; }
      form > * { flex: none; }
      .sign { display: grid; place-content: center; flex: none; width: 30px; height: 30px; border-radius: 10px; background: var(--accent); color: var(--on-accent); }
      .sign.bad { background: var(--bad); color: var(--surface); }
      h2 { font-size: 15px; line-height: 1.3; }
      .details { flex: 0 1 auto; min-height: 0; margin: -3px; padding: 3px; overflow-y: auto; }
      .details > * { flex: none; }
      .notice.scroll-hint { padding-block: 2px; }
      .buttons button { flex: 1; min-height: 36px; }
      kbd { font: 500 10.5px var(--font); }
    `,
  ]

  @property({ attribute: false }) prompt!: PermissionPrompt
  @property({ type: Number }) queuedCount = 0
  @property({ type: Boolean }) wasObscured = false
  @property({ type: Boolean }) isWide = false
  @property({ type: Boolean }) isInChat = false
  @property({ type: Number }) expiresAt?: number
  @state() private isArmed = false
  @state() private hasScrolledToEnd = false
  @state() private isOverflowing = false
  @state() private hasHiddenCharacters = false
  /** Field errors are displayed from the first attempt to submit. */
  @state() private showsErrors = false
  @query('.bubble') private container?: HTMLElement
  @query('form') private form?: HTMLFormElement
  @query('.details') private details?: HTMLElement
  readonly #settings = new ServiceStateController(this, hostClient.getService<typeof settingsService>('settings'))
  readonly #desktop = new ServiceStateController(this, desktopClient)
  readonly #controls: PromptControls = {
    renderButton: (...args) => this.#renderButton(...args),
    send: (answer) => this.#send(answer),
    deny: (stopsTurn) => this.#deny(stopsTurn),
  }
  #pressedWhileArmed = false
  #armTimer?: number

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      const observer = new ResizeObserver(() => this.#measure())
      void this.updateComplete.then(() => {
        for (const element of [this.details, this.form]) if (element && this.isConnected) observer.observe(element)
      })
      return toDisposable(() => {
        this.#updateArming(false)
        observer.disconnect()
        if (!this.isInChat) queueMicrotask(releaseUnusedFocus)
      })
    })
  }

  override willUpdate(changed: PropertyValues<this>): void {
    // A change of width moves the buttons.
    if (changed.get('isWide') === undefined) return
    this.#updateArming(false)
    requestAnimationFrame(() => this.#measure())
  }

  #updateScrollState(): void {
    const { scrollHeight = 0, clientHeight = 0, scrollTop = 0 } = this.details ?? {}
    this.isOverflowing = scrollHeight > clientHeight + 1
    this.hasScrolledToEnd ||= scrollTop > 0 && scrollTop + clientHeight >= scrollHeight - 2
  }

  #measure(): void {
    const { container, details, form } = this
    if (!container || !details || !form) return
    const isDisplayed = container.offsetHeight > 0
    this.#updateArming(isDisplayed)
    this.#updateScrollState()
    this.hasHiddenCharacters = [
      details,
      ...[...details.querySelectorAll('bori-diff')].map((diff) => diff.shadowRoot),
    ].some((root) => root?.querySelector('mark'))
    const fixedHeight = container.offsetHeight - form.clientHeight + form.scrollHeight - details.clientHeight
    container.style.minHeight = `${fixedHeight + Math.min(details.scrollHeight, MIN_DETAILS_HEIGHT) - 1}px`
    if (this.isInChat || !this.isConnected) return
    document.body.style.setProperty('--prompt-height', `${fixedHeight + details.scrollHeight + 1}px`)
    void permissionsClient.call('reportVisibility', {
      id: this.prompt.id,
      isFullyVisible: isDisplayed && !this.isOverflowing,
    })
  }

  /** The input guard starts again each time the bubble is displayed, as after Hide or another prompt. */
  #updateArming(isDisplayed: boolean): void {
    if (isDisplayed) {
      this.#armTimer ??= setTimeout(() => {
        this.isArmed = true
      }, INPUT_GUARD_MS + 50)
      return
    }
    clearTimeout(this.#armTimer)
    this.#armTimer = undefined
    this.isArmed = false
    this.#pressedWhileArmed = false
  }

  override render(): unknown {
    const { prompt } = this
    const tool = prompt.kind === 'tool' ? prompt : undefined
    const isPlan = tool?.preview.kind === 'plan'
    const reasonLabel = isPlan ? messages.feedback() : messages.reason()
    // Approving a plan would discard the feedback that the user has typed.
    const hasFeedback = isPlan && this.#getReason().trim() !== ''
    return html`<div class="bubble ${this.isInChat ? 'in-chat' : ''} ${this.isWide ? 'wide' : ''}" role="alertdialog" aria-labelledby="title"><form
      class="column"
      novalidate
      @submit=${(event: Event) => event.preventDefault()}
      @input=${this.#handleInput}
      @keydown=${this.#handleKey}
      @pointerdown=${() => {
        this.#pressedWhileArmed = this.isArmed
      }}
    >
      ${this.#renderHeader()}
      ${renderTask(prompt)}
      ${prompt.kind === 'consent' ? renderRowSelector(prompt, this.form) : nothing}
      <div class="details column" role="group" aria-label=${messages.details()} tabindex=${this.isOverflowing ? 0 : nothing} @scroll=${this.#updateScrollState}>
        ${this.#renderDetails()}
      </div>
      ${this.hasHiddenCharacters ? html`<p class="notice bad small">${messages.hidden()}</p>` : nothing}
      ${this.isOverflowing && !this.hasScrolledToEnd ? html`<p class="scroll-hint notice attention small">${messages.scroll()}</p>` : nothing}
      ${this.wasObscured && !this.isOverflowing ? html`<p class="notice attention small">${messages.obscured()}</p>` : nothing}
      <div class="answers column">
        ${tool?.acceptsDenyReason ? html`<input name="reason" aria-label=${reasonLabel} placeholder=${reasonLabel} autocomplete="off" />` : nothing}
        ${tool ? renderWiderApprovals(tool, this.#controls, hasFeedback) : nothing}
        ${tool?.isReadOnly ? html`<p class="notice info small">${messages.readOnly()}</p>` : this.#renderButtons(hasFeedback)}
      </div>
      ${this.isInChat ? nothing : renderFooter(prompt, this.#controls, this.expiresAt)}
    </form></div>`
  }

  #renderHeader(): unknown {
    const { prompt, isWide } = this
    const tool = prompt.kind === 'tool' ? prompt : undefined
    const { icon, title } = getHeading(prompt)
    const canWiden =
      (isWide || this.isOverflowing || tool?.preview.kind === 'diff') && !this.#desktop.value?.isPetHidden
    const widthLabel = isWide ? messages.narrow() : messages.wide()
    return html`<div class="row header">
      <span class="sign ${tool?.warnings.length ? 'bad' : ''}">${renderIcon(icon, 17)}</span>
      <h2 id="title">${title}</h2>
      <div class="row header-end">
        ${this.queuedCount > 0 ? html`<span class="tag attention">${messages.queuedCount({ count: this.queuedCount })}</span>` : nothing}
        ${canWiden ? html`<button type="button" class="icon-only small" title=${widthLabel} aria-label=${widthLabel} @click=${this.#toggleWide}>${renderIcon(isWide ? Minimize2 : Maximize2, 15)}</button>` : nothing}
        ${prompt.kind === 'form' ? this.#renderButton('icon-only small', html`${renderIcon(X)}<span class="visually-hidden">${messages.cancel()}</span>`, () => this.#send({ choice: 'cancel' })) : nothing}
      </div>
      ${renderOrigin(prompt)}
    </div>`
  }

  async #toggleWide(): Promise<void> {
    if (this.isInChat) await permissionsClient.call('open', { id: this.prompt.id })
    await permissionsClient.call('setWide', { isWide: !this.isWide })
  }

  #renderDetails(): unknown {
    const { prompt } = this
    if (prompt.kind === 'consent') return renderConsent(prompt)
    if (prompt.kind === 'form')
      return renderElicitation(prompt, this.showsErrors ? (this.#readForm()?.errors ?? []) : [])
    return [
      prompt.preview.kind === 'questions' ? renderQuestions(prompt.preview.questions) : nothing,
      renderRequest(prompt),
    ]
  }

  #renderButtons(hasFeedback: boolean): unknown {
    const { prompt } = this
    const { confirmLabel, cancelLabel } = getButtonLabels(prompt)
    const hotkeys =
      isWindowed && prompt.kind === 'tool' && !this.isInChat && !hasFeedback
        ? this.#settings.value?.values.hotkeys
        : undefined
    const hasAllowHotkey = canAllowByHotkey(prompt) && !this.isOverflowing && this.#desktop.value?.hasAllowHotkey
    const isDenyPrimary = hasFeedback || (prompt.kind === 'tool' && prompt.defaultToNo)
    const renderLabel = (label: string, hotkey?: string | false): unknown =>
      html`${label} ${hotkey ? html`<kbd aria-hidden="true">${hotkey}</kbd>` : nothing}`
    return html`<div class="row buttons">
      ${this.#renderButton(isDenyPrimary ? 'primary' : '', renderLabel(hasFeedback ? messages.sendFeedback() : cancelLabel, hotkeys?.deny), () => this.#deny())}
      ${confirmLabel === undefined ? nothing : this.#renderButton(isDenyPrimary ? '' : 'primary', renderLabel(confirmLabel, hasAllowHotkey && hotkeys?.allow), () => this.#approve(), hasFeedback || !this.#getApproval())}
    </div>`
  }

  #renderButton(className: string, label: unknown, onPress: () => unknown, isDisabled = false): unknown {
    // `detail` is 0 for a keyboard click. The second click of a double click targeted the previous prompt.
    const handleClick = ({ detail }: MouseEvent): void => {
      if (detail === 0 || (detail === 1 && this.#pressedWhileArmed)) onPress()
    }
    return html`<button type="button" class=${className} ?disabled=${!this.isArmed || isDisabled} @click=${handleClick}>${label}</button>`
  }

  #getValues(): FormData {
    return new FormData(this.form ?? undefined)
  }

  #readForm(): ReturnType<typeof readForm> | undefined {
    const { prompt, form } = this
    return prompt.kind === 'form' && prompt.body.kind === 'fields' && form
      ? readForm(prompt.body.fields, form)
      : undefined
  }

  /** Returns undefined while a consent or a question lacks a selection. */
  #getApproval(): PromptResponse | undefined {
    const { prompt } = this
    if (prompt.kind === 'form') return { choice: 'allow', content: this.#readForm()?.content }
    if (prompt.kind === 'consent') {
      const rows = this.#getValues().getAll('row').map(String)
      return rows.length > 0 || !prompt.rows?.length ? { choice: 'allow', rows } : undefined
    }
    if (prompt.preview.kind !== 'questions') return { choice: 'allow' }
    const answers = readAnswers(prompt.preview.questions, this.#getValues())
    return answers && { choice: 'allow', answers }
  }

  #approve(): void {
    const { prompt } = this
    const url = prompt.kind === 'form' && prompt.body.kind === 'url' ? prompt.body.url : undefined
    if (this.#readForm()?.errors.some(Boolean)) void this.#showErrors()
    else this.#send(this.#getApproval(), url === undefined ? undefined : () => desktopClient.call('openLink', { url }))
  }

  #getReason(): string {
    return String(this.#getValues().get('reason') ?? '')
  }

  #deny(stopsTurn?: boolean): void {
    this.#send({ choice: 'deny', reason: this.#getReason(), stopsTurn })
  }

  async #showErrors(): Promise<void> {
    this.showsErrors = true
    await this.updateComplete
    const field = this.details?.querySelector('.field:has(.error)')
    field?.querySelector<HTMLElement>('input, select')?.focus()
    field?.scrollIntoView({ block: 'nearest' })
    this.#measure()
  }

  #handleInput({ target }: Event): void {
    if (target instanceof HTMLInputElement) enforceSingleChoice(target)
    this.requestUpdate()
  }

  #handleKey(event: KeyboardEvent): void {
    const field = event.target instanceof HTMLInputElement ? event.target : undefined
    if (event.repeat && (event.key === 'Enter' || !field) && ['Enter', ' '].includes(event.key)) event.preventDefault()
    else if (field?.name === 'reason' && isSendKey(event)) this.#deny()
    else if (field && field.name !== 'row' && isSendKey(event)) this.#approve()
  }

  /** If `beforeSend` rejects, `answer` is not sent. */
  #send(answer: PromptResponse | undefined, beforeSend?: () => Promise<void>): void {
    if (!answer || !this.isArmed) return
    this.isArmed = false
    const sendAnswer = async (): Promise<void> => {
      await beforeSend?.()
      await permissionsClient.call('answer', { id: this.prompt.id, answer })
    }
    void toastOnError(sendAnswer()).then(() => {
      this.isArmed = this.isConnected
    })
  }
}
