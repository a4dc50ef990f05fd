import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { BookOpenText, File, FileText, Image, LoaderCircle, Paperclip, X } from 'lucide'
import { reductionMessages } from '../../common/attachment-messages.ts'
import { formatByteCount } from '../../common/byte-count.ts'
import { getMessages } from '../../common/localization.ts'
import type { AttachmentChip, AttachmentsState } from '../../protocol/attachments.ts'
import { messageDraft } from '../chat/draft.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { addWindowListener } from '../common/window-listener.ts'
import { acceptDrops } from './drop.ts'
import { handlePaste } from './paste.ts'
import { attachmentsClient } from './service.ts'

const messages = getMessages('attachments', 'chips')

const REDUCTION_LABELS = {
  pathOnly: messages.byPath,
  overBudget: messages.byPath,
  scaled: messages.scaled,
  firstFrame: messages.firstFrame,
}
const ICONS = { image: Image, text: FileText, pdf: BookOpenText, file: File }

/** Lists the draft's attachments above the message input, and handles the chat's paste and drop events. */
@customElement('bori-attachments')
export class AttachmentChipList extends LitElement {
  static override styles = [
    baseStyles,
    css`
      ul { display: grid; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); gap: 6px; max-height: 172px; margin: 0 0 4px; padding: 2px; overflow-y: auto; list-style: none; }
      li { padding: 4px; padding-right: 2px; border: 1px solid var(--line); border-radius: 11px; background: var(--page); line-height: 1.3; }
      li.row { gap: 0; }
      .thumbnail { display: grid; place-content: center; flex: none; width: 36px; height: 36px; margin-right: var(--space-2); border-radius: 7px; background: var(--accent-soft); color: var(--accent-ink); }
      .name { display: flex; font-size: 13px; font-weight: 500; }
      .name > :last-child { flex: none; white-space: pre; }
      .notice { align-items: flex-start; margin: 2px 2px 6px; padding-right: 4px; border-radius: 11px; font-size: 13px; }
      .notice p + p { margin-top: 6px; }
      .notice button.icon-only { margin-top: -3px; color: inherit; }
      .drop {
        position: fixed; inset: 64px 20px 24px 88px; z-index: 4; display: grid; place-content: center; justify-items: center; gap: var(--space-2);
        border: 2px dashed var(--accent-ink); border-radius: 16px; background: var(--accent-soft);
        color: var(--accent-ink); font-weight: 650; pointer-events: none;
      }
    `,
  ]

  @state() private attachmentsState: AttachmentsState = { chips: [], errors: [] }
  @state() private isHovering = false

  constructor() {
    super()
    const isVisible = (): boolean => this.checkVisibility()
    const setHovering = (isHovering: boolean): void => {
      this.isHovering = isHovering
    }
    acquireWhileConnected(this, () => attachmentsClient.watch((attachmentsState) => this.#setState(attachmentsState)))
    // A slash command is sent without the attachments, so they are restored to the draft.
    acquireWhileConnected(this, () => messageDraft.sent.on(() => this.#setState(this.attachmentsState)))
    acquireWhileConnected(this, () => acceptDrops(setHovering, isVisible))
    acquireWhileConnected(this, () => addWindowListener('paste', (event) => isVisible() && handlePaste(event)))
  }

  override render(): unknown {
    const { chips, errors } = this.attachmentsState
    const errorNotice = html`<div class="notice bad row" role="alert">
      <div class="grow">${errors.map((error) => html`<p>${error}</p>`)}</div>
      <button class="icon-only small" aria-label=${commonMessages.dismiss()} @click=${this.#clearErrors}>${renderIcon(X, 14)}</button>
    </div>`
    return html`
      ${errors.length > 0 ? errorNotice : nothing}
      <div aria-live="polite">
        <ul aria-label=${messages.list()} ?hidden=${chips.length === 0}>${renderKeyedList(
          chips,
          ({ id }) => id,
          (chip) => this.#renderChip(chip),
        )}</ul>
      </div>
      ${this.isHovering ? html`<div class="drop">${renderIcon(Paperclip, 28)}${messages.drop()}</div>` : nothing}
    `
  }

  #renderChip({ id, name, size, kind, thumbnail, reduction }: AttachmentChip): unknown {
    // The end of a long name is always shown, since it distinguishes files better than the middle.
    const characters = [...name]
    const [start, end] = [characters.slice(0, -6).join(''), characters.slice(-6).join('')]
    const kindIcon = html`<span class="thumbnail ${kind ? '' : 'spin'}">${renderIcon(kind ? ICONS[kind] : LoaderCircle, 18)}</span>`
    return html`<li class="row" aria-busy=${!kind} title=${reduction ? reductionMessages[reduction]({ name }) : name}>
      ${thumbnail ? html`<img class="thumbnail" src=${thumbnail} alt="" />` : kindIcon}
      <div class="grow">
        <span class="visually-hidden">${name}</span>
        <div class="name" aria-hidden="true"><span class="one-line">${start.replace(/ $/, '\u00a0')}</span><span>${end}</span></div>
        <div class="muted small one-line">${formatByteCount(size)}${reduction ? ` · ${REDUCTION_LABELS[reduction]()}` : ''}</div>
      </div>
      <button class="icon-only small" aria-label=${messages.remove({ name })} @click=${() => this.#remove(id)}>${renderIcon(X, 14)}</button>
    </li>`
  }

  #setState(attachmentsState: AttachmentsState): void {
    this.attachmentsState = attachmentsState
    messageDraft.setAttachments(
      attachmentsState.chips.map(({ id }) => id),
      attachmentsState.chips.some(({ kind }) => !kind),
    )
  }

  #remove(id: string): void {
    this.#focusMessageInput()
    void toastOnError(attachmentsClient.call('remove', { id }))
  }

  #clearErrors(): void {
    this.#focusMessageInput()
    void toastOnError(attachmentsClient.call('clearErrors'))
  }

  /** Called before the focused button is removed. */
  #focusMessageInput(): void {
    this.parentElement?.querySelector('textarea')?.focus()
  }
}
