import type { HistoryQuery, HistoryResults, IndexStatus } from '../../../protocol/history.ts'
import type { ConversationHistory } from '../../../session/history/history.ts'

/** The commands of `historyService` that need only the index. */
export interface IndexCommands {
  refresh(input: { rebuild: boolean }): Promise<IndexStatus>
  search(query: HistoryQuery): Promise<HistoryResults>
  getText(input: { id: string }): Promise<string>
}

export function createIndexCommands(getHistory: () => Promise<ConversationHistory>): IndexCommands {
  return {
    async refresh({ rebuild }) {
      const history = await getHistory()
      await (rebuild ? history.update('rebuild') : history.refresh())
      return history.status
    },
    search: async (query) => (await getHistory()).search(query),
    async getText({ id }) {
      const history = await getHistory()
      return history.formatDays(history.listDays(id))
    },
  }
}
