import { toShortId } from '../../../common/history-text.ts'
import { getMessages } from '../../../common/localization.ts'
import { formatElapsedTime, formatSessionStatus } from '../../../common/session-labels.ts'
import type { TerminalSession } from '../../../protocol/session-status.ts'
import { getDisplayWidth } from '../../cli/display-width.ts'

const messages = getMessages('sessions', 'table')

const MAX_PROJECT_WIDTH = 32

function truncateToWidth(cell: string, width: number): string {
  if (getDisplayWidth(cell) <= width) return cell
  let prefix = ''
  for (const character of cell) {
    if (getDisplayWidth(prefix + character) >= width) break
    prefix += character
  }
  return `${prefix}…`
}

/** Returns one line per session, aligned by display width and truncated to `columns`. */
export function formatSessionTable(
  sessions: TerminalSession[],
  now: number,
  columns = Number.POSITIVE_INFINITY,
): string[] {
  if (sessions.length === 0) return [messages.noSessions()]
  const rows = sessions.map((session) => {
    const { id, host, since, branch, title, tool } = session
    const project = host ? `${host}:${session.project}` : session.project
    return [
      formatSessionStatus(session),
      formatElapsedTime(since, now),
      toShortId(id),
      truncateToWidth(branch ? `${project} (${branch})` : project, MAX_PROJECT_WIDTH),
      tool ? `${title} · ${tool.name} ${tool.detail}` : title,
    ]
  })
  const widths = [0, 1, 2, 3].map((column) => Math.max(...rows.map((row) => getDisplayWidth(row[column] ?? ''))))
  const padCell = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - getDisplayWidth(cell)))
  return rows.map((row) => truncateToWidth(row.map(padCell).join('  ').trimEnd(), columns))
}
