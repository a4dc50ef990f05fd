import { Emitter } from '../../common/emitter.ts'

/** The state of the unsent message, shared between the composer and its extensions. */
class MessageDraft {
  /** Emits text to insert at the caret. */
  readonly inserted = new Emitter<string>()
  readonly focusRequested = new Emitter()
  readonly attachmentsChanged = new Emitter()
  /** Emits the attachment ids of a message that the host has accepted. */
  readonly sent = new Emitter<string[]>()
  /** The ids of the attachments to send with the next message. */
  attachmentIds: string[] = []
  /** True while an attachment upload is in progress, which blocks sending. */
  isUploading = false

  setAttachments(ids: string[], isUploading = false): void {
    this.attachmentIds = ids
    this.isUploading = isUploading
    this.attachmentsChanged.emit()
  }
}

export const messageDraft = new MessageDraft()
