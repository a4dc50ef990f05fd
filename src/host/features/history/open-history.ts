import type { Log } from '../../../platform/log.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { Settings } from '../../../protocol/settings.ts'
import { ConversationHistory, type RetentionPolicy } from '../../../session/history/history.ts'
import { getIndexFilePath } from '../../../session/history/index-file.ts'
import type { HistoryIndexer } from '../../../session/history/indexer.ts'
import { getWritableBrainDirectory } from '../../core/assistant/directories.ts'

interface OpenHistoryOptions extends Pick<RetentionPolicy, 'deleteCopies'> {
  paths: Paths
  log: Log
  indexer: HistoryIndexer
  getSettings(): Settings
}

/** The caller must hold the lock of `paths.home`. */
export function openHistory({
  paths,
  log,
  indexer,
  getSettings,
  deleteCopies,
}: OpenHistoryOptions): ConversationHistory {
  const resolveIndexFilePath = (): string => getIndexFilePath(getWritableBrainDirectory(paths, getSettings()))
  const getDays = (): number => getSettings().history.retentionDays
  return new ConversationHistory({ ...paths, getIndexFilePath: resolveIndexFilePath }, indexer, log, {
    getDays,
    deleteCopies,
  })
}
