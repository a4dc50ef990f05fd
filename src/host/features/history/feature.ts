import { setImmediate } from 'node:timers/promises'
import { disposeAsync } from '../../../common/disposable.ts'
import type { Emitter } from '../../../common/emitter.ts'
import type { RecentProject } from '../../../protocol/projects.ts'
import type { Settings } from '../../../protocol/settings.ts'
import type { ConversationHistory } from '../../../session/history/history.ts'
import { BrainLogs } from '../../core/assistant/brain-logs.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import { getWritableBrainDirectory } from '../../core/assistant/directories.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { type ConversationDataOwners, deleteConversationData } from './delete-copies.ts'
import { HandoffController } from './handoffs.ts'
import { provideHistoryService } from './service.ts'
import { registerHistoryTools } from './tools.ts'

/** Enough to index one turn. A longer initial indexing resumes on the next run. */
const SHUTDOWN_INDEXING_TIMEOUT_MS = 3_000

type CoreSubset = Pick<HostCore, 'paths' | 'log' | 'isTemporary' | 'settings' | 'services' | 'desktop' | 'assistant'>

interface HistoryDependencies extends ConversationDataOwners {
  chat: ChatApi
  sessions: ConversationDataOwners['sessions'] & {
    turnEnded: Pick<Emitter<unknown>, 'on'>
    isLive(sessionId: string): Promise<boolean>
  }
}

export interface HistoryFeature extends Feature {
  listProjects(): Promise<RecentProject[]>
}

/** Creates the history feature. The index is not loaded, watched or read until a turn ends or a client queries it. */
export function createHistoryFeature(core: CoreSubset, dependencies: HistoryDependencies): HistoryFeature {
  const { paths, log, settings } = core
  const { chat, sessions } = dependencies
  const logs = new BrainLogs(() => getWritableBrainDirectory(paths, settings.current))
  const handoffs = new HandoffController(core, chat, logs)

  const deleteConversationCopies = (id: string): Promise<void> =>
    deleteConversationData(core, { ...dependencies, handoffs }, id)
  async function deleteExpiredCopies(ids: string[]): Promise<string[]> {
    const deletedIds: string[] = []
    for (const id of ids) {
      // An open conversation is kept until it is closed.
      if (chat.isOpen(id)) continue
      await deleteConversationCopies(id).then(
        () => deletedIds.push(id),
        (error) => log('history: deleting an expired conversation failed', { error }),
      )
      await setImmediate()
    }
    return deletedIds
  }

  let historyPromise: Promise<ConversationHistory> | undefined
  async function loadHistory(): Promise<ConversationHistory> {
    const [{ openHistory }, { IndexerProcess }] = await Promise.all([
      import('./open-history.ts'),
      import('../../../session/history/indexer-process.ts'),
    ])
    const getSettings = (): Settings => settings.current
    const history = openHistory({
      paths,
      log,
      getSettings,
      indexer: new IndexerProcess(),
      deleteCopies: deleteExpiredCopies,
    })
    history.statusChanged.on(publishStatus)
    return history
  }
  function getHistory(): Promise<ConversationHistory> {
    historyPromise ??= loadHistory()
    return historyPromise
  }

  const publishStatus = provideHistoryService(core, {
    getHistory,
    handoffs,
    chat,
    sessions,
    deleteCopies: deleteConversationCopies,
  })
  registerHistoryTools(core, getHistory)

  let hasUnindexedTurn = false
  const handleTurnEnd = (): void => {
    hasUnindexedTurn = true
    getHistory().then(
      (history) => history.handleTurnEnd(),
      (error) => log('history: loading failed', { error }),
    )
  }
  chat.turnEnded.on(handleTurnEnd)
  sessions.turnEnded.on(handleTurnEnd)

  let { retentionDays } = settings.current.history
  settings.changed.on((next) => {
    if (next.history.retentionDays === retentionDays) return
    retentionDays = next.history.retentionDays
    getHistory()
      .then((history) => history.refresh())
      .catch((error) => log('history: applying retentionDays failed', { error }))
  })

  return {
    async listProjects() {
      const history = await getHistory()
      await history.refreshWithTimeout()
      return history.listProjects()
    },
    async [Symbol.asyncDispose]() {
      const history = await historyPromise
      // The temporary host of `bori ask` exits as soon as its turn ends.
      if (core.isTemporary && hasUnindexedTurn) await history?.refreshWithTimeout(SHUTDOWN_INDEXING_TIMEOUT_MS)
      await disposeAsync(history)
    },
  }
}
