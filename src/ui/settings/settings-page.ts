import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { getMessages } from '../../common/localization.ts'
import { MAX_QUERY_LENGTH } from '../../protocol/search-limits.ts'
import { desktopClient } from '../common/host.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { fieldStyles } from './fields.ts'
import { filterSections } from './search.ts'
import { settingsSections } from './sections.ts'
import './settings-notice.ts'
import { settingsClient } from './service.ts'

const messages = getMessages('settings', 'page')

/** A section is current once its top is within this distance of the list's top. */
const CURRENT_SECTION_OFFSET_PX = 60

@customElement('bori-settings')
export class SettingsPage extends LitElement {
  static override styles = [
    baseStyles,
    fieldStyles,
    css`
      :host { height: 100%; container-type: inline-size; }
      .layout { display: flex; flex-direction: column; height: 100%; }
      .index { padding: var(--space-3) var(--space-4) var(--space-2); border-bottom: 1px solid var(--line); }
      .links { display: flex; flex-wrap: wrap; gap: 2px; }
      .links button { border-radius: 13px; font-weight: 500; }
      .links button.quiet[aria-current='true'] { background: var(--accent-soft); color: var(--accent-ink); }
      .sections { position: relative; flex: 1; gap: var(--space-4); min-height: 0; padding: var(--space-3) max(var(--space-4), (100% - 900px) / 2) var(--space-4); overflow-y: auto; }
      section { scroll-margin: var(--space-3); }
      h2 { margin: 0 var(--space-1) 6px; color: var(--muted); font-size: 13px; }
      section > .card { padding-block: 2px; }
      [data-filtered] { display: none !important; }
      .card > .field:nth-child(1 of :not([data-filtered])) { border-top: 0; }
      @container (min-width: 640px) {
        .layout { flex-direction: row; }
        .index { flex: none; width: 196px; padding: var(--space-3); overflow-y: auto; border-right: 1px solid var(--line); border-bottom: 0; }
        .links { flex-flow: column; }
        .links button.small { justify-content: flex-start; min-height: 30px; border-radius: var(--radius-small); font-size: 13px; }
      }
    `,
  ]

  /** The id of the section to scroll into view. */
  @property() section?: string
  @state() private currentId = Object.keys(settingsSections)[0]
  @state() private searchText = ''
  @state() private hasMatches = true
  @query('.sections') private list?: HTMLElement
  readonly #settings = new ServiceStateController(this, settingsClient)
  /** The section to scroll to once it is rendered. */
  #requestedId?: string
  /** The `scrollTop` that a jump ended at. The last sections cannot reach the top, so the jump's own event is ignored. */
  #jumpScrollTop?: number

  constructor() {
    super()
    // A hotkey field shows an error when the system rejects its registration.
    acquireWhileConnected(this, () => desktopClient.watch(() => this.requestUpdate()))
  }

  override connectedCallback(): void {
    super.connectedCallback()
    // A detached element loses its scroll position.
    if (this.hasUpdated) this.#requestedId = this.currentId
  }

  override render(): unknown {
    if (!this.#settings.value) return nothing
    const { values } = this.#settings.value
    const sections = Object.entries(settingsSections)
    return html`<div class="layout">
      <div class="index column">
        <input type="search" maxlength=${MAX_QUERY_LENGTH} aria-label=${messages.search()} placeholder=${messages.search()} .value=${this.searchText} @input=${this.#handleSearch} @keydown=${this.#handleSearchKey} />
        <div class="links" role="group" aria-label=${messages.sections()}>
          ${sections.map(([id, { title }]) => html`<button class="quiet small" aria-current=${id === this.currentId && !this.searchText} @click=${() => this.#jumpTo(id)}>${title()}</button>`)}
        </div>
      </div>
      <div class="sections column" @scroll=${this.#handleScroll}>
        <bori-settings-notice></bori-settings-notice>
        ${sections.map(([id, { title, render }]) => html`<section id=${id}><h2>${title()}</h2><div class="card">${render(values)}</div></section>`)}
        <p class="empty" role="status" ?hidden=${this.hasMatches}>${this.hasMatches ? '' : messages.noMatches({ text: this.searchText })}</p>
      </div>
    </div>`
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has('section') && this.section) this.#jumpTo(this.section)
  }

  override updated(): void {
    if (!this.list) return
    this.hasMatches = filterSections([...this.list.querySelectorAll('section')], this.searchText).length > 0
    const id = this.#requestedId
    this.#requestedId = undefined
    if (id) requestAnimationFrame(() => this.#scrollTo(id))
  }

  #jumpTo(id: string): void {
    this.searchText = ''
    this.currentId = id
    this.#requestedId = id
    this.requestUpdate()
  }

  #scrollTo(id: string): void {
    const isFirst = id === Object.keys(settingsSections)[0]
    if (isFirst) this.list?.scrollTo(0, 0)
    else this.shadowRoot?.getElementById(id)?.scrollIntoView()
    this.#jumpScrollTop = this.list?.scrollTop
  }

  #handleScroll(): void {
    const { list } = this
    if (!list || list.scrollTop === this.#jumpScrollTop || this.searchText) return
    const isReached = ({ offsetTop }: HTMLElement): boolean => offsetTop <= list.scrollTop + CURRENT_SECTION_OFFSET_PX
    this.currentId = [...list.querySelectorAll('section')].findLast(isReached)?.id ?? this.currentId
  }

  #handleSearch(event: Event): void {
    this.searchText = (event.target as HTMLInputElement).value
    this.list?.scrollTo(0, 0)
  }

  /** Escape clears the search before it closes the panel. */
  #handleSearchKey(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !this.searchText) return
    event.preventDefault()
    this.searchText = ''
  }
}
