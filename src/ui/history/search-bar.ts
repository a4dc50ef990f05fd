import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { Search } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { getDirectoryName } from '../../common/project-name.ts'
import type { RecentProject } from '../../protocol/projects.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { baseStyles } from '../common/styles.ts'
import { getDateDaysAgo } from './dates.ts'

const messages = getMessages('history', 'searchBar')

const PERIOD_START_DAYS_AGO = { always: undefined, today: 0, week: 6, month: 29, custom: undefined }
type Period = keyof typeof PERIOD_START_DAYS_AGO

export interface HistoryFilter {
  query: string
  from?: string
  to?: string
  project?: string
}

/** The query, project and date range inputs. Emits `filter-change` with a `HistoryFilter` on every input. */
@customElement('bori-history-search')
export class HistorySearchBar extends LitElement {
  static override shadowRootOptions = { ...LitElement.shadowRootOptions, delegatesFocus: true }
  static override styles = [
    baseStyles,
    css`
      .box { position: relative; display: flex; align-items: center; color: var(--muted); }
      .box .icon { position: absolute; left: 10px; pointer-events: none; }
      .box input { width: 100%; padding-left: 32px; color: var(--ink); }
      .box input::-webkit-search-cancel-button { filter: grayscale(1); opacity: 0.7; }
      select { font-size: 13px; }
      input[type='date'] { font-size: 13px; }
    `,
  ]

  @property({ attribute: false }) projects: RecentProject[] = []
  @state() private period: Period = 'always'

  override render(): unknown {
    const renderDateInput = (name: 'from' | 'to'): unknown =>
      html`<input class="grow" type="date" name=${name} aria-label=${messages[name]()} max="9999-12-31" />`
    return html`<form class="column" role="search" @input=${this.#emitFilterChange} @submit=${(event: Event) => event.preventDefault()}>
      <div class="row">
        <div class="box grow">
          ${renderIcon(Search)}
          <input
            type="search"
            name="query"
            autocomplete="off"
            spellcheck="false"
            aria-label=${messages.search()}
            placeholder=${messages.search()}
            @keydown=${handleEscapeKey}
          />
        </div>
      </div>
      <div class="row">
        <select class="grow" name="project" aria-label=${messages.project()}>
          <option value="">${messages.allProjects()}</option>
          ${this.#renderProjectOptions()}
        </select>
        <select class="grow" name="period" aria-label=${messages.period()}>
          ${(Object.keys(PERIOD_START_DAYS_AGO) as Period[]).map((period) => html`<option value=${period}>${messages[period]()}</option>`)}
        </select>
      </div>
      ${this.period === 'custom' ? html`<div class="row">${renderDateInput('from')}<span class="muted" aria-hidden="true">–</span>${renderDateInput('to')}</div>` : nothing}
    </form>`
  }

  /** Projects that share a name are labelled with their paths. */
  #renderProjectOptions(): unknown {
    const directoriesByName = Map.groupBy(
      this.projects.map(({ directory }) => directory),
      getDirectoryName,
    )
    const options = [...directoriesByName].flatMap(([name, directories]) =>
      directories.map((directory) => ({ directory, label: directories.length > 1 ? `${name} (${directory})` : name })),
    )
    options.sort((a, b) => a.label.localeCompare(b.label))
    return renderKeyedList(
      options,
      ({ directory }) => directory,
      ({ directory, label }) => html`<option value=${directory}>${label}</option>`,
    )
  }

  #emitFilterChange(event: InputEvent): void {
    const form = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Record<string, string>
    this.period = form.period as Period
    const daysBack = PERIOD_START_DAYS_AGO[this.period]
    const customRange = this.period === 'custom' ? [form.from || undefined, form.to || undefined] : []
    const [from, to] = customRange.every(Boolean) ? customRange.sort() : customRange
    // During IME composition a trailing consonant is an incomplete syllable, which would match nothing.
    const query = event.isComposing ? form.query?.replace(/[ㄱ-ㅎ]$/, '') : form.query
    const detail: HistoryFilter = {
      query: query ?? '',
      from: daysBack === undefined ? from : getDateDaysAgo(daysBack),
      to,
      project: form.project || undefined,
    }
    this.dispatchEvent(new CustomEvent('filter-change', { detail }))
  }
}

/** Stops Escape from closing the panel while the input has text, so that it only clears the input. */
function handleEscapeKey(event: KeyboardEvent): void {
  if (event.key === 'Escape' && (event.target as HTMLInputElement).value) event.stopPropagation()
}
