import { join } from 'node:path'
import { z } from 'zod'
import { Emitter } from '../../../common/emitter.ts'
import type { Log } from '../../../platform/log.ts'
import { JsonStore } from '../../../platform/store.ts'
import type { AttachmentChip, AttachmentKind } from '../../../protocol/attachments.ts'
import type { AttachmentSummary } from '../../../protocol/chat.ts'
import { AttachmentStore } from './attachment-store.ts'
import { getPayload, getReductions } from './budget.ts'
import type { AttachedFile } from './content.ts'
import { inspectFile } from './inspect.ts'
import { readAttachedFile, refreshAttachedFile } from './read-file.ts'
import { sanitizeFileName, validateFileCount, validateFileMetadata } from './validation.ts'

const entrySchema = z.object({
  id: z.string(),
  name: z.string(),
  size: z.number(),
  kind: z.enum(['image', 'text', 'pdf', 'file']),
  thumbnail: z.string().optional(),
  path: z.string(),
  payloadSize: z.number().optional(),
  reduction: z.enum(['scaled', 'firstFrame']).optional(),
  /** Set while the entry belongs to a conversation other than the current one. */
  conversationId: z.string().optional(),
})
type DraftEntry = z.output<typeof entrySchema>

const draftFileSchema = z.object({ chips: z.array(entrySchema).default([]) })

export function toAttachmentSummary({
  name,
  size,
  inspection,
}: AttachedFile): AttachmentSummary & { kind: AttachmentKind } {
  const thumbnail = inspection.kind === 'image' ? inspection.thumbnail : undefined
  return { name: sanitizeFileName(name), size, kind: inspection.kind, thumbnail }
}

/** The attachments of each conversation's unsent message. They persist across restarts. */
export class AttachmentDraft {
  readonly changed = new Emitter<AttachmentChip[]>()
  readonly attachmentStore: AttachmentStore
  /** The error from the last load or save of the draft file. Cleared by a successful save. */
  storeError?: unknown
  readonly #store: JsonStore<typeof draftFileSchema>
  /** Caches each file's inspection by id, so that sending does not repeat it. */
  readonly #preparedFiles = new Map<string, AttachedFile>()
  #entries: DraftEntry[] = []
  #hasUnsavedChanges = false
  /** Serializes changes, which preserves the drop order and keeps at most one decoded image in memory. */
  #queue: Promise<unknown> = Promise.resolve()
  readonly #log: Log

  constructor(home: string, log: Log, getMaxBytes: () => number) {
    this.#log = log
    this.attachmentStore = new AttachmentStore(join(home, 'attachments'), getMaxBytes)
    this.#store = new JsonStore(join(home, 'draft-attachments.json'), 1, draftFileSchema)
    try {
      this.#entries = this.#store.read().chips
    } catch (error) {
      this.storeError = error
      log('failed to read the attachment draft', { error })
    }
  }

  get #currentEntries(): DraftEntry[] {
    return this.#entries.filter(({ conversationId }) => !conversationId)
  }

  /** The current conversation's attachments. */
  get chips(): AttachmentChip[] {
    const reductions = getReductions(
      this.#currentEntries.map((chip) => ({ ...chip, payloadSize: chip.payloadSize ?? chip.size })),
    )
    return this.#currentEntries.map(({ path: _path, payloadSize: _size, ...chip }, index) => ({
      ...chip,
      reduction: reductions[index],
    }))
  }

  add(id: string, name: string, bytes: Buffer): Promise<void> {
    return this.#add(id, name, async () => {
      validateFileMetadata({ name, size: bytes.length, isDirectory: false })
      const inspection = await inspectFile(name, bytes)
      return {
        name,
        path: await this.attachmentStore.put(name, bytes, inspection.extension),
        size: bytes.length,
        inspection,
      }
    })
  }

  /** Adds the file at `path` by reference, without copying it. */
  addPath(id: string, name: string, path: string): Promise<void> {
    return this.#add(id, name, () => readAttachedFile(path, name))
  }

  remove(ids: string[]): Promise<void> {
    return this.#enqueue(() => this.#setEntries(this.#entries.filter(({ id }) => !ids.includes(id))))
  }

  /** Assigns the current attachments to `previousId`, if it is given, and makes those of `nextId` current. */
  switchConversation(previousId: string | undefined, nextId: string): Promise<void> {
    return this.#enqueue(async () => {
      if (!this.#entries.some(({ conversationId }) => !conversationId || conversationId === nextId)) return
      const getOwner = (id: string | undefined): string | undefined => (id === nextId ? undefined : (id ?? previousId))
      await this.#setEntries(
        this.#entries.map((entry) => ({ ...entry, conversationId: getOwner(entry.conversationId) })),
      )
    })
  }

  removeConversation(id: string): Promise<void> {
    const ids = this.#entries.filter(({ conversationId }) => conversationId === id).map((entry) => entry.id)
    return ids.length > 0 ? this.remove(ids) : Promise.resolve()
  }

  /** Resolves with the files of `ids`, prepared for a turn of `conversationId`. Does not modify the draft. */
  collect(ids: string[], conversationId: string): Promise<AttachedFile[]> {
    return this.#enqueue(async () => {
      const files: AttachedFile[] = []
      for (const { id, name, path } of this.#entries.filter((chip) => ids.includes(chip.id))) {
        const file = await refreshAttachedFile(path, name, this.#preparedFiles.get(id))
        files.push(
          this.attachmentStore.isDraft(path)
            ? { ...file, path: await this.attachmentStore.linkToConversation(name, path, conversationId) }
            : file,
        )
      }
      return files
    })
  }

  /** Keeps the files of every draft, and those that `listPendingPaths` returns for a conversation. */
  deleteSentCopies(listPendingPaths: (conversationId: string) => string[]): Promise<void> {
    const listKeptPaths = (id: string): string[] => [...this.#entries.map(({ path }) => path), ...listPendingPaths(id)]
    return this.#enqueue(() => this.attachmentStore.deleteSentFiles(listKeptPaths))
  }

  /** Retries a save that failed, as on a full disk. */
  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#hasUnsavedChanges) await this.remove([])
  }

  #add(id: string, name: string, readAttachment: () => Promise<AttachedFile>): Promise<void> {
    return this.#enqueue(async () => {
      validateFileCount(name, this.#currentEntries.length)
      const file = await readAttachment()
      if (this.#currentEntries.some(({ path }) => path === file.path)) return
      this.#preparedFiles.set(id, file)
      await this.#setEntries([
        ...this.#entries,
        { id, ...toAttachmentSummary(file), ...getPayload(file.inspection), path: file.path },
      ])
    })
  }

  async #setEntries(entries: DraftEntry[]): Promise<void> {
    this.#entries = entries
    for (const id of this.#preparedFiles.keys())
      if (!entries.some((entry) => entry.id === id)) this.#preparedFiles.delete(id)
    try {
      this.#store.write({ chips: entries })
      this.storeError = undefined
    } catch (error) {
      this.storeError = error
      this.#log('failed to save the attachment draft', { error })
    }
    this.#hasUnsavedChanges = this.storeError !== undefined
    this.changed.emit(this.chips)
    if (!this.#hasUnsavedChanges)
      await this.attachmentStore
        .deleteUnusedDraftFiles(entries.map(({ path }) => path))
        .catch((error) => this.#log('failed to delete unused draft attachments', { error }))
  }

  #enqueue<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(job)
    this.#queue = result.catch(() => {})
    return result
  }
}
