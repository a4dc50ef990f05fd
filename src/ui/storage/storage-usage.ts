import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { formatByteCount } from '../../common/byte-count.ts'
import { toDisposable } from '../../common/disposable.ts'
import { getMessages } from '../../common/localization.ts'
import type { Settings } from '../../protocol/settings.ts'
import { STORAGE_KINDS, type StorageKind, type storageService } from '../../protocol/storage.ts'
import { attachmentsClient } from '../attachments/service.ts'
import { commonMessages } from '../common/common-messages.ts'
import { hostClient } from '../common/host.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { historyClient } from '../history/service.ts'
import { fieldStyles, renderSelectField } from '../settings/fields.ts'
import { setSetting } from '../settings/service.ts'

const messages = getMessages('storage', 'settings')
const labels = getMessages('storage', 'labels')
const hints = getMessages('storage', 'hints')

const storageClient = hostClient.getService<typeof storageService>('storage')

const PRESET_MEGABYTES = [500, 2048, 10_240, 51_200]

/** The sizes on disk, and the limit for attachments. They are measured only while this element is in view. */
@customElement('bori-storage-usage')
export class StorageUsage extends LitElement {
  static override styles = [
    baseStyles,
    fieldStyles,
    css`
      :host { display: block; }
      output { flex: none; font-variant-numeric: tabular-nums; font-weight: 600; }
      .field > button { flex: none; }
      .notice { margin-bottom: var(--space-3); }
      .notice .row { justify-content: flex-end; }
    `,
  ]

  @property({ attribute: false }) settings!: Settings
  @state() private sizes?: Record<StorageKind, number>
  @state() private isConfirming = false
  #isInView = false

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      const observer = new IntersectionObserver((entries) => {
        this.#isInView = entries.at(-1)?.isIntersecting === true
        void this.#loadSizes()
      })
      observer.observe(this)
      return toDisposable(() => observer.disconnect())
    })
    // A shorter retention period, in the section above, deletes conversations.
    acquireWhileConnected(this, () => historyClient.watch(({ progress }) => void (progress || this.#loadSizes())))
  }

  override render(): unknown {
    const { sizes } = this
    const { maxMegabytes } = this.settings.attachments
    const limits = [...PRESET_MEGABYTES, maxMegabytes].map((value) => [value, formatByteCount(value * 2 ** 20)])
    const saveLimit = (value: string): unknown => setSetting('attachments.maxMegabytes', Number(value))
    const renderSize = (kind: StorageKind): unknown => html`<label class="field">
      <span class="grow">${labels[kind]()} <span class="muted small">${hints[kind]()}</span></span>
      <output>${sizes ? formatByteCount(sizes[kind]) : '…'}</output>
    </label>`
    return html`
      ${STORAGE_KINDS.map(renderSize)}
      ${renderSelectField(saveLimit, String(maxMegabytes), messages.limit(), Object.fromEntries(limits), { hint: messages.limitHint() })}
      <div class="field" ?hidden=${!sizes?.attachments}>
        <span class="grow">${messages.sentCopies()}</span>
        <button class="small" aria-expanded=${this.isConfirming} @click=${() => (this.isConfirming = true)}>${messages.deleteCopies()}</button>
      </div>
      ${this.isConfirming ? this.#renderConfirmation() : nothing}
    `
  }

  #renderConfirmation(): unknown {
    const closeConfirmation = async (isConfirmed: boolean): Promise<void> => {
      this.renderRoot.querySelector('select')?.focus()
      this.isConfirming = false
      if (isConfirmed) await toastOnError(attachmentsClient.call('deleteSentCopies'))
      await this.#loadSizes()
    }
    return html`<div class="notice column">
      <p class="small" role="alert">${messages.confirm()}</p>
      <div class="row">
        <button class="small" @click=${() => closeConfirmation(false)}>${commonMessages.cancel()}</button>
        <button class="danger small" @click=${() => closeConfirmation(true)}>${messages.delete()}</button>
      </div>
    </div>`
  }

  async #loadSizes(): Promise<void> {
    if (!this.#isInView) return
    await toastOnError(storageClient.call('getSizes').then((sizes) => (this.sizes = sizes)))
  }
}
