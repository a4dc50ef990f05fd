import { appendFile, rm } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { z } from 'zod'
import { describeError, UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { askAboutAds, resolveUnclearAds } from '../../../phone/inbox/ask-claude.ts'
import { mergeScans } from '../../../phone/inbox/merge-scans.ts'
import type { PhoneStore } from '../../../phone/store.ts'
import { PHONE_SYSTEM_PROMPT } from '../../../phone/system-prompt.ts'
import { createPrivateDirectory } from '../../../platform/files.ts'
import type { ScanResult } from '../../../protocol/phone.ts'
import type { Assistant } from '../../core/assistant/assistant.ts'
import type { ScanService } from './scan-service.ts'

const messages = getMessages('phone', 'inbox')

/** Receives uploaded inbox files, and sends questions about the listed ads to a toolless Claude. */
export class InboxController {
  readonly #store: PhoneStore
  readonly #scanService: ScanService
  readonly #assistant: Pick<Assistant, 'openToollessClient'>
  readonly #uploadDirectory: string

  constructor(
    store: PhoneStore,
    scanService: ScanService,
    assistant: Pick<Assistant, 'openToollessClient'>,
    uploadDirectory: string,
  ) {
    this.#store = store
    this.#scanService = scanService
    this.#assistant = assistant
    this.#uploadDirectory = uploadDirectory
  }

  /**
   * Browsers do not expose file paths, so the page uploads the file in chunks. Only the extension of the query's `name`
   * is used.
   */
  async appendUploadChunk(chunk: Buffer, query: URLSearchParams): Promise<void> {
    const id = z.uuid().parse(query.get('id'))
    createPrivateDirectory(join(this.#uploadDirectory, id))
    const path = this.#getUploadPath(id, query.get('name') ?? '') + (query.has('log') ? '-wal' : '')
    await appendFile(path, chunk, { mode: 0o600 }).catch(async (error) => {
      await this.#deleteUpload(id)
      throw error
    })
  }

  async scanUpload(id: string, name: string): Promise<ScanResult> {
    const file = this.#getUploadPath(id, name)
    try {
      return await this.#scanService.scan({ file }, name)
    } catch (error) {
      const { message, code } = describeError(error)
      throw new UserError(
        message.replaceAll(file, () => name),
        code,
      )
    } finally {
      await this.#deleteUpload(id)
    }
  }

  async resolveUnclearAds(): Promise<number> {
    const scan = this.#requireAdList()
    const resolved = await this.#withClaude((askClaude) => resolveUnclearAds(scan, askClaude))
    // A scan may have added to the list meanwhile.
    await this.#store.updateList(async (list) => (list === scan ? resolved : list && mergeScans(resolved, list)))
    return scan.unclear.length - resolved.unclear.length
  }

  answerQuestion(question: string): Promise<string> {
    const scan = this.#requireAdList()
    return this.#withClaude((askClaude) => askAboutAds(question, scan, askClaude))
  }

  #requireAdList(): ScanResult {
    const scan = this.#store.adList.read()
    if (!scan) throw new UserError(messages.noScan())
    return scan
  }

  async #withClaude<Value>(
    callback: (askClaude: (prompt: string) => Promise<string>) => Promise<Value>,
  ): Promise<Value> {
    await using claude = this.#assistant.openToollessClient(PHONE_SYSTEM_PROMPT)
    return await callback(claude.ask)
  }

  #getUploadPath(id: string, name: string): string {
    return join(
      this.#uploadDirectory,
      id,
      `inbox${extname(name)
        .replace(/[^\w.]/g, '')
        .slice(0, 12)}`,
    )
  }

  #deleteUpload(id: string): Promise<void> {
    return rm(join(this.#uploadDirectory, id), { recursive: true, force: true })
  }
}
