import '../android/phone-capabilities.ts'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import { ClipboardPaste, FolderOpen, LoaderCircle, MegaphoneOff, MessageCircle, PhoneOutgoing, Play } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { isPending } from '../../common/phone-format.ts'
import type {
  DeviceInboxId,
  LedgerEntry,
  PhoneOverview,
  ScanCounts,
  ScanView,
  SpamReport,
  TargetSelector,
  TargetView,
} from '../../protocol/phone.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { ignoreRepeatedActivation } from '../common/keys.ts'
import '../common/remove-button.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { showToast, toastOnError } from '../common/toast.ts'
import { callStyles } from './call-views.ts'
import { inboxButtonLabels, listMessages, messages } from './page-messages.ts'
import { formatLocalDate, renderCallRow, renderLinkRow, renderTargetRow, renderUnclearRow, rowStyles } from './rows.ts'
import { phoneClient } from './service.ts'
import './spam-report.ts'
import { scanFiles } from './upload.ts'

type AdsTab = 'numbers' | 'links' | 'unclear' | 'calls'

const PAGE_SIZE = 60

const requestCalls = (targets?: TargetSelector[], practice = false): unknown =>
  toastOnError(phoneClient.call('requestCalls', { targets, practice }))

const renderPracticeButton = (): unknown =>
  html`<button class="practice quiet small" @click=${() => requestCalls(undefined, true)}>${renderIcon(Play, 13)}${messages.practice()}</button>`

@customElement('bori-ads')
export class AdsPage extends LitElement {
  static override styles = [
    baseStyles,
    pageStyles,
    callStyles,
    rowStyles,
    css`
      .empty { margin: auto auto 0; padding: var(--space-3) 0 0; }
      .badge { display: grid; place-content: center; width: 56px; height: 56px; border-radius: 18px; background: var(--accent-soft); color: var(--accent-ink); }
      .hints { align-items: center; margin: 0 auto auto; max-width: 320px; text-align: center; }
      .counts { margin-top: calc(-1 * var(--space-2)); }
      .practice { align-self: center; }
      .sources { flex-wrap: wrap; }
      .sources.first { display: grid; grid-template-columns: 1fr 1fr; align-self: center; min-width: 280px; }
      .sources.first > .primary { grid-column: 1 / -1; }
      .sources.first > .primary + :last-of-type { grid-column: 1 / -1; }
      .tabs { gap: 2px; padding: 3px; border-radius: 10px; background: var(--sunken); }
      .tabs button { flex: 1; gap: 4px; min-height: 28px; padding: 0 6px; border-color: transparent; background: none; color: var(--muted); font-size: 13px; }
      .tabs button[aria-pressed='true'] { border-color: var(--line); background: var(--surface); color: var(--ink); }
      .tabs span { font-weight: 400; }
      .empty-list { padding: var(--space-5); text-align: center; }
      textarea { height: 96px; padding: var(--space-2) 10px; resize: none; }
      form .row { justify-content: flex-end; }
    `,
  ]

  @property() tab: AdsTab = 'numbers'
  @state() private overview?: PhoneOverview
  @state() private progressText = ''
  @state() private errorMessage = ''
  @state() private isPasteFormOpen = false
  @state() private isCalling = false
  @state() private visibleRowCount = PAGE_SIZE
  @state() private openReport?: { key: string; report: SpamReport }
  @query('input[type=file]') private fileInput?: HTMLInputElement
  @query('textarea') private pasteInput?: HTMLTextAreaElement
  #overviewRequestCount = 0

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      let loadedStateKey: string | undefined
      return phoneClient.watch(({ revision, batch }) => {
        this.isCalling = batch?.step.kind === 'calling' && batch.line !== 'practice'
        if (loadedStateKey !== `${revision} ${this.isCalling}`) void this.#loadOverview()
        loadedStateKey = `${revision} ${this.isCalling}`
      })
    })
    this.addEventListener('drop', ({ dataTransfer }) => this.#openFiles([...(dataTransfer?.files ?? [])]))
  }

  override render(): unknown {
    const { overview } = this
    const errors = [this.errorMessage, ...(overview?.errors.slice(0, 3) ?? [])].filter(Boolean)
    const notices = html`${errors.map((errorMessage) => html`<p class="notice bad" role="alert">${errorMessage}</p>`)}
      ${this.progressText ? html`<p class="notice row spin" role="status">${renderIcon(LoaderCircle)}${this.progressText}</p>` : nothing}`
    if (!overview) return notices
    const { scan, calls } = overview
    if (!scan && calls.length === 0) {
      return html`<div class="empty"><span class="badge">${renderIcon(MegaphoneOff, 28)}</span><h2>${messages.emptyTitle()}</h2><p>${messages.emptyDescription()}</p></div>
        ${this.#renderSources(overview, true)} ${notices}
        <bori-phone-capabilities></bori-phone-capabilities>
        <div class="column hints">
          <p class="muted small">${messages.fileHint()}</p>
          ${renderPracticeButton()}
        </div>`
    }
    return html`${scan ? renderScanSummary(scan) : nothing} ${this.#renderSources(overview, false)} ${notices} <bori-phone-capabilities .isCompact=${Boolean(scan)}></bori-phone-capabilities> ${this.#renderLists(overview)}`
  }

  async #loadOverview(): Promise<void> {
    try {
      const requestCount = ++this.#overviewRequestCount
      const overview = await phoneClient.call('getOverview', { callLimit: this.visibleRowCount })
      if (requestCount === this.#overviewRequestCount) this.overview = overview
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
  }

  async #runTask(progressText: string, task: () => Promise<unknown>): Promise<void> {
    if (this.progressText) return
    this.progressText = progressText
    this.errorMessage = ''
    try {
      await task()
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
    this.progressText = ''
  }

  #runScan(task: () => Promise<ScanCounts>): void {
    void this.#runTask(messages.scanning(), async () => {
      const counts = await task()
      this.errorMessage = counts.warning ?? ''
      if (counts.ads === 0) throw new Error(counts.warning ?? listMessages.notFound())
      showToast(listMessages.found(counts))
      this.isPasteFormOpen = false
      this.openReport = undefined
      this.#selectTab('numbers')
    })
  }

  #openFiles(files: File[]): void {
    if (files.length === 0) return
    this.#runScan(() =>
      scanFiles(files, (fraction) => {
        this.progressText = fraction < 1 ? messages.copying({ fraction }) : messages.scanning()
      }),
    )
  }

  #selectTab(tab: AdsTab): void {
    this.tab = tab
    this.visibleRowCount = PAGE_SIZE
  }

  #renderSources({ availableInboxIds }: PhoneOverview, isEmptyState: boolean): unknown {
    const isBusy = Boolean(this.progressText)
    const [primaryClass, secondaryClass] = isEmptyState ? ['primary', ''] : ['small', 'small']
    const handleFileChange = ({ target }: Event): void => {
      const input = target as HTMLInputElement
      this.#openFiles([...(input.files ?? [])])
      input.value = ''
    }
    const togglePasteForm = async (): Promise<void> => {
      this.isPasteFormOpen = !this.isPasteFormOpen
      await this.updateComplete
      this.pasteInput?.focus()
    }
    const handlePasteSubmit = (event: Event): void => {
      event.preventDefault()
      // Truncated to one character over the host's limit: the host then reports the error, and the message size limit
      // of the connection is not exceeded.
      this.#runScan(async () => {
        const counts = await phoneClient.call('scanInbox', { text: this.pasteInput?.value.slice(0, 1_000_001) ?? '' })
        if (counts.ads > 0) this.pasteInput?.form?.reset()
        return counts
      })
    }
    const renderInboxButton = (inbox: DeviceInboxId, index: number): unknown =>
      html`<button class=${index === 0 ? primaryClass : secondaryClass} ?disabled=${isBusy} @click=${() => this.#runScan(() => phoneClient.call('scanInbox', { inbox }))}>${renderIcon(MessageCircle, 15)}${inboxButtonLabels[inbox]()}</button>`
    return html`<div class="row sources ${isEmptyState ? 'first' : ''}">
        ${availableInboxIds.map(renderInboxButton)}
        <button class=${availableInboxIds.length > 0 ? secondaryClass : primaryClass} title=${messages.fileHint()} ?disabled=${isBusy} @click=${() => this.fileInput?.click()}>${renderIcon(FolderOpen, 15)}${messages.file()}</button>
        <button class=${secondaryClass} aria-expanded=${this.isPasteFormOpen} @click=${togglePasteForm}>${renderIcon(ClipboardPaste, 15)}${messages.paste()}</button>
        <input type="file" multiple hidden @change=${handleFileChange} />
      </div>
      <form class="column" ?hidden=${!this.isPasteFormOpen} @submit=${handlePasteSubmit}>
        <textarea required aria-label=${messages.pasteLabel()} placeholder="(광고) … 무료수신거부 080-…"></textarea>
        <div class="row">
          <button type="button" @click=${togglePasteForm}>${commonMessages.cancel()}</button>
          <button class="primary" ?disabled=${isBusy}>${messages.findNumber()}</button>
        </div>
      </form>`
  }

  #renderTarget(target: TargetView): unknown {
    const { number, key } = target
    const report = target.hasEvidence && this.openReport?.key === key ? this.openReport.report : undefined
    const toggleReport = async (): Promise<void> => {
      const nextReport = report ? undefined : await toastOnError(phoneClient.call('getSpamReport', { number, key }))
      this.openReport = nextReport && { key, report: nextReport }
    }
    return renderTargetRow(
      target,
      {
        call: () => requestCalls([{ number, key }]),
        undo: () => toastOnError(phoneClient.call('undoOptOuts', { number, key })),
        toggleReport,
      },
      report && html`<bori-spam-report .report=${report} number=${number} @close=${toggleReport}></bori-spam-report>`,
    )
  }

  #renderLists({ scan, calls, callCount }: PhoneOverview): unknown {
    const { targets = [], links = [], unclear = [] } = scan ?? {}
    const sortedTargets = targets.toSorted(
      (a, b) => Number(!a.optOutStatus?.stillSending) - Number(!b.optOutStatus?.stillSending),
    )
    // A row keeps its element, and so its focus and expansion, when rows are added above it.
    const rows: Record<AdsTab, { key: string | number; render(): unknown }[]> = {
      numbers: sortedTargets.map((target) => ({ key: target.key, render: () => this.#renderTarget(target) })),
      links: links.map((ad, key) => ({ key, render: () => renderLinkRow(ad) })),
      unclear: unclear.map((ad, key) => ({ key, render: () => renderUnclearRow(ad) })),
      calls: calls.map((call, index) => ({
        key: call.id,
        render: () => renderCall(call, index === 0 && this.isCalling),
      })),
    }
    const getRowCount = (name: AdsTab): number => (name === 'calls' ? callCount : rows[name].length)
    const tab = scan ? this.tab : 'calls'
    const list = rows[tab]
    const emptyMessages = {
      numbers: messages.noNumbers,
      links: messages.noLinks,
      unclear: messages.noUnclear,
      calls: messages.noCalls,
    }
    const nextPageSize = Math.min(getRowCount(tab) - this.visibleRowCount, 4 * PAGE_SIZE)
    const showMoreRows = (): void => {
      this.visibleRowCount += nextPageSize
      if (tab === 'calls') void this.#loadOverview()
    }
    return html`<div class="row tabs" role="group" aria-label=${messages.lists()} ?hidden=${!scan}>
        ${(Object.keys(rows) as AdsTab[]).map(
          (name) =>
            html`<button aria-pressed=${name === tab} @click=${() => this.#selectTab(name)}>${messages[name]()} <span class="digits">${getRowCount(name)}</span></button>`,
        )}
      </div>
      ${list.length === 0 ? html`<p class="empty-list muted">${emptyMessages[tab]()}</p>` : this.#renderTabDescription(tab)}
      <ul class="column" aria-label=${messages[tab]()} @keydown=${ignoreRepeatedActivation}>${repeat(
        list.slice(0, this.visibleRowCount),
        (row) => row.key,
        (row) => row.render(),
      )}</ul>
      ${nextPageSize > 0 ? html`<button @click=${showMoreRows}>${messages.showMore({ count: nextPageSize })}</button>` : nothing}
      ${tab === 'calls' ? renderPracticeButton() : nothing}`
  }

  #renderTabDescription(tab: AdsTab): unknown {
    if (tab === 'links') return html`<p class="muted small">${messages.aboutLinks()}</p>`
    if (tab !== 'unclear') return nothing
    const resolveUnclearAds = (): unknown =>
      this.#runTask(messages.asking(), async () =>
        showToast(messages.resolved({ count: await phoneClient.call('resolveUnclearAds') })),
      )
    return html`<div class="row">
      <p class="grow muted small">${messages.aboutUnclear()}</p>
      <button class="small" ?disabled=${Boolean(this.progressText)} @click=${resolveUnclearAds}>${messages.askClaude()}</button>
    </div>`
  }
}

function renderCall(call: LedgerEntry, isInProgress: boolean): unknown {
  const { id, number, code, undoneAt } = call
  return renderCallRow(call, isInProgress, {
    call: () => requestCalls([{ number, code }]),
    toggleUndone: () => toastOnError(phoneClient.call('setCallUndone', { id, isUndone: !undoneAt })),
  })
}

function renderScanSummary({ targets, ads, unreadable, scannedAt }: ScanView): unknown {
  const pendingTargets = targets.filter(isPending)
  return html`<div class="row">
      <h2 class="grow">${messages.active({ count: pendingTargets.filter((target) => target.active).length })}</h2>
      <button class="primary" ?hidden=${pendingTargets.length === 0} @click=${() => requestCalls()}>${renderIcon(PhoneOutgoing, 15)}${messages.stopAll()}</button>
    </div>
    <div class="row counts">
      <p class="grow muted small">${listMessages.summary({ ads, date: formatLocalDate(scannedAt) })}</p>
      <bori-remove-button .label=${listMessages.clear()} .confirmLabel=${listMessages.clearQuestion()} @remove=${() => toastOnError(phoneClient.call('clearAdList'))}></bori-remove-button>
    </div>
    ${unreadable > 0 ? html`<p class="notice attention small">${messages.unreadable({ count: unreadable })}</p>` : nothing}`
}
