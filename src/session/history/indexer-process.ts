import { constants, setPriority } from 'node:os'
import { disposeAsync } from '../../common/disposable.ts'
import { forkChild } from '../../platform/child-process.ts'
import { RpcChild } from '../../platform/child-rpc.ts'
import { OnDemandChild } from '../../platform/on-demand-child.ts'
import { getEntryPath } from '../../platform/paths.ts'
import type { IndexProgress } from '../../protocol/history.ts'
import type { HistoryIndexer, IndexJob, IndexJobResult } from './indexer.ts'

export interface IndexerFunctions {
  runJob(job: IndexJob): Promise<IndexJobResult>
}

export interface IndexerCallbacks {
  reportProgress(progress: IndexProgress): void
}

type IndexerChild = RpcChild<IndexerFunctions, IndexerCallbacks>

/** Long enough for a search and the summary that follows it to share one process. */
const IDLE_TIMEOUT_MS = 5_000

/** Runs index jobs in a low-priority child process, which exits after `IDLE_TIMEOUT_MS` without a job. */
export class IndexerProcess implements HistoryIndexer {
  readonly #child = new OnDemandChild(() => this.#start(), IDLE_TIMEOUT_MS)
  #onProgress?: IndexerCallbacks['reportProgress']
  #databasePath?: string

  async run(job: IndexJob, onProgress: (progress: IndexProgress) => void): Promise<IndexJobResult> {
    // Each child process opens only one database.
    if (job.databasePath !== (this.#databasePath ?? job.databasePath)) await disposeAsync(this)
    this.#databasePath = job.databasePath
    this.#onProgress = onProgress
    return this.#child.run(({ remote }) => remote.runJob(job))
  }

  [Symbol.asyncDispose](): Promise<void> {
    return disposeAsync(this.#child)
  }

  #start(): IndexerChild {
    const child = forkChild(getEntryPath('history-indexer'), [], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
    try {
      if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL)
    } catch {
      // Fails if Bori itself runs at an even lower priority.
    }
    return new RpcChild(child, { reportProgress: (progress: IndexProgress) => this.#onProgress?.(progress) })
  }
}
