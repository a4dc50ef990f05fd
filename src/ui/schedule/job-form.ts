import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { CalendarClock, Check, LoaderCircle, Repeat, X } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { scheduleLabels } from '../../common/schedule-labels.ts'
import type { JobKind, JobPreview, JobRequest, JobView } from '../../protocol/schedule.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { isComposing, isSendKey } from '../common/keys.ts'
import { baseStyles } from '../common/styles.ts'
import { messages } from './messages.ts'
import { JOB_KIND_ICONS, scheduleClient } from './service.ts'

type FormStatus =
  | { type: 'empty' | 'needsClaude' | 'interpreting' }
  | { type: 'ready'; preview: JobPreview }
  | { type: 'saved'; when: string }
  /** An error is highlighted only once the user has submitted. */
  | { type: 'error'; message: string; isSubmitted: boolean }

/** Adds a job from one sentence or, given `job`, edits it. Shows what will be saved as the user types. Emits `close`. */
@customElement('bori-job-form')
export class JobForm extends LitElement {
  static override styles = [
    baseStyles,
    css`
      textarea { max-height: 140px; padding: 7px 10px; resize: none; field-sizing: content; }
      form.editing { border: 0; background: none; }
      .field { display: grid; gap: 3px; }
      .field > span { padding: 0 2px; color: var(--muted); font-size: var(--text-small); font-weight: 600; }
      #status { display: grid; align-content: start; gap: 2px; min-height: 38px; padding: 0 2px; }
      .line { align-items: flex-start; gap: 6px; }
      .line .icon { margin-top: 2px; }
      .accent { color: var(--accent-ink); font-weight: 600; }
      .job-text { min-width: 0; font-weight: 600; white-space: pre-wrap; }
      .detail { padding-left: 20px; color: var(--muted); }
      .error { color: var(--bad); }
      .footer { flex-wrap: wrap; column-gap: 0; }
      .buttons { gap: var(--space-1); margin-left: auto; }
      .kinds { display: flex; gap: 2px; padding: 2px; border-radius: 10px; background: var(--sunken); }
      .kinds label { position: relative; gap: 5px; padding: 5px 10px; border-radius: var(--radius-small); color: var(--muted); font-size: var(--text-small); font-weight: 600; cursor: pointer; white-space: nowrap; }
      .kinds input[type='radio'] { position: absolute; inset: 0; width: 100%; height: 100%; border: 0; background: none; appearance: none; cursor: inherit; }
      .kinds label:has(:checked) { background: var(--surface); color: var(--ink); box-shadow: 0 0 0 1px var(--line); }
    `,
  ]

  @property({ attribute: false }) job?: JobView
  @query('textarea') private textInput!: HTMLTextAreaElement
  /** Holds only the fields that the user has set. It is replaced on each change, which invalidates pending replies. */
  @state() private request: JobRequest = {}
  @state() private status: FormStatus = { type: 'empty' }
  #isSubmitting = false

  fill(sentence: string): void {
    this.textInput.value = sentence
    this.textInput.focus()
    void this.#setRequest({ text: sentence })
  }

  override firstUpdated(): void {
    if (!this.job) return
    this.request = { id: this.job.id }
    this.renderRoot.querySelector<HTMLElement>(this.job.error ? '#directory' : 'textarea')?.focus()
    this.scrollIntoView({ block: 'center' })
  }

  override render(): unknown {
    const { job, request, status } = this
    const kind = request.kind ?? (status.type === 'ready' ? status.preview.kind : job?.kind) ?? 'reminder'
    const needsClaude = status.type === 'needsClaude' || status.type === 'interpreting'
    const textInput = html`<textarea
      rows="1"
      aria-label=${job ? messages.text() : messages.sentence()}
      aria-describedby="status"
      placeholder=${job ? '' : messages.placeholder()}
      .defaultValue=${job?.text ?? ''}
      @input=${this.#handleInput('text')}
      @keydown=${(event: KeyboardEvent) => isSendKey(event) && !event.repeat && this.#submit(event)}
    ></textarea>`
    return html`<form class="card column ${job ? 'editing' : ''}" @submit=${this.#submit} @keydown=${this.#handleKeyDown}>
      ${job ? this.#renderFields(job, kind, textInput) : textInput}
      <div id="status" class="small" role="status">${this.#renderStatus()}</div>
      <div class="row footer">
        <div class="kinds" role="radiogroup" aria-label=${messages.kind()}>
          ${(['reminder', 'prompt'] as const).map(
            (value) => html`<label class="row">
              <input type="radio" name="kind" .checked=${value === kind} @change=${() => this.#setKind(value)} />
              ${renderIcon(JOB_KIND_ICONS[value], 13)}${scheduleLabels[value]()}
            </label>`,
          )}
        </div>
        <div class="row buttons">
          ${job ? html`<button type="button" class="icon-only" title=${commonMessages.cancel()} aria-label=${commonMessages.cancel()} @click=${this.#close}>${renderIcon(X)}</button>` : nothing}
          <button class="primary" ?disabled=${status.type !== 'ready' && status.type !== 'needsClaude'}>
            ${needsClaude ? messages.askClaude() : job ? messages.save() : messages.add()}
          </button>
        </div>
      </div>
    </form>`
  }

  #renderFields(job: JobView, kind: JobKind, textInput: unknown): unknown {
    return html`<label class="field"><span>${messages.text()}</span>${textInput}</label>
      <label class="field"><span>${messages.when()}</span><input placeholder=${job.when} @input=${this.#handleInput('when')} /></label>
      ${
        kind === 'prompt'
          ? html`<label class="field"><span>${messages.directory()}</span>
              <input id="directory" spellcheck="false" placeholder=${messages.defaultDirectory()} value=${job.folder ?? ''} @input=${this.#handleInput('directory')} />
            </label>`
          : nothing
      }`
  }

  #renderStatus(): unknown {
    const { status, job } = this
    switch (status.type) {
      case 'empty':
        return html`<p class=${job?.error ? 'error' : 'muted'}>${job ? (job.error ?? messages.editHint()) : messages.hint()}</p>`
      case 'needsClaude':
        return html`<p class="muted">${messages.needsClaude()}</p>`
      case 'interpreting':
        return html`<p class="row line muted spin">${renderIcon(LoaderCircle, 14)}${messages.interpreting()}</p>`
      case 'error':
        return html`<p class=${status.isSubmitted ? 'error' : 'muted'}>${status.message}</p>`
      case 'saved':
        return html`<p class="row line accent">${renderIcon(Check, 14)}${messages.added({ when: status.when })}</p>`
      case 'ready': {
        const { kind, text: jobText, when, repeats, upcoming, folder } = status.preview
        return html`${job ? nothing : html`<p class="row line">${renderIcon(JOB_KIND_ICONS[kind], 14)}<span class="job-text">${jobText}</span></p>`}
          <p class="row line accent">${renderIcon(repeats ? Repeat : CalendarClock, 14)}${when}</p>
          ${repeats ? upcoming.map((time) => html`<p class="detail">${time}</p>`) : nothing}
          ${folder && !job ? html`<p class="detail one-line" title=${folder}>${folder}</p>` : nothing}
          <p class="detail">${kind === 'prompt' ? messages.promptCostHint() : messages.reminderCostHint()}</p>`
      }
    }
  }

  #handleInput(field: 'text' | 'when' | 'directory'): (event: Event) => void {
    return ({ target }) => {
      const { value } = target as HTMLInputElement
      const affectsTime = field === (this.job ? 'when' : 'text')
      const interpretation = affectsTime ? undefined : this.request.interpretation
      void this.#setRequest({ ...this.request, [field]: field === 'when' ? value.trim() : value, interpretation })
    }
  }

  #setKind(kind: JobKind): void {
    // The directory field is rendered anew, with the job's own value, when the kind returns to `prompt`.
    void this.#setRequest({ ...this.request, kind, directory: undefined })
  }

  /** Ignores key repeat, so that a held Enter cannot save Claude's interpretation before the user sees it. */
  #handleKeyDown(event: KeyboardEvent): void {
    if (event.repeat && event.key === 'Enter') event.preventDefault()
    if (!this.job || event.key !== 'Escape' || isComposing(event)) return
    event.preventDefault()
    this.#close()
  }

  #close(): void {
    this.dispatchEvent(new Event('close'))
  }

  async #setRequest(request: JobRequest, isSubmitted = false): Promise<void> {
    this.request = request
    let status: FormStatus = { type: 'empty' }
    try {
      if (this.job || request.text?.trim()) {
        const preview = await scheduleClient.call('preview', request)
        status = preview ? { type: 'ready', preview } : { type: 'needsClaude' }
      }
    } catch (error) {
      status = { type: 'error', message: getErrorMessage(error), isSubmitted }
    }
    if (request === this.request) this.status = status
  }

  /**
   * Saves a request that the grammar parses. Claude's interpretation is only previewed; a second submission saves it.
   */
  async #submit(event: Event): Promise<void> {
    event.preventDefault()
    const { request } = this
    if (this.#isSubmitting || !(this.job || request.text?.trim())) return
    this.#isSubmitting = true
    try {
      if (await scheduleClient.call('preview', request)) await this.#save(request)
      else {
        this.status = { type: 'interpreting' }
        const interpretation = await scheduleClient.call('interpret', request)
        if (request === this.request) await this.#setRequest({ ...request, interpretation }, true)
      }
    } catch (error) {
      if (request === this.request) this.status = { type: 'error', message: getErrorMessage(error), isSubmitted: true }
    }
    this.#isSubmitting = false
  }

  async #save(request: JobRequest): Promise<void> {
    const { when } = await scheduleClient.call('save', request)
    if (this.job) this.#close()
    else if (request === this.request) {
      this.fill('')
      this.status = { type: 'saved', when }
    }
  }
}
