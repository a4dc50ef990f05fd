import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { describeError, getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { writePrivateFile } from '../../platform/files.ts'
import { JsonStore } from '../../platform/store.ts'
import { forEachInSlices } from '../../platform/time-slices.ts'
import { type CallRecord, callRecordSchema, type LedgerEntry } from '../../protocol/phone.ts'
import { LegacyOwnNumber } from './legacy-own-number.ts'

const messages = getMessages('ads', 'status')

const VERSION = 2

/** A ledger entry without the fields that only its details need. */
export type CallSummary = Omit<LedgerEntry, 'transcript' | 'detail' | 'keys'>

export interface LedgerContents<Call> {
  /** Newest first. */
  calls: Call[]
  /** An error message for each file that cannot be read. Such a file is not modified. */
  errors: string[]
}

/**
 * Stores each real call in its own atomically replaced file, so that a crash or a corrupt file affects one call only.
 * A call's id is its file name. Reading yields to the event loop.
 */
export class Ledger {
  readonly legacyOwnNumber: LegacyOwnNumber
  /** File contents that are not yet written, by id. */
  readonly #pendingWrites = new Map<string, string>()
  readonly #summaryCache = new Map<string, CallSummary>()
  readonly #directory: string

  constructor(directory: string) {
    this.#directory = directory
    this.legacyOwnNumber = new LegacyOwnNumber(directory)
  }

  /** Writes `record` and returns a function that updates it. Practice calls are not written. */
  add(record: CallRecord): (change: Partial<CallRecord>) => void {
    if (record.line === 'practice') return () => {}
    const id = `${record.time.replace(/[-:.]/g, '')}-${randomUUID().slice(0, 8)}.json`
    const serializeRecord = (change = {}): string =>
      `${JSON.stringify({ version: VERSION, ...record, ...change }, null, 2)}\n`
    writePrivateFile(join(this.#directory, id), serializeRecord())
    return (change) => {
      this.#pendingWrites.set(id, serializeRecord(change))
      this.flush()
    }
  }

  /** Retries the failed writes. Throws if a write fails again. */
  flush(): void {
    for (const [id, content] of this.#pendingWrites) {
      writePrivateFile(join(this.#directory, id), content)
      this.#pendingWrites.delete(id)
      this.#summaryCache.delete(id)
    }
  }

  /** Marks the call `id` as undone at `undoneAt`, or restores it if that is undefined. The record is kept. */
  setUndone(id: string, undoneAt: string | undefined): void {
    const store = this.#openStore(id)
    if (!existsSync(store.path)) throw new UserError(messages.unknownCall())
    store.edit((record) => ({ ...record, undoneAt }))
    this.#summaryCache.delete(id)
  }

  /** Reads the whole records of `ids`, or of every call. */
  read(ids?: string[]): Promise<LedgerContents<LedgerEntry>> {
    return this.#collect(ids, (id) => this.#readEntry(id))
  }

  /** Reads only the files that are new or that this instance has changed since the last call. */
  readSummaries(): Promise<LedgerContents<CallSummary>> {
    return this.#collect(undefined, (id) =>
      this.#summaryCache.getOrInsertComputed(id, () => {
        const { transcript: _transcript, detail: _detail, keys: _keys, ...summary } = this.#readEntry(id)
        return summary
      }),
    )
  }

  async #collect<Call>(ids: string[] | undefined, readCall: (id: string) => Call): Promise<LedgerContents<Call>> {
    const contents: LedgerContents<Call> = { calls: [], errors: [] }
    try {
      this.flush()
    } catch (error) {
      contents.errors.push(describeError(error).message)
    }
    contents.errors.push(...this.legacyOwnNumber.load())
    await forEachInSlices(ids ?? (await this.#listIds()), (id) => {
      try {
        contents.calls.push(readCall(id))
      } catch (error) {
        contents.errors.push(getErrorMessage(error))
      }
    })
    return contents
  }

  #openStore(id: string): JsonStore<typeof callRecordSchema> {
    return new JsonStore(join(this.#directory, id), VERSION, callRecordSchema)
  }

  #readEntry(id: string): LedgerEntry {
    const record = this.#openStore(id).read()
    return { ...record, id, ...this.legacyOwnNumber.resolve(record) }
  }

  async #listIds(): Promise<string[]> {
    try {
      return (await readdir(this.#directory))
        .filter((name) => name.endsWith('.json'))
        .sort()
        .reverse()
    } catch (error) {
      if (getErrorCode(error) === 'ENOENT') return []
      throw error
    }
  }
}
