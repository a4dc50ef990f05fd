import { join } from 'node:path'
import { z } from 'zod'
import { JsonStore } from '../../platform/store.ts'

const summarySchema = z.object({
  id: z.string(),
  date: z.iso.date(),
  summary: z.string(),
  topics: z.array(z.string()),
  /** The timestamp of the last message that the summary covers. */
  until: z.number(),
  /** `title` and `branch` complete the index line if no other record of the day exists. */
  title: z.string(),
  branch: z.string().nullable(),
})

const metadataSchema = z.object({
  summaries: z.array(summarySchema).default([]),
  deleted: z.array(z.string()).default([]),
})

export type DaySummary = z.output<typeof summarySchema>
export type HistoryMetadata = z.output<typeof metadataSchema>

export const getHistoryDirectory = (home: string): string => join(home, 'history')

/** Persists the data that cannot be rebuilt from transcripts: summaries and the ids of deleted conversations. */
export class HistoryStore {
  readonly #file: JsonStore<typeof metadataSchema>

  constructor(home: string) {
    this.#file = new JsonStore(join(getHistoryDirectory(home), 'store.json'), 1, metadataSchema)
  }

  read(): HistoryMetadata {
    return this.#file.read()
  }

  saveSummary(summary: DaySummary): void {
    const otherSummaries = this.read().summaries.filter(({ id, date }) => id !== summary.id || date !== summary.date)
    this.#file.edit((raw) => ({ ...raw, summaries: [...otherSummaries, summary] }))
  }

  deleteSummaries(ids: string[]): void {
    const deletedIds = new Set(ids)
    const summaries = this.read().summaries.filter(({ id }) => !deletedIds.has(id))
    this.#file.edit((raw) => ({ ...raw, summaries }))
  }

  markDeleted(id: string): void {
    const { summaries, deleted } = this.read()
    this.#file.edit((raw) => ({
      ...raw,
      summaries: summaries.filter((summary) => summary.id !== id),
      deleted: [...new Set([...deleted, id])],
    }))
  }
}
