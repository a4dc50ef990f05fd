import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { History, LoaderCircle, SearchX } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { queryMessages } from '../../common/history-messages.ts'
import { getMessages } from '../../common/localization.ts'
import { createTermPattern, parseSearchTerms } from '../../common/search-terms.ts'
import type { HistoryHit, HistoryResults, IndexStatus } from '../../protocol/history.ts'
import type { RecentProject } from '../../protocol/projects.ts'
import { MAX_QUERY_LENGTH } from '../../protocol/search-limits.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { isComposing } from '../common/keys.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { formatClockTime, formatDayLabel } from './dates.ts'
import { entryStyles, highlightStyles, renderHighlightedText, renderOrigin } from './entry-views.ts'
import './reader.ts'
import './search-bar.ts'
import type { HistoryFilter } from './search-bar.ts'
import { historyClient } from './service.ts'

const messages = getMessages('history', 'historyPage')

const PAGE_SIZE = 30
/** With fewer conversations to index, the progress bar would only flash. */
const MIN_PROGRESS_TOTAL = 20

@customElement('bori-history')
export class HistoryPage extends LitElement {
  static override styles = [
    baseStyles,
    highlightStyles,
    entryStyles,
    css`
      :host, .search-view { display: flex; flex-direction: column; height: 100%; }
      bori-history-search { padding: var(--space-3) var(--space-4) var(--space-2); }
      .notice { margin: 0 var(--space-4) var(--space-2); font-size: 13px; }
      .notice button { color: var(--ink); }
      .results { display: flex; flex-direction: column; flex: 1; min-height: 0; padding: 0 var(--space-2) var(--space-2); overflow-y: auto; }
      .results > h2 { padding: var(--space-3) var(--space-2) 2px; color: var(--muted); font-size: var(--text-small); }
      button.hit { flex-direction: column; align-items: stretch; gap: 1px; padding: var(--space-2); border: 0; background: none; font-weight: 400; text-align: left; white-space: normal; outline-offset: -2px; }
      button.hit:hover:enabled { background: var(--hover); }
      .title { font-weight: 600; }
      .excerpt { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; font-size: 13px; }
      .more { align-self: center; margin: var(--space-2); }
      footer { flex: none; height: 36px; padding: 0 var(--space-2) 0 var(--space-4); border-top: 1px solid var(--line); }
      footer progress { flex: 1; margin-right: var(--space-2); }
    `,
  ]

  @state() private results?: HistoryResults & { filter: HistoryFilter }
  @state() private projects: RecentProject[] = []
  @state() private status?: IndexStatus
  @state() private searchError?: string
  @state() private isRefreshing = true
  @state() private selectedHit?: HistoryHit
  #filter: HistoryFilter = { query: '' }
  #limit = PAGE_SIZE
  #isSearching = false
  #isStale = false

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      void this.#refresh(false)
      return historyClient.watch((status) => {
        if (status.revision !== this.status?.revision) void this.#search()
        this.status = status
      })
    })
  }

  override async firstUpdated(): Promise<void> {
    const searchBar = this.renderRoot.querySelector<LitElement>('bori-history-search')
    await searchBar?.updateComplete
    searchBar?.focus()
  }

  override render(): unknown {
    const errorMessage = this.searchError ?? this.status?.error
    return html`
      <div class="search-view" ?hidden=${this.selectedHit !== undefined} @keydown=${this.#handleArrowKey}>
        <bori-history-search .projects=${this.projects} @filter-change=${this.#handleFilterChange}></bori-history-search>
        ${
          errorMessage
            ? html`<div class="notice bad row" role="alert">
              <p class="grow">${errorMessage}</p>
              <button class="small" @click=${() => this.#refresh(false)}>${commonMessages.tryAgain()}</button>
            </div>`
            : nothing
        }
        <div class="results">${this.#renderResults(Boolean(errorMessage))}</div>
        <footer class="row muted small">${this.#renderFooter()}</footer>
      </div>
      ${this.selectedHit ? html`<bori-history-reader .entry=${this.selectedHit} .query=${this.results?.filter.query ?? ''} @back=${this.#closeReader}></bori-history-reader>` : nothing}
    `
  }

  #renderResults(hasError: boolean): unknown {
    if (!this.results?.hits.length && hasError) return nothing
    if (!this.results || (this.results.total === 0 && this.isRefreshing)) {
      return html`<div class="empty spin" role="status" aria-label=${commonMessages.loading()}>${renderIcon(LoaderCircle, 22)}</div>`
    }
    const { hits, total, filter } = this.results
    const terms = parseSearchTerms(filter.query)
    if (total === 0) {
      return terms.length > 0 || filter.from || filter.to || filter.project
        ? html`<div class="empty">${renderIcon(SearchX, 28)}<h2>${messages.noMatchTitle()}</h2><p>${messages.noMatchHint()}</p></div>`
        : html`<div class="empty">${renderIcon(History, 28)}<h2>${messages.emptyTitle()}</h2><p>${messages.emptyHint()}</p></div>`
    }
    const pattern = createTermPattern(terms)
    // Search results are not sorted by time, so each shows its own date.
    const isGroupedByDay = terms.length === 0
    const renderHit = (hit: HistoryHit, index: number): unknown => {
      const excerpt = hit.snippet && hit.snippet !== hit.title ? hit.snippet : hit.summary
      return html`
        ${isGroupedByDay && hit.date !== hits[index - 1]?.date ? html`<h2>${formatDayLabel(hit.date)}</h2>` : nothing}
        <button class="hit" data-key=${getHitKey(hit)} @click=${() => this.#openReader(hit)}>
          <span class="title one-line">${renderHighlightedText(hit.title, pattern)}</span>
          ${excerpt ? html`<span class="excerpt">${renderHighlightedText(excerpt, pattern)}</span>` : nothing}
          ${renderOrigin(hit, isGroupedByDay ? formatClockTime(hit.lastMessageAt) : formatDayLabel(hit.date))}
        </button>`
    }
    return html`${renderKeyedList(hits, getHitKey, renderHit)}
      ${total > hits.length ? html`<button class="more small" @click=${this.#loadMore}>${messages.showMore()}</button>` : nothing}`
  }

  #renderFooter(): unknown {
    const progress = this.status?.progress
    if (progress && progress.total >= MIN_PROGRESS_TOTAL) {
      return html`<span id="indexing">${messages.indexing({ ...progress })}</span>
        <progress aria-labelledby="indexing" value=${progress.done} max=${progress.total}></progress>`
    }
    return html`<span class="grow" role="status">${this.results?.total ? messages.resultCount({ total: this.results.total }) : nothing}</span>
      <button class="quiet small" @click=${() => this.#refresh(true)}>${messages.rebuild()}</button>`
  }

  async #refresh(rebuild: boolean): Promise<void> {
    this.isRefreshing = true
    // Errors are reported through `status.error`.
    await historyClient.call('refresh', { rebuild }).catch(() => {})
    await this.#search()
    this.isRefreshing = false
    this.projects = await historyClient.call('listProjects').catch(() => this.projects)
  }

  /** Coalesces calls: one request is in flight at a time, followed by at most one more with the latest filter. */
  async #search(): Promise<void> {
    this.#isStale = true
    if (this.#isSearching) return
    this.#isSearching = true
    while (this.#isStale) {
      this.#isStale = false
      const filter = this.#filter
      try {
        if (filter.query.length > MAX_QUERY_LENGTH) throw new Error(queryMessages.tooLong({ limit: MAX_QUERY_LENGTH }))
        this.results = {
          ...(await historyClient.call('search', { ...filter, limit: this.#limit, snippets: true })),
          filter,
        }
        this.searchError = undefined
      } catch (error) {
        this.searchError = getErrorMessage(error)
      }
    }
    this.#isSearching = false
  }

  #handleFilterChange(event: CustomEvent<HistoryFilter>): void {
    this.#filter = event.detail
    this.#limit = PAGE_SIZE
    this.renderRoot.querySelector('.results')?.scrollTo(0, 0)
    void this.#search()
  }

  async #loadMore(): Promise<void> {
    const previousLimit = this.#limit
    this.#limit += Math.min(previousLimit, 10 * PAGE_SIZE)
    await this.#search()
    await this.updateComplete
    this.#getFocusTargets()[previousLimit + 1]?.focus({ preventScroll: true })
  }

  #openReader(hit: HistoryHit): void {
    this.selectedHit = hit
  }

  async #closeReader(): Promise<void> {
    const key = this.selectedHit && getHitKey(this.selectedHit)
    this.selectedHit = undefined
    await this.updateComplete
    const targets = this.#getFocusTargets()
    ;(targets.find((target) => target.dataset.key === key) ?? targets[0])?.focus()
  }

  #getFocusTargets(): HTMLElement[] {
    return [...this.renderRoot.querySelectorAll<HTMLElement>('bori-history-search, .hit')]
  }

  /** Moves focus between the search box and the results on ArrowUp and ArrowDown. */
  #handleArrowKey(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    const [source] = event.composedPath() as Element[]
    if (!step || isComposing(event) || !source?.matches('.hit, [type=search]')) return
    event.preventDefault()
    const targets = this.#getFocusTargets()
    targets[targets.indexOf(event.target as HTMLElement) + step]?.focus()
  }
}

const getHitKey = ({ id, date }: HistoryHit): string => `${id} ${date}`
