import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { CalendarClock, ChevronRight, type IconNode, Pause, Pencil, Play, Square, Zap } from 'lucide'
import { scheduleLabels } from '../../common/schedule-labels.ts'
import type { JobAction, JobView, RunView } from '../../protocol/schedule.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import '../common/markdown.ts'
import { commonMessages } from '../common/common-messages.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import './job-form.ts'
import type { JobForm } from './job-form.ts'
import { listStyles } from './list-styles.ts'
import '../common/remove-button.ts'
import { messages } from './messages.ts'
import { JOB_KIND_ICONS, scheduleClient } from './service.ts'

const STATUS_CLASSES = {
  paused: '',
  waiting: 'attention',
  running: 'info',
  unfinished: 'bad',
  failed: 'bad',
  stopped: '',
}

const renderStatusTag = (status: keyof typeof STATUS_CLASSES): unknown =>
  html`<span class="tag ${STATUS_CLASSES[status]}">${scheduleLabels[status]()}</span>`

function renderIconButton(iconNode: IconNode, label: string, onClick: () => unknown): unknown {
  return html`<button class="icon-only small" title=${label} aria-label=${label} @click=${onClick}>${renderIcon(iconNode, 15)}</button>`
}

function renderJobRow(
  { id, kind, text, when, repeats, nextInWords, folder, status, error }: JobView,
  onEdit: () => void,
): unknown {
  const createActionHandler = (action: JobAction) => () => toastOnError(scheduleClient.call('change', { id, action }))
  const pauseButton =
    status === 'paused'
      ? renderIconButton(Play, messages.resume(), createActionHandler('resume'))
      : renderIconButton(Pause, messages.pause(), createActionHandler('pause'))
  const runButton =
    status === 'running'
      ? renderIconButton(Square, messages.stop(), () => scheduleClient.call('stop'))
      : renderIconButton(Zap, messages.run(), createActionHandler('run'))
  return html`<li class="item" aria-labelledby="job-${id}">
    <span class="sign ${status === 'paused' ? '' : 'lit'}" role="img" aria-label=${scheduleLabels[kind]()} title=${scheduleLabels[kind]()}>${renderIcon(JOB_KIND_ICONS[kind])}</span>
    <div class="grow">
      <p id="job-${id}" class="job-text" title=${text}>${text}</p>
      <p class="small muted">${when}</p>
      ${status !== 'scheduled' ? renderStatusTag(status) : repeats && nextInWords ? html`<p class="small muted">${messages.next({ time: nextInWords })}</p>` : nothing}
      ${error ? html`<p class="small error">${error}</p>` : folder ? html`<p class="small muted one-line" title=${folder}>${folder}</p>` : nothing}
    </div>
    <div class="row actions">
      ${kind === 'prompt' ? runButton : nothing} ${repeats || status === 'paused' ? pauseButton : nothing}
      ${renderIconButton(Pencil, messages.edit(), onEdit)}
      <bori-remove-button @remove=${createActionHandler('remove')}></bori-remove-button>
    </div>
  </li>`
}

@customElement('bori-schedule')
export class SchedulePage extends LitElement {
  static override styles = [
    baseStyles,
    pageStyles,
    listStyles,
    css`
      .job-text { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 3; font-weight: 600; }
      .error { color: var(--bad); overflow-wrap: anywhere; }
      .entry { padding: var(--space-2) var(--space-3); }
      .entry > .icon { color: var(--muted); }
      .entry p + p { line-height: 1.3; }
      summary { border-radius: var(--radius); cursor: pointer; }
      [open] summary > .icon:last-child { rotate: 90deg; }
      .report { align-items: flex-start; padding: 0 var(--space-3) var(--space-3) 35px; }
      .report bori-markdown { max-width: 100%; }
      .empty h3 { font-size: var(--text-large); }
      .empty { padding-inline: 0; }
      .empty p { margin-bottom: var(--space-2); }
      .empty button { border-color: var(--line); border-radius: 99px; color: var(--ink); font-size: 13px; font-weight: 450; white-space: normal; }
    `,
  ]

  /** The id of the run whose report is expanded. */
  @property() runId?: string
  @query('bori-job-form') private form!: JobForm
  @state() private editedJobId?: string
  readonly #schedule = new ServiceStateController(this, scheduleClient)
  /** Reports are rendered lazily, when first expanded. */
  readonly #openedRunIds = new Set<string>()
  #shownRunId?: string

  override render(): unknown {
    if (!this.#schedule.value) return html`<p class="empty" role="status">${commonMessages.loading()}</p>`
    const { jobs, runs, readError, writeError } = this.#schedule.value
    if (readError) return html`<p class="notice bad" role="alert">${readError}</p>`
    const renderSection = (title: string, items: unknown): unknown =>
      html`<section><h2>${title}</h2><ul class="card">${items}</ul></section>`
    return html`<bori-job-form></bori-job-form>
      ${writeError ? html`<p class="notice attention" role="alert">${writeError}</p>` : nothing}
      ${
        jobs.length > 0
          ? renderSection(
              messages.upcoming(),
              renderKeyedList(
                jobs,
                ({ id }) => id,
                (job) => this.#renderJob(job),
              ),
            )
          : nothing
      }
      ${
        runs.length > 0
          ? renderSection(
              messages.log(),
              renderKeyedList(
                runs,
                ({ id }) => id,
                (run) => this.#renderRun(run),
              ),
            )
          : nothing
      }
      ${jobs.length + runs.length === 0 ? this.#renderEmptyState() : nothing}`
  }

  override updated(): void {
    const details = this.runId !== this.#shownRunId && this.shadowRoot?.getElementById(this.runId ?? '')
    if (!(details instanceof HTMLDetailsElement)) return
    this.#shownRunId = this.runId
    details.open = true
    requestAnimationFrame(() => details.scrollIntoView())
  }

  #renderJob(job: JobView): unknown {
    if (job.id !== this.editedJobId) {
      return renderJobRow(job, () => {
        this.editedJobId = job.id
      })
    }
    const closeEditor = async (): Promise<void> => {
      this.editedJobId = undefined
      await this.updateComplete
      this.renderRoot
        .querySelector<HTMLElement>(`[aria-labelledby="job-${CSS.escape(job.id)}"] [title="${messages.edit()}"]`)
        ?.focus()
    }
    return html`<li aria-label=${job.text}><bori-job-form .job=${job} @close=${closeEditor}></bori-job-form></li>`
  }

  #renderEmptyState(): unknown {
    return html`<div class="empty">
      ${renderIcon(CalendarClock, 32)}
      <h3 aria-level="2">${messages.emptyTitle()}</h3>
      <p>${messages.emptyBody()}</p>
      ${[messages.promptExample(), messages.weeklyExample()].map((example) => html`<button @click=${() => this.form.fill(example)}>${example}</button>`)}
    </div>`
  }

  #renderRun({ id, kind, text, atInWords, late, outcome, report }: RunView): unknown {
    const heading = html`${renderIcon(JOB_KIND_ICONS[kind], 15)}
      <div class="grow">
        <p class=${kind === 'prompt' ? 'one-line' : ''} title=${text}>${text}</p>
        <p class="small muted">${atInWords}${late ? ` · ${scheduleLabels.late()}` : ''}</p>
      </div>
      ${outcome === 'done' ? nothing : renderStatusTag(outcome)}`
    if (!report) return html`<li><div class="entry row">${heading}</div></li>`
    const handleToggle = (): void => {
      this.#openedRunIds.add(id)
      this.requestUpdate()
    }
    return html`<li><details id=${id} @toggle=${handleToggle}>
      <summary class="entry row">${heading}${renderIcon(ChevronRight, 15)}</summary>
      <div class="report column">
        ${this.#openedRunIds.has(id) ? html`<bori-markdown .text=${report}></bori-markdown>` : nothing}
        <button class="small" @click=${() => toastOnError(scheduleClient.call('openRun', { id }))}>${messages.openChat()}</button>
      </div>
    </details></li>`
  }
}
