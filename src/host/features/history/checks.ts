import { getHistoryDirectory, HistoryStore } from '../../../session/history/store.ts'
import type { CheckProvider } from '../../core/checks.ts'

export const checkHistory: CheckProvider = async (paths) => {
  // Both statements throw on failure, and the doctor reports the error.
  new HistoryStore(paths.home).read()
  await import('../../../session/history/database.ts')
  return [{ name: 'history', ok: true, detail: getHistoryDirectory(paths.home), fix: '' }]
}
