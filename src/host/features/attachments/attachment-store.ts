import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { link, readdir, readFile, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { formatByteCount } from '../../../common/byte-count.ts'
import { getErrorCode, getErrorMessage } from '../../../common/errors.ts'
import { getDirectoryBytes } from '../../../platform/directory-size.ts'
import { createPrivateDirectory, writePrivateFile } from '../../../platform/files.ts'
import { createAttachmentError } from './validation.ts'

const DRAFT_DIRECTORY_NAME = 'draft'

/** Stores pasted files as `attachments/<conversation>/<sha256>.<extension>`, and under `draft` until they are sent. */
export class AttachmentStore {
  readonly rootDirectory: string
  readonly #getMaxBytes: () => number
  /** At least the size on disk: deletions are not subtracted, and it is measured again before a rejection. */
  #maxStoredBytes = Number.POSITIVE_INFINITY

  constructor(directory: string, getMaxBytes: () => number) {
    this.#getMaxBytes = getMaxBytes
    this.rootDirectory = directory
  }

  /**
   * Stores `bytes` in the draft directory unless identical content is already there. Resolves with the path. Rejects
   * if the store would exceed `getMaxBytes()`.
   */
  async put(name: string, bytes: Buffer, extension: string): Promise<string> {
    const path = join(
      this.#getDirectory(DRAFT_DIRECTORY_NAME),
      `${createHash('sha256').update(bytes).digest('hex')}.${extension}`,
    )
    if (!existsSync(path)) await this.#reserveBytes(name, bytes.length)
    return this.#createIfMissing(name, path, () => writePrivateFile(path, bytes))
  }

  isDraft(path: string): boolean {
    return dirname(path) === this.#getDirectory(DRAFT_DIRECTORY_NAME)
  }

  /** Hard-links `draftPath` into the directory of `conversationId`, so that the draft stays intact if sending fails. */
  async linkToConversation(name: string, draftPath: string, conversationId: string): Promise<string> {
    const path = join(this.#getDirectory(conversationId), basename(draftPath))
    // Some file systems do not support hard links.
    const copyFile = async (): Promise<void> => writePrivateFile(path, await readFile(draftPath))
    return this.#createIfMissing(name, path, () => link(draftPath, path).catch(copyFile))
  }

  /** Deletes the files in the draft directory that are not in `usedPaths`. */
  async deleteUnusedDraftFiles(usedPaths: string[]): Promise<void> {
    const directory = this.#getDirectory(DRAFT_DIRECTORY_NAME)
    const paths = (await readdir(directory).catch(() => [])).map((name) => join(directory, name))
    await Promise.all(paths.filter((path) => !usedPaths.includes(path)).map((path) => rm(path, { force: true })))
  }

  deleteConversationFiles(conversationId: string): Promise<void> {
    return rm(this.#getDirectory(conversationId), { recursive: true, force: true })
  }

  /** Deletes the files of every conversation, except those that `listKeptPaths` returns for it. */
  async deleteSentFiles(listKeptPaths: (conversationId: string) => string[]): Promise<void> {
    for (const entry of await readdir(this.rootDirectory, { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory() || entry.name === DRAFT_DIRECTORY_NAME) continue
      const directory = join(this.rootDirectory, entry.name)
      const keptPaths = new Set(listKeptPaths(entry.name))
      const paths = (await readdir(directory)).map((name) => join(directory, name))
      const deletedPaths = paths.some((path) => keptPaths.has(path))
        ? paths.filter((path) => !keptPaths.has(path))
        : [directory]
      for (const path of deletedPaths) await rm(path, { recursive: true, force: true })
    }
  }

  async #reserveBytes(name: string, byteCount: number): Promise<void> {
    const maxBytes = this.#getMaxBytes()
    const isFull = (): boolean => this.#maxStoredBytes + byteCount > maxBytes
    if (isFull()) this.#maxStoredBytes = await getDirectoryBytes(this.rootDirectory)
    if (isFull()) throw createAttachmentError('storageFull', name, { limit: formatByteCount(maxBytes) })
    this.#maxStoredBytes += byteCount
  }

  async #createIfMissing(name: string, path: string, write: () => unknown): Promise<string> {
    try {
      createPrivateDirectory(dirname(path))
      if (!existsSync(path)) await write()
      return path
    } catch (error) {
      throw createAttachmentError('saveFailed', name, { cause: getErrorCode(error) ?? getErrorMessage(error) })
    }
  }

  #getDirectory(conversationId: string): string {
    if (!/^[\w-]+$/.test(conversationId)) throw new Error(`Invalid conversation id: ${conversationId}`)
    return join(this.rootDirectory, conversationId)
  }
}
