import { css } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { NoteView } from '../../protocol/vault.ts'
import { createMarkdown, MarkdownView } from '../common/markdown.ts'
import { toastEmitter } from '../common/toast.ts'
import { addNoteSyntax, normalizeAnchor } from './note-syntax.ts'
import { vaultClient } from './service.ts'

const messages = getMessages('vault', 'notePage')

const noteMarkdown = createMarkdown()
addNoteSyntax(noteMarkdown)

/** Renders the body of `note` as `text`. Dispatches `stale` if a task could not be saved. */
@customElement('bori-note-body')
export class NoteBody extends MarkdownView {
  static override styles = [
    ...MarkdownView.styles,
    css`
      div + div > :is(h1, h2, h3) { margin-top: 18px; }
      [tabindex='-1'] { scroll-margin-top: 52px; outline: none; }
      a.tag { text-decoration: none; white-space: normal; }
      img { max-width: 100%; border-radius: var(--radius-small); vertical-align: top; }
      span[data-image] { display: inline-block; padding: 2px var(--space-2); border: 1px dashed var(--line-strong); border-radius: var(--radius-small); color: var(--muted); font-size: var(--text-small); }
      li[data-line] { position: relative; list-style: none; }
      li[data-line] > input { position: absolute; top: 3px; left: -22px; cursor: pointer; }
      li[data-line] > input:checked + p { color: var(--muted); text-decoration: line-through; }
      .callout { --tone: var(--ink); padding: var(--space-2) var(--space-3); border-radius: var(--radius-small); background: var(--sunken); color: var(--ink); }
      .callout.info { --tone: var(--info); background: var(--info-soft); }
      .callout.good { --tone: var(--good); background: var(--good-soft); }
      .callout.attention { --tone: var(--accent-ink); background: var(--accent-soft); }
      .callout.bad { --tone: var(--bad); background: var(--bad-soft); }
      .callout > * + * { margin-top: var(--space-1); }
      .callout-title { color: var(--tone); font-weight: 650; }
      summary { cursor: pointer; }
    `,
  ]

  @property({ attribute: false }) note!: NoteView
  protected override readonly markdown = noteMarkdown
  readonly #imageObserver = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) void this.#loadImage(target as HTMLElement)
  })

  override disconnectedCallback(): void {
    super.disconnectedCallback()
    this.#imageObserver.disconnect()
  }

  /** Scrolls to and focuses the heading or `^block` that `anchor` names. Returns false if there is none. */
  scrollToAnchor(anchor: string): boolean {
    const selector = anchor.startsWith('^') ? '[data-block]' : '[aria-level]'
    const element = [...this.renderRoot.querySelectorAll<HTMLElement>(selector)].find(
      ({ dataset, textContent }) => normalizeAnchor(dataset.block ?? textContent ?? '') === normalizeAnchor(anchor),
    )
    if (!element) return false
    element.tabIndex = -1
    element.scrollIntoView()
    element.focus({ preventScroll: true })
    return true
  }

  protected override decorateBlock(block: HTMLElement): void {
    super.decorateBlock(block)
    for (const placeholder of block.querySelectorAll('[data-image]')) this.#imageObserver.observe(placeholder)
    for (const item of block.querySelectorAll<HTMLElement>('li[data-line]')) {
      const checkbox = Object.assign(document.createElement('input'), {
        type: 'checkbox',
        checked: item.dataset.done === 'true',
        ariaLabel: item.firstElementChild?.textContent?.trim() || messages.task(),
      })
      checkbox.addEventListener('change', () => this.#saveTask(Number(item.dataset.line), checkbox.checked))
      item.prepend(checkbox)
    }
  }

  async #saveTask(lineIndex: number, isDone: boolean): Promise<void> {
    const { link, revision } = this.note
    try {
      await vaultClient.call('setTaskDone', { link, revision, lineIndex, isDone })
    } catch (error) {
      toastEmitter.emit({ text: getErrorMessage(error), isError: true })
      this.dispatchEvent(new Event('stale'))
    }
  }

  async #loadImage(placeholder: HTMLElement): Promise<void> {
    this.#imageObserver.unobserve(placeholder)
    const { image: target = '', width } = placeholder.dataset
    try {
      const image = Object.assign(new Image(), { alt: placeholder.textContent })
      if (width) image.width = Number(width)
      image.src = await vaultClient.call('readImage', { link: this.note.link, target })
      image.addEventListener('load', () => placeholder.replaceWith(image))
      image.addEventListener('error', () => placeholder.replaceChildren(messages.imageDamaged({ name: target })))
    } catch (error) {
      placeholder.textContent = getErrorMessage(error)
    }
  }
}
