import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'

/** One turn, as each agent saves it. It is still running if it has no `reply`. */
export interface Turn {
  id: string
  cwd: string
  prompt: string
  reply?: string
}

export const toJsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('')

export function writeFile(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

export const createCodexRecord = (payload: object, type = 'event_msg') => ({ timestamp: new Date(), type, payload })

export function createCodexRecords({ id, cwd, prompt, reply }: Turn) {
  const createItem = (type: string, text: string) =>
    createCodexRecord({ type: 'item_completed', item: { type, content: [{ text }] } })
  return [
    createCodexRecord({ id, cwd, cli_version: '9.0.0', source: 'cli' }, 'session_meta'),
    createCodexRecord({ type: 'task_started' }),
    createItem('UserMessage', prompt),
    ...(reply ? [createItem('AgentMessage', reply), createCodexRecord({ type: 'task_complete' })] : []),
  ]
}

export const createGeminiRecords = ({ id, prompt, reply }: Turn) => [
  { sessionId: id, kind: 'main' },
  { id: 'm1', timestamp: new Date(), type: 'user', content: [{ text: prompt }] },
  ...(reply ? [{ id: 'm2', timestamp: new Date(), type: 'gemini', content: reply }] : []),
]

export const createCopilotRecord = (type: string, data: object = {}) => ({
  type,
  data,
  id: type,
  timestamp: new Date(),
})

export const createCopilotRecords = ({ prompt, reply }: Turn) => [
  createCopilotRecord('user.message', { content: prompt }),
  ...(reply
    ? [createCopilotRecord('assistant.message', { content: reply }), createCopilotRecord('assistant.turn_end')]
    : []),
]

function writeOpencodeTurn(home: string, { id, cwd, prompt, reply }: Turn) {
  mkdirSync(join(home, '.config/opencode'), { recursive: true })
  mkdirSync(join(home, '.local/share/opencode'), { recursive: true })
  const path = join(home, '.local/share/opencode/opencode.db')
  using database = new DatabaseSync(path)
  database.exec(`PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS session (id, parent_id, directory, title, time_updated);
    CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, time_updated, data);
    CREATE TABLE IF NOT EXISTS part (id, message_id, time_updated, data)`)
  const now = Date.now()
  database.prepare('INSERT INTO session VALUES (?, NULL, ?, ?, ?)').run(id, cwd, prompt, now)
  for (const [index, [role, text]] of Object.entries({ user: prompt, ...(reply && { assistant: reply }) }).entries()) {
    const data = JSON.stringify({ role, finish: 'stop', time: { created: now, completed: now } })
    database.prepare('INSERT INTO message VALUES (?, ?, ?, ?, ?)').run(id + index, id, now, now, data)
    database
      .prepare('INSERT INTO part VALUES (?, ?, ?, ?)')
      .run(role, id + index, now, JSON.stringify({ type: 'text', text }))
  }
  return path
}

/** Each function saves `turn` under the home directory `home`, and returns the path of the file. */
export const TURN_WRITERS = {
  codex: (home: string, turn: Turn) =>
    writeFile(
      join(home, `.codex/sessions/2027/01/02/rollout-0-${turn.id}.jsonl`),
      toJsonLines(createCodexRecords(turn)),
    ),
  gemini(home: string, turn: Turn) {
    writeFile(join(home, '.gemini/tmp/shop/.project_root'), turn.cwd)
    return writeFile(
      join(home, `.gemini/tmp/shop/chats/session-${turn.id}.jsonl`),
      toJsonLines(createGeminiRecords(turn)),
    )
  },
  opencode: writeOpencodeTurn,
  copilot(home: string, turn: Turn) {
    writeFile(join(home, '.copilot/session-state', turn.id, 'workspace.yaml'), `cwd: ${JSON.stringify(turn.cwd)}\n`)
    return writeFile(
      join(home, '.copilot/session-state', turn.id, 'events.jsonl'),
      toJsonLines(createCopilotRecords(turn)),
    )
  },
}
