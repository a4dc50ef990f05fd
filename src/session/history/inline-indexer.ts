import { dispose, disposeAsync } from '../../common/disposable.ts'
import type { IndexDatabase } from '../../platform/index-database.ts'
import type { IndexProgress } from '../../protocol/history.ts'
import { listAgentConversations } from './agent-conversations.ts'
import { openHistoryIndex } from './database.ts'
import { type HistoryIndexer, type IndexJob, type IndexJobResult, synchronizeIndex } from './indexer.ts'

/** Runs index jobs synchronously in this process. Throws once `deadline` passes; committed transactions are kept. */
export class InlineIndexer implements HistoryIndexer {
  #index?: IndexDatabase
  readonly #deadline: number

  constructor(deadline = Number.POSITIVE_INFINITY) {
    this.#deadline = deadline
  }

  async run(job: IndexJob, onProgress: (progress: IndexProgress) => void): Promise<IndexJobResult> {
    const agentConversations = await listAgentConversations(job)
    if (this.#index?.path !== job.databasePath) await disposeAsync(this)
    this.#index ??= openHistoryIndex(job.databasePath, 'write')
    return synchronizeIndex(this.#index, job, agentConversations, (progress) => {
      if (Date.now() > this.#deadline) throw new Error('indexing deadline exceeded')
      onProgress(progress)
    })
  }

  async [Symbol.asyncDispose](): Promise<void> {
    dispose(this.#index)
    this.#index = undefined
  }
}
