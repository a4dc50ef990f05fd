import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync, type SQLInputValue } from 'node:sqlite'
import { getHomePath, type HomePaths } from '../descriptor.ts'
import type { TranscriptEvent } from '../shared/events.ts'
import {
  type ConversationFilter,
  type ConversationStore,
  findLastReply,
  type StoredConversation,
} from '../shared/store.ts'
import { ConversationSummary } from '../shared/summary.ts'
import { type MessageRow, parseMessage, parseSession, type SessionRow } from './rows.ts'

const BUSY_TIMEOUT_MS = 20
const SUMMARY_MESSAGE_COUNT = 6

// A session's own `time_updated` does not change when a reply or a tool call does.
const SELECT_CONVERSATIONS = `
  SELECT id, title, max(time_updated, coalesce((
    SELECT max(max(recent.time_updated, coalesce((SELECT max(time_updated) FROM part WHERE message_id = recent.id), 0)))
    FROM (SELECT id, time_updated FROM message WHERE session_id = session.id ORDER BY time_created DESC LIMIT 2) AS recent
  ), 0)) AS modifiedAt
  FROM session WHERE parent_id IS NULL`

// A tool's output can be large, and is not needed.
const SELECT_MESSAGES = `
  SELECT id, data, (
    SELECT json_group_array(json_remove(data, '$.state.output', '$.state.metadata', '$.state.attachments', '$.url') ORDER BY id)
    FROM part WHERE message_id = message.id
  ) AS parts
  FROM message WHERE session_id = ?`

export function getDatabasePath(paths: HomePaths): string {
  return join(paths.homeVariables.XDG_DATA_HOME || getHomePath(paths, '.local', 'share'), 'opencode', 'opencode.db')
}

/** Opens the database for each query, since an open connection would keep opencode from checkpointing it at exit. */
export function createStore(paths: HomePaths): ConversationStore {
  const path = getDatabasePath(paths)

  function selectRows<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    if (!existsSync(path)) return []
    using database = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS })
    return database.prepare(sql).all(...values) as Row[]
  }

  function selectConversations(condition: string, ...values: SQLInputValue[]): StoredConversation[] {
    const sql = `${SELECT_CONVERSATIONS} AND (${condition})`
    const rows = selectRows<{ id: string; title: string; modifiedAt: number }>(sql, ...values)
    return rows.map(({ id, title, modifiedAt }) => ({ id, modifiedAt, revision: `${modifiedAt} ${title}` }))
  }

  /** A negative `messageCount` reads every message. */
  function readLastEvents(id: string, messageCount: number): TranscriptEvent[] {
    const sessions = selectRows<SessionRow>('SELECT * FROM session WHERE id = ?', id)
    const sql = `${SELECT_MESSAGES} ORDER BY time_created DESC, id DESC LIMIT ?`
    return [
      ...sessions.map(parseSession),
      ...selectRows<MessageRow>(sql, id, messageCount).reverse().flatMap(parseMessage),
    ]
  }

  return {
    listConversations: ({ since, ids = new Set() }: ConversationFilter = { since: 0 }) =>
      selectConversations(
        'time_updated >= ? OR id IN (SELECT value FROM json_each(?))',
        since,
        JSON.stringify([...ids]),
      ),
    findConversation: (id) => selectConversations('id = ?', id)[0],
    readEvents: (id) => readLastEvents(id, -1),
    readSummary(id) {
      const summary = new ConversationSummary()
      for (const event of readLastEvents(id, SUMMARY_MESSAGE_COUNT)) summary.apply(event)
      return summary
    },
    readLastReply: (id) => findLastReply(readLastEvents(id, SUMMARY_MESSAGE_COUNT)),
  }
}
