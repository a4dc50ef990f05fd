import { randomUUID } from 'node:crypto'
import { Emitter } from '../../../common/emitter.ts'
import { describeError, getErrorCode } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { AttachmentChip, AttachmentsState } from '../../../protocol/attachments.ts'
import type { AttachmentDraft } from './draft.ts'
import { createAttachmentError, sanitizeFileName, validateFileCount, validateFileMetadata } from './validation.ts'

const messages = getMessages('attachments', 'uploadTracker')

/** Rejections beyond this count are only counted, so that a drop of hundreds of files does not fill the chat. */
const MAX_ERROR_COUNT = 3

/** Tracks the uploads from a page to the draft, and the errors of those that failed. */
export class UploadTracker {
  readonly changed = new Emitter()
  readonly #pendingUploads = new Map<string, AttachmentChip>()
  #errors: string[] = []
  #omittedCount = 0
  #dismissedStoreError?: unknown
  readonly #draft: AttachmentDraft

  constructor(draft: AttachmentDraft) {
    this.#draft = draft
    draft.changed.on(() => this.changed.emit())
  }

  get state(): AttachmentsState {
    const { chips, storeError } = this.#draft
    const pendingChips = [...this.#pendingUploads.values()].filter(({ id }) => !chips.some((chip) => chip.id === id))
    const errors = [...this.#errors]
    if (this.#omittedCount > 0) errors.push(messages.moreRejected({ count: this.#omittedCount }))
    if (storeError && storeError !== this.#dismissedStoreError) {
      errors.push(messages.storeFailed({ cause: describeError(storeError).message }))
    }
    return { chips: [...chips, ...pendingChips], errors }
  }

  /**
   * Returns an upload id for each of `files`, or null if it is rejected. Pending uploads fail when `disconnectSignal`
   * aborts.
   */
  begin(
    files: { name: string; size: number; isDirectory: boolean }[],
    disconnectSignal: AbortSignal,
  ): (string | null)[] {
    this.resetErrors()
    const ids = files.map((file) => {
      try {
        validateFileMetadata(file)
        validateFileCount(file.name, this.state.chips.length)
        const id = randomUUID()
        this.#pendingUploads.set(id, { id, name: sanitizeFileName(file.name), size: file.size })
        return id
      } catch (error) {
        this.#recordError(error)
        return null
      }
    })
    // Assigning `onabort` keeps one listener per page, regardless of the number of pastes.
    disconnectSignal.onabort = () => {
      for (const [id, { name }] of this.#pendingUploads)
        this.#finishUpload(id, createAttachmentError('interrupted', name))
    }
    return ids
  }

  async receive(id: string, bytes: Buffer): Promise<void> {
    const chip = this.#pendingUploads.get(id)
    if (chip) this.#finishUpload(id, await this.#draft.add(id, chip.name, bytes).catch((error: unknown) => error))
  }

  /**
   * Resolves with false if the host cannot open `path`, so the page must upload the bytes. macOS grants access to a
   * dropped file only to the page.
   */
  async receivePath(id: string, path: string): Promise<boolean> {
    const chip = this.#pendingUploads.get(id)
    const error = chip && (await this.#draft.addPath(id, chip.name, path).catch((error: unknown) => error))
    if (['attachment_unreadable', 'attachment_missing'].includes(getErrorCode(error) ?? '')) return false
    this.#finishUpload(id, error)
    return true
  }

  fail(id: string, cause: string): void {
    const chip = this.#pendingUploads.get(id)
    if (chip) this.#finishUpload(id, createAttachmentError('unreadable', chip.name, { cause }))
  }

  remove(ids: string[]): Promise<void> {
    for (const id of ids) this.#pendingUploads.delete(id)
    return this.#draft.remove(ids)
  }

  /** Replaces the displayed errors with `errors`. */
  resetErrors(errors: string[] = []): void {
    this.#errors = errors
    this.#omittedCount = 0
    this.#dismissedStoreError = this.#draft.storeError
    this.changed.emit()
  }

  #finishUpload(id: string, error: unknown): void {
    this.#pendingUploads.delete(id)
    if (error) this.#recordError(error)
    else this.changed.emit()
  }

  #recordError(error: unknown): void {
    if (this.#errors.length < MAX_ERROR_COUNT) this.#errors.push(describeError(error).message)
    else this.#omittedCount++
    this.changed.emit()
  }
}
