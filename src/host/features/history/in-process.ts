import type { Paths } from '../../../platform/paths.ts'
import { InlineIndexer } from '../../../session/history/inline-indexer.ts'
import { acquireHostLock } from '../../core/server/lock.ts'
import { readSettings } from '../../core/settings/settings-file.ts'
import { createIndexCommands, type IndexCommands } from './index-commands.ts'
import { openHistory } from './open-history.ts'

/** Other commands, and a starting pet, wait while the lock is held. */
const INDEXING_TIMEOUT_MS = 1_000

/**
 * Runs `callback` against the host's handlers in this process, which is faster than starting a host. Resolves to
 * undefined if the lock is held, indexing times out or anything fails; a host then resumes, and reports the progress or
 * the error.
 */
export async function runInProcess<Result>(
  paths: Paths,
  callback: (commands: IndexCommands) => Promise<Result>,
): Promise<Result | undefined> {
  using lock = acquireHostLock(paths)
  if (!lock) return undefined
  const settings = readSettings(paths)
  await using history = openHistory({
    paths,
    log: () => {},
    indexer: new InlineIndexer(Date.now() + INDEXING_TIMEOUT_MS),
    getSettings: () => settings,
    deleteCopies: () => Promise.reject(new Error('deleting expired conversations requires a host')),
  })
  return await callback(createIndexCommands(async () => history)).catch(() => undefined)
}
