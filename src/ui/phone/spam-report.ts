import { css, html, LitElement } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { Copy, Download, X } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { SpamReport } from '../../protocol/phone.ts'
import { commonMessages } from '../common/common-messages.ts'
import { copyToClipboard } from '../common/copy.ts'
import { renderIcon } from '../common/icon.ts'
import { baseStyles } from '../common/styles.ts'

const messages = getMessages('ads', 'report')

/** Downloads `content` in a browser. NW.js asks where to save it. */
function saveTextFile(fileName: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  URL.revokeObjectURL(href)
}

/** Shows the evidence against one sender, to copy or save. Dispatches `close`. */
@customElement('bori-spam-report')
export class SpamReportView extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { scroll-margin-bottom: var(--space-5); }
      section { padding-top: var(--space-2); margin-top: var(--space-1); border-top: 1px solid var(--line); }
      pre { max-height: 260px; margin: 0; padding: var(--space-2) 10px; overflow-y: auto; border-radius: var(--radius-small); background: var(--sunken); font: 12px/1.5 var(--font); white-space: pre-wrap; overflow-wrap: anywhere; }
      .actions { flex-wrap: wrap; }
    `,
  ]

  @property({ attribute: false }) report!: SpamReport
  @property() number = ''

  override firstUpdated(): void {
    this.scrollIntoView({ block: 'nearest' })
  }

  override render(): unknown {
    const { text, csv } = this.report
    const fileName = `spam-report-${this.number}`
    return html`<section class="column" aria-label=${messages.title()}>
      <div class="row">
        <p class="grow muted small">${messages.howToFile()}</p>
        <button class="icon-only small" aria-label=${commonMessages.close()} @click=${() => this.dispatchEvent(new Event('close'))}>${renderIcon(X)}</button>
      </div>
      <pre tabindex="0">${text}</pre>
      <div class="row actions">
        <button class="primary small" @click=${() => copyToClipboard(text)}>${renderIcon(Copy, 14)}${commonMessages.copy()}</button>
        <button class="small" @click=${() => saveTextFile(`${fileName}.txt`, `${text}\n`)}>${renderIcon(Download, 14)}${messages.saveText()}</button>
        <button class="small" @click=${() => saveTextFile(`${fileName}.csv`, csv)}>${renderIcon(Download, 14)}${messages.saveCsv()}</button>
      </div>
    </section>`
  }
}
