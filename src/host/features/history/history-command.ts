import { resolve } from 'node:path'
import { UserError } from '../../../common/errors.ts'
import { queryMessages } from '../../../common/history-messages.ts'
import { toShortId } from '../../../common/history-text.ts'
import { formatLocalDate } from '../../../common/local-time.ts'
import { getMessages } from '../../../common/localization.ts'
import { getProjectDirectory } from '../../../common/project-name.ts'
import type { Paths } from '../../../platform/paths.ts'
import { expandHome } from '../../../platform/paths.ts'
import type { HistoryHit, HistoryQuery, HistoryResults, historyService } from '../../../protocol/history.ts'
import { MAX_QUERY_LENGTH } from '../../../protocol/search-limits.ts'
import { printJson, printLine, printStderr } from '../../cli/output.ts'
import { withHost } from '../../cli/with-host.ts'
import { readAddress } from '../../core/server/address.ts'
import type { IndexCommands } from './index-commands.ts'

const messages = getMessages('history', 'historyCommand')

const DEFAULT_TTY_LIMIT = 30
const PROGRESS_INTERVAL_MS = 1_000

export interface HistoryCommandOptions {
  from?: string
  to?: string
  project?: string
  limit?: string
  show?: string
  rebuild?: boolean
  json?: boolean
}

/** Parses a year-first date (2026-03-14, 2026. 3. 14., 2026/3/14, 2026년 3월 14일, 20260314) to YYYY-MM-DD, or throws. */
export function parseDateOption(option: string, value: string | undefined): string | undefined {
  if (value === undefined) return undefined
  const normalized = value.normalize('NFKC').trim()
  const match =
    /^(\d{4})(\d\d)(\d\d)$/.exec(normalized) ?? /^(\d{4}) ?[-./년] ?(\d\d?) ?[-./월] ?(\d\d?)[.일]?$/.exec(normalized)
  const date = (match ?? [])
    .slice(1)
    .map((part) => part.padStart(2, '0'))
    .join('-')
  // `Date.parse` rolls February 30 over into March, so the date must round-trip.
  if (match && formatLocalDate(Date.parse(`${date}T12:00`)) === date) return date
  throw new UserError(messages.invalidDate({ option, value }), 'usage')
}

function toQuery(query: string, options: HistoryCommandOptions): HistoryQuery {
  const [from, to] = [parseDateOption('--from', options.from), parseDateOption('--to', options.to)]
  if (from && to && from > to) throw new UserError(messages.reversedRange(), 'usage')
  if (query.length > MAX_QUERY_LENGTH) throw new UserError(queryMessages.tooLong({ limit: MAX_QUERY_LENGTH }), 'usage')
  if (options.limit !== undefined && !/^[1-9]\d{0,8}$/.test(options.limit)) {
    throw new UserError(messages.invalidLimit({ value: options.limit }), 'usage')
  }
  if (options.show !== undefined && (query || from || to || options.project || options.limit || options.json)) {
    throw new UserError(messages.showConflict(), 'usage')
  }
  const isInteractive = !options.json && Boolean(process.stdout.isTTY)
  const limit = Number(options.limit) || (isInteractive ? DEFAULT_TTY_LIMIT : undefined)
  // A value with a separator, or `.`, is a path. Any other is a project's name.
  const project = /[\\/]|^[.~]$/.test(options.project ?? '')
    ? getProjectDirectory(resolve(expandHome(options.project ?? '')))
    : options.project
  return { query, from, to, project, limit, snippets: isInteractive }
}

function printHit({ date, id, branch, title, summary, snippet }: HistoryHit): void {
  printLine(`${date}  ${toShortId(id)}  ${branch ? `[${branch}] ` : ''}${title}${summary ? ` — ${summary}` : ''}`)
  if (snippet && snippet !== title) printLine(`            ${snippet}`)
}

function runOnHost<Result>(paths: Paths, callback: (commands: IndexCommands) => Promise<Result>): Promise<Result> {
  return withHost(paths, (host) => {
    const service = host.getService<typeof historyService>('history')
    let reportedAt = Date.now()
    service.watch(({ progress }) => {
      if (!progress?.done || Date.now() - reportedAt < PROGRESS_INTERVAL_MS) return
      reportedAt = Date.now()
      printStderr(messages.indexing({ ...progress }))
    })
    return callback({
      refresh: (input) => service.call('refresh', input),
      search: (input) => service.call('search', input),
      getText: (input) => service.call('getText', input),
    })
  })
}

/** The keys are public: scripts read them from `bori history --json`. */
const serializeHit = ({ id, date, branch, title }: HistoryHit): object => ({ id, date, branch, title })

export async function runHistoryCommand(
  paths: Paths,
  queryText: string,
  options: HistoryCommandOptions,
): Promise<void> {
  const query = toQuery(queryText, options)
  const { show, rebuild = false } = options
  async function runQuery(commands: IndexCommands): Promise<{ error: string | null; result: HistoryResults | string }> {
    const { error } = await commands.refresh({ rebuild })
    return { error, result: await (show === undefined ? commands.search(query) : commands.getText({ id: show })) }
  }
  const needsHost = rebuild || readAddress(paths) !== undefined
  const localResult = needsHost ? undefined : await (await import('./in-process.ts')).runInProcess(paths, runQuery)
  const { error, result } = localResult ?? (await runOnHost(paths, runQuery))
  if (error) printStderr(error)
  if (typeof result === 'string') return printLine(result)
  const { hits, total } = result
  if (options.json) return printJson(hits.map(serializeHit))
  hits.forEach(printHit)
  if (total === 0) printStderr(messages.noResults())
  else if (total > hits.length) printStderr(messages.resultsTruncated({ shown: hits.length, total }))
}
