import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { countChanges } from '../../common/diff-lines.ts'
import { getMessages } from '../../common/localization.ts'
import type { ChangeTotals, DiffLine, FileDiff } from '../../protocol/diff.ts'
import { getLineText, type SyntaxToken, tokenizeDiff } from './diff-tokens.ts'
import { escapedTextStyles, renderEscapedText } from './escaped-text.ts'
import { baseStyles } from './styles.ts'
import { syntaxStyles } from './syntax.ts'

const messages = getMessages('tools', 'diff')

export const changeTotalsStyles = css`
  .totals { flex: none; font-size: var(--text-small); font-weight: 600; font-variant-numeric: tabular-nums; white-space: nowrap; }
  .totals .added-count { color: var(--good); }
  .totals .removed-count { color: var(--bad); }
`

export function renderChangeTotals({ addedCount, removedCount }: ChangeTotals): unknown {
  return html`<span class="totals" role="img" aria-label=${messages.totals({ addedCount, removedCount })}>
    <span class="added-count">+${addedCount}</span> <span class="removed-count">−${removedCount}</span>
  </span>`
}

/** One file's diff, with totals, line numbers and syntax highlighting. A wide one numbers both versions. */
@customElement('bori-diff')
export class DiffView extends LitElement {
  static override styles = [
    baseStyles,
    escapedTextStyles,
    syntaxStyles,
    changeTotalsStyles,
    css`
      :host { container-type: inline-size; overflow: clip; border: 1px solid var(--line); border-radius: 10px; background: var(--sunken); }
      .header { align-items: baseline; padding: 5px 10px; border-bottom: 1px solid var(--line); background: var(--surface); }
      /* Numbers and signs are generated content, so that a selection copies only the code. */
      .lines { --gutter: calc(var(--digits) * 1ch); }
      .line { position: relative; display: block; min-height: 1.55em; padding: 0 10px 0 calc(var(--gutter) + 2ch + 12px); tab-size: 4; }
      .line::before, .line::after { position: absolute; top: 0; color: var(--muted); white-space: pre; }
      .line::before { left: 6px; width: var(--gutter); text-align: right; content: attr(data-number); }
      .line::after { left: calc(var(--gutter) + 12px); }
      .added { background: var(--good-soft); }
      .removed { background: var(--bad-soft); }
      .added::after { content: '+'; color: var(--good); }
      .removed::after { content: '−'; color: var(--bad); }
      .gap::after { content: '⋯'; }
      @container (min-width: 560px) {
        .lines { --gutter: calc(var(--digits) * 2ch + 1ch); }
        .line::before { content: attr(data-numbers); }
      }
    `,
  ]

  @property({ attribute: false }) file!: Pick<FileDiff, 'path' | 'lines'>
  /** Omits the path and the totals. */
  @property({ type: Boolean }) headless = false
  @state() private tokensByLine = new Map<DiffLine, SyntaxToken[]>()

  override willUpdate(changed: PropertyValues<this>): void {
    const { path, lines } = this.file
    if (!changed.has('file') || changed.get('file')?.lines === lines) return
    // Highlighting loads a library, so it starts after the plain diff has been painted.
    requestAnimationFrame(() =>
      setTimeout(async () => {
        const tokensByLine = await tokenizeDiff(path, lines)
        if (this.file.lines === lines) this.tokensByLine = tokensByLine
      }),
    )
  }

  override render(): unknown {
    const { path, lines } = this.file
    const maxNumber = lines.reduce((max, line) => Math.max(max, line.oldNumber ?? 0, line.newNumber ?? 0), 0)
    const digitCount = maxNumber > 0 ? String(maxNumber).length : 0
    // Through the CSSOM, since the Content Security Policy blocks a `style` attribute.
    this.style.setProperty('--digits', String(digitCount))
    return html`<div class="header row" ?hidden=${this.headless}>
        <code class="path grow">${renderEscapedText(path)}</code>${renderChangeTotals(countChanges(lines))}
      </div>
      <div class="lines">
        ${lines.map((line) => this.#renderLine(line, digitCount))}
        ${lines.length === 0 ? html`<code class="line muted">${messages.unchanged()}</code>` : nothing}
      </div>`
  }

  #renderLine(line: DiffLine, digitCount: number): unknown {
    const { change, oldNumber, newNumber } = line
    const content =
      this.tokensByLine
        .get(line)
        ?.map(({ text, className }) => html`<span class=${className}>${renderEscapedText(text)}</span>`) ??
      renderEscapedText(getLineText(line))
    const numbers = [oldNumber, newNumber].map((number) => String(number ?? '').padStart(digitCount)).join(' ')
    return html`<code class="line ${change}" data-number=${newNumber ?? oldNumber ?? ''} data-numbers=${numbers}>${content}</code>`
  }
}
