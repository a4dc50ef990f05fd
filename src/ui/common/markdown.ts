import DOMPurify from 'dompurify'
import { css, LitElement, type PropertyValues } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { Copy, createElement } from 'lucide'
import MarkdownIt from 'markdown-it'
import { commonMessages } from './common-messages.ts'
import { copyToClipboard } from './copy.ts'
import { desktopClient, isWindowed } from './host.ts'
import { MarkdownBlockRenderer } from './markdown-blocks.ts'
import { markdownExtensions } from './markdown-extensions.ts'
import { baseStyles } from './styles.ts'
import { highlightSyntax, syntaxStyles } from './syntax.ts'
import { toastOnError } from './toast.ts'

/** The interval between renders grows with the text's length, since each render lays out all of it. */
const RENDER_THROTTLE_MS = { min: 70, perCharacter: 0.01 }

export function createMarkdown(): InstanceType<typeof MarkdownIt> {
  // An image would send a request to a third-party server, so it is rendered as a link.
  const markdown = new MarkdownIt({ linkify: true, breaks: true }).disable('image')
  markdown.linkify.set({ fuzzyLink: false })
  for (const extension of markdownExtensions) extension.extend(markdown)
  // Markdown-it aligns table cells with a `style` attribute, which the Content Security Policy blocks.
  markdown.core.ruler.push('no_styles', ({ tokens }) => {
    for (const token of tokens)
      if (token.attrGet('style')) token.attrs = [['class', String(token.attrGet('style')).replace('text-align:', '')]]
  })
  return markdown
}

const defaultMarkdown = createMarkdown()

const sanitizeHtml = (html: string): DocumentFragment =>
  DOMPurify.sanitize(html, {
    RETURN_DOM_FRAGMENT: true,
    FORBID_ATTR: ['style'],
    ALLOWED_URI_REGEXP: /^(https?|mailto|bori):|^\d+$/i,
  }) ?? new DocumentFragment()

async function highlightCode(code: HTMLElement): Promise<void> {
  const language = /language-(\S+)/.exec(code.className)?.[1]
  const highlighted = language && (await highlightSyntax(code.textContent ?? '', language))
  if (highlighted) code.replaceChildren(sanitizeHtml(highlighted))
}

function decorateLinksAndCode(block: HTMLElement): void {
  for (const link of block.querySelectorAll<HTMLAnchorElement>('a[href^="http"]')) link.title = link.href
  for (const code of block.querySelectorAll<HTMLElement>('pre > code')) {
    const button = Object.assign(document.createElement('button'), {
      className: 'icon-only small',
      ariaLabel: commonMessages.copy(),
    })
    button.append(createElement(Copy, { width: 14, height: 14, 'aria-hidden': 'true' }))
    button.addEventListener('click', () => copyToClipboard(code.textContent?.replace(/\n$/, '') ?? ''))
    code.after(button)
    void highlightCode(code)
  }
}

export function handleLinkClick(event: Event): void {
  const href = event
    .composedPath()
    .find((target) => target instanceof HTMLAnchorElement)
    ?.getAttribute('href')
  if (!href) return
  event.preventDefault()
  if (markdownExtensions.some((extension) => extension.openLink(href)) || href.startsWith('bori:')) return
  if (isWindowed) void toastOnError(desktopClient.call('openLink', { url: href }))
  else window.open(href, '_blank', 'noopener,noreferrer')
}

/** Renders untrusted Markdown without raw HTML or images. Links open in the system browser. */
@customElement('bori-markdown')
export class MarkdownView extends LitElement {
  static override styles = [
    baseStyles,
    syntaxStyles,
    css`
      div + div { margin-top: 10px; }
      h1, h2 { font-size: 16px; }
      h4, h5, h6 { margin: 0; font-size: var(--text); }
      ul, ol { margin: 0; padding-left: 22px; }
      li + li, li > :is(ul, ol, pre) { margin-top: 3px; }
      blockquote { margin: 0; padding-left: var(--space-3); border-left: 3px solid var(--line-strong); color: var(--muted); }
      hr { border: 0; border-top: 1px solid var(--line); }
      code { padding: 1px 5px; border-radius: 5px; background: var(--sunken); }
      pre { position: relative; margin: 0; border: 1px solid var(--line); border-radius: 10px; background: var(--sunken); }
      pre code { display: block; padding: 10px 36px 10px var(--space-3); background: none; white-space: pre-wrap; }
      pre button.icon-only { position: absolute; top: 6px; right: 6px; background: var(--sunken); }
      table { border-collapse: collapse; font-size: 13px; }
      th, td { padding: 4px 10px; border: 1px solid var(--line); text-align: left; }
      th { background: var(--sunken); }
      .center { text-align: center; }
      .right { text-align: right; }
    `,
  ]

  @property() text = ''
  protected readonly markdown = defaultMarkdown
  #renderedBlocks: { html: string; element: HTMLElement }[] = []
  #blockRenderer?: MarkdownBlockRenderer
  #nextRenderTimeMs = 0

  protected override async scheduleUpdate(): Promise<void> {
    const delayMs = this.#nextRenderTimeMs - performance.now()
    if (delayMs > 0) await new Promise((resolve) => setTimeout(resolve, delayMs))
    super.scheduleUpdate()
    this.#nextRenderTimeMs =
      performance.now() + RENDER_THROTTLE_MS.min + this.text.length * RENDER_THROTTLE_MS.perCharacter
  }

  /** Adds behaviour to `block`, whose HTML is already sanitized. */
  protected decorateBlock(block: HTMLElement): void {
    decorateLinksAndCode(block)
  }

  override firstUpdated(): void {
    for (const type of ['click', 'auxclick']) this.renderRoot.addEventListener(type, handleLinkClick)
  }

  override update(changed: PropertyValues): void {
    super.update(changed)
    this.#blockRenderer ??= new MarkdownBlockRenderer(this.markdown)
    const blocks = this.#blockRenderer.renderBlocks(this.text)
    for (const { element } of this.#renderedBlocks.splice(blocks.length)) element.remove()
    for (const [index, html] of blocks.entries()) {
      if (this.#renderedBlocks[index]?.html === html) continue
      const element = this.#renderedBlocks[index]?.element ?? this.renderRoot.appendChild(document.createElement('div'))
      element.replaceChildren(sanitizeHtml(html))
      this.decorateBlock(element)
      this.#renderedBlocks[index] = { html, element }
    }
  }
}
