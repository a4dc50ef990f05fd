import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import { ArrowLeft, Copy, ExternalLink, FileQuestion } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { TAG_LINK_PREFIX } from '../../common/note-syntax.ts'
import type { CommandOutput } from '../../protocol/service.ts'
import type { NoteView, vaultService } from '../../protocol/vault.ts'
import { copyToClipboard } from '../common/copy.ts'
import { renderIcon } from '../common/icon.ts'
import { handleLinkClick } from '../common/markdown.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { showToast, toastOnError } from '../common/toast.ts'
import './note-body.ts'
import type { NoteBody } from './note-body.ts'
import { vaultClient } from './service.ts'
import { buildNoteUrl, matchWikiLink, parseNoteUrl } from './wiki-links.ts'

const messages = getMessages('vault', 'notePage')

const goBack = (): unknown => toastOnError(vaultClient.call('goBack'))

function renderSource(source: string): unknown {
  const [, link, label] = matchWikiLink(source, 0, source.length) ?? []
  if (link) return html`<a href=${buildNoteUrl(link)}>${label ?? link}</a>`
  return /^https?:\/\/\S+$/i.test(source) ? html`<a href=${source}>${source}</a>` : source
}

/** Displays the note that `link` names or, for `tag:NAME`, the list of notes with that tag. */
@customElement('bori-note')
export class NotePage extends LitElement {
  static override styles = [
    baseStyles,
    pageStyles,
    css`
      :host { padding-top: 0; overflow-wrap: anywhere; }
      .toolbar { position: sticky; top: 0; z-index: 1; justify-content: space-between; margin: 0 -8px -8px; padding: var(--space-2) 0; background: var(--page); }
      .tags, .hint .row { flex-wrap: wrap; gap: var(--space-1); }
      a.tag { text-decoration: none; white-space: normal; max-width: 100%; }
      ul { margin: 0; padding-left: 22px; }
      li + li { margin-top: 3px; }
      .sources { padding-top: var(--space-3); border-top: 1px solid var(--line); gap: var(--space-1); }
      .hint { margin-top: auto; padding: var(--space-3); }
    `,
  ]

  @property() link = ''
  @state() private note?: NoteView
  @state() private taggedNotes?: CommandOutput<typeof vaultService, 'listTagged'>
  @state() private errorMessage?: string

  get #body(): NoteBody | null {
    return this.renderRoot.querySelector('bori-note-body')
  }

  override async firstUpdated(): Promise<void> {
    // The capture phase precedes the listener of `bori-note-body`, which would leave the panel for Obsidian.
    for (const type of ['click', 'auxclick'])
      this.renderRoot.addEventListener(type, (event) => this.#handleClick(event), { capture: true })
    this.renderRoot.querySelector('button')?.focus()
    const [entryId] = await Promise.all([toastOnError(vaultClient.call('getHistoryEntryId')), this.#loadContent()])
    await this.updateComplete
    await this.#body?.updateComplete
    const storageKey = `note-scroll:${entryId}`
    const savedScrollTop = sessionStorage.getItem(storageKey)
    if (savedScrollTop) this.scrollTop = Number(savedScrollTop)
    else if (this.note && !this.note.link.includes('#')) this.#scrollToAnchor(this.link)
    this.addEventListener('scroll', () => sessionStorage.setItem(storageKey, String(this.scrollTop)))
  }

  override render(): unknown {
    const { note, link } = this
    const openInObsidian = (): unknown => toastOnError(vaultClient.call('open', { link, forceObsidian: true }))
    return html`<div class="toolbar row">
        <button class="quiet small" @click=${goBack}>${renderIcon(ArrowLeft, 14)}${messages.back()}</button>
        ${note ? html`<button class="quiet small" @click=${openInObsidian}>${renderIcon(ExternalLink, 14)}${messages.open()}</button>` : nothing}
      </div>
      ${this.#renderContent()}`
  }

  #renderContent(): unknown {
    const { note, taggedNotes, errorMessage } = this
    if (errorMessage) {
      return html`<div class="empty" role="alert">${renderIcon(FileQuestion, 28)}<h2>${messages.openFailed()}</h2><p>${errorMessage}</p></div>`
    }
    if (taggedNotes) {
      const { links, totalCount } = taggedNotes
      return html`<h2>#${this.link.slice(TAG_LINK_PREFIX.length)}</h2>
        <p class="muted small">${totalCount > links.length ? messages.partialCount({ count: links.length, totalCount }) : messages.noteCount({ count: totalCount })}</p>
        <ul>${links.map((link) => html`<li><a href=${buildNoteUrl(link)}>${link}</a></li>`)}</ul>`
    }
    if (!note) return nothing
    return html`
      <h2>${note.title}</h2>
      <div class="row tags" role="group" aria-label=${messages.tags()} ?hidden=${note.tags.length === 0}>
        ${note.tags.map((tag) => html`<a class="tag attention" href=${buildNoteUrl(TAG_LINK_PREFIX + tag)}>#${tag}</a>`)}
      </div>
      ${note.isTruncated ? html`<p class="notice small" role="status">${messages.truncated()}</p>` : nothing}
      ${keyed(note, html`<bori-note-body .note=${note} .text=${note.body} @stale=${this.#loadContent}></bori-note-body>`)}
      <div class="column sources" ?hidden=${note.sources.length === 0}>
        <h3>${messages.sources()}</h3>
        <ul class="small">${note.sources.map((source) => html`<li>${renderSource(source)}</li>`)}</ul>
      </div>
      <div class="notice column hint" ?hidden=${note.opensInObsidian}>
        <p class="muted small">${messages.hint()}</p>
        <div class="row">
          <button class="small" title=${note.vault} @click=${() => copyToClipboard(note.vault)}>${renderIcon(Copy, 14)}${messages.copyDirectory()}</button>
        </div>
      </div>
    `
  }

  async #loadContent(): Promise<void> {
    const { link } = this
    try {
      if (link.startsWith(TAG_LINK_PREFIX))
        this.taggedNotes = await vaultClient.call('listTagged', { tag: link.slice(TAG_LINK_PREFIX.length) })
      else this.note = await vaultClient.call('read', { link })
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
  }

  /** Scrolls to the last anchor of `link`, which has the form `Note#Heading#Subheading`. */
  #scrollToAnchor(link: string): void {
    const anchor = link.split('#').slice(1).at(-1)?.trim()
    if (anchor && !this.#body?.scrollToAnchor(anchor)) showToast(messages.headingNotFound({ name: anchor }))
  }

  #handleClick(event: Event): void {
    const anchorElement = event.composedPath().find((target) => target instanceof HTMLAnchorElement)
    if (!anchorElement) return
    event.stopPropagation()
    const link = parseNoteUrl(anchorElement.getAttribute('href') ?? '')
    if (!link) {
      handleLinkClick(event)
      return
    }
    event.preventDefault()
    if (link.startsWith('#') || link === this.link) this.#scrollToAnchor(link)
    else void toastOnError(vaultClient.call('followLink', { link, sourceLink: this.note?.link }))
  }
}
