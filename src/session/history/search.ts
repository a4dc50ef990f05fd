import { getDirectoryName, getProjectDirectory } from '../../common/project-name.ts'
import { createTermPattern, extractSnippet, parseSearchTerms } from '../../common/search-terms.ts'
import type { IndexDatabase } from '../../platform/index-database.ts'
import { buildMatchExpression, foldText } from '../../platform/index-tokenizer.ts'
import type { HistoryEntry, HistoryMessage, HistoryQuery, HistoryResults } from '../../protocol/history.ts'
import type { RecentProject } from '../../protocol/projects.ts'
import { findRegistration } from '../agents/registry.ts'
import type { IndexFileEntry } from './index-file.ts'

interface EntryRow extends Omit<HistoryEntry, 'isPet' | 'needsSummary' | 'topics' | 'agentName'> {
  key: number
  isPet: number
  needsSummary: number
  topics: string | null
}

// A day without a title contains only commands such as /exit, and is not listed.
const SELECT_ENTRIES = `
  SELECT key, id, date, branch, title, last_message_at AS lastMessageAt, cwd, is_pet AS isPet, summary, topics, source, agent,
    summary IS NULL OR (source IN ('transcript', 'archive') AND last_message_at > summarized_until) AS needsSummary
  FROM days JOIN conversations ON id = conversation_id WHERE title != ''`

/** Markdown syntax that is stripped from snippets. */
const MARKUP_PATTERN = /`+|\*\*|^#+ /gm
const ID_PREFIX_PATTERN = /^[0-9a-f]{8}[0-9a-f-]*$/

function toEntry({ key: _, ...row }: EntryRow): HistoryEntry {
  const registration = findRegistration(row.agent ?? '')
  return {
    ...row,
    agentName: row.agent && (registration?.displayName ?? row.agent),
    resumeCommand:
      row.source === 'transcript' ? registration?.history?.getResumeCommand(row.id, row.cwd ?? '') : undefined,
    isPet: row.isPet === 1,
    needsSummary: row.needsSummary === 1,
    topics: JSON.parse(row.topics ?? '[]'),
  }
}

function selectKeys(index: IndexDatabase, select: string, ...values: string[]): number[] {
  return index.selectArray('key', select, ...values)
}

interface DayOrder {
  /** Newest first. */
  keys: number[]
  /** The index of each key in `keys`. */
  ranks: Map<number, number>
}

const dayOrderCache = new WeakMap<IndexDatabase, DayOrder & { cacheKey: string }>()

/** Returns the order of the days between `from` and `to`. Cached, because each keystroke repeats the query. */
function getDayOrder(index: IndexDatabase, from: string, to: string): DayOrder {
  const cacheKey = `${index.dataVersion} ${from} ${to}`
  const cached = dayOrderCache.get(index)
  if (cached?.cacheKey === cacheKey) return cached
  const select = "SELECT key FROM days WHERE title != '' AND date BETWEEN ? AND ? ORDER BY last_message_at DESC"
  const keys = selectKeys(index, select, from, to)
  const order = { cacheKey, keys, ranks: new Map(keys.map((key, rank) => [key, rank])) }
  dayOrderCache.set(index, order)
  return order
}

/** Sorts `matchedKeys` and omits those outside `order`, in a time that does not depend on the size of `order`. */
function sortKeys(matchedKeys: number[], order: DayOrder): number[] {
  const ranks = matchedKeys.map((key) => order.ranks.get(key)).filter((rank) => rank !== undefined)
  return [...new Uint32Array(ranks).sort()].map((rank) => order.keys[rank] as number)
}

/** Returns the keys of the days that match `terms`: id, title and summary matches first, each group newest first. */
function findMatchingKeys(index: IndexDatabase, terms: string[], from: string, to: string): number[] {
  const order = getDayOrder(index, from, to)
  if (terms.length === 0) return order.keys
  const expression = buildMatchExpression(terms)
  const idPrefix = terms.join(' ').toLowerCase()
  const idMatches = ID_PREFIX_PATTERN.test(idPrefix)
    ? selectKeys(index, 'SELECT key FROM days WHERE conversation_id GLOB ?', `${idPrefix}*`)
    : []
  const titleMatches = new Set([
    ...idMatches,
    ...selectKeys(index, 'SELECT rowid AS key FROM titles_fts(?)', expression),
  ])
  const messageMatches = selectKeys(index, 'SELECT rowid AS key FROM messages_fts(?)', expression)
  const otherMatches = messageMatches.filter((key) => !titleMatches.has(key))
  return sortKeys([...titleMatches], order).concat(sortKeys(otherMatches, order))
}

/** Returns a function that finds a day's snippet for the longest of `terms` that one of its messages has. */
function createSnippetFinder(index: IndexDatabase, terms: string[]): (dayKey: number) => string | undefined {
  const select = "SELECT text FROM messages WHERE day_key = ? AND text LIKE ? ESCAPE '\\'"
  const candidates = terms
    .toSorted((a, b) => b.length - a.length)
    .slice(0, 3)
    .map((term) => ({
      likePattern: `%${term.replace(/[%_\\]/g, '\\$&')}%`,
      pattern: createTermPattern([term]),
      hasMarkup: /[`*#]/.test(term),
    }))
  return (dayKey) => {
    for (const { likePattern, pattern, hasMarkup } of candidates) {
      const text = index.get<HistoryMessage>(select, dayKey, likePattern)?.text
      if (text) return extractSnippet(hasMarkup ? text : text.replace(MARKUP_PATTERN, ''), pattern)
    }
    return undefined
  }
}

interface WorkingDirectory extends RecentProject {
  isPet: number
  dayKeys: number[]
}

const directoryCache = new WeakMap<IndexDatabase, { dataVersion?: number; directories: WorkingDirectory[] }>()

/** Returns each project directory once for every `cwd` in it, newest first. Cached like `getDayOrder`. */
function listDirectories(index: IndexDatabase): WorkingDirectory[] {
  const { dataVersion } = index
  const cached = directoryCache.get(index)
  if (cached && cached.dataVersion === dataVersion) return cached.directories
  const sql = `SELECT cwd, min(is_pet) AS isPet, max(last_message_at) AS activeAt, json_group_array(key) AS dayKeys
    FROM days JOIN conversations ON id = conversation_id WHERE title != '' AND cwd != '' GROUP BY cwd ORDER BY activeAt DESC`
  const directories = index
    .all<{ cwd: string; isPet: number; activeAt: number; dayKeys: string }>(sql)
    .map(({ cwd, dayKeys, ...row }) => ({ ...row, directory: getProjectDirectory(cwd), dayKeys: JSON.parse(dayKeys) }))
  directoryCache.set(index, { dataVersion, directories })
  return directories
}

function selectProjectKeys(index: IndexDatabase, project: string): Set<number> {
  const isMatch = ({ directory }: RecentProject): boolean =>
    directory.normalize() === project.normalize() || foldText(getDirectoryName(directory)) === foldText(project)
  return new Set(
    listDirectories(index)
      .filter(isMatch)
      .flatMap(({ dayKeys }) => dayKeys),
  )
}

/** Returns the projects that have a terminal session, newest first. */
export function selectProjects(index: IndexDatabase): RecentProject[] {
  const projects = new Map<string, RecentProject>()
  for (const { directory, activeAt, isPet } of listDirectories(index))
    if (!isPet) projects.getOrInsert(directory, { directory, activeAt })
  return [...projects.values()]
}

function selectResults(index: IndexDatabase, request: HistoryQuery): HistoryResults {
  const { query = '', from = '0000', to = '9999', limit, project } = request
  const terms = parseSearchTerms(query)
  const projectKeys = project ? selectProjectKeys(index, project) : undefined
  const matchingKeys = findMatchingKeys(index, terms, from, to)
  const keys = projectKeys ? matchingKeys.filter((key) => projectKeys.has(key)) : matchingKeys
  const findSnippet = request.snippets ? createSnippetFinder(index, terms) : undefined
  const hits = keys.slice(0, limit).flatMap((key) => {
    const row = index.get<EntryRow>(`${SELECT_ENTRIES} AND key = ?`, key)
    return row ? { ...toEntry(row), snippet: findSnippet?.(key) } : []
  })
  return { hits, total: keys.length }
}

export function searchIndex(index: IndexDatabase, request: HistoryQuery): HistoryResults {
  return index.readSnapshot(() => selectResults(index, request))
}

/** Returns every entry, in an order that appending a message does not change. */
export function listAllEntries(index: IndexDatabase): IndexFileEntry[] {
  const entry = `json_object('date', date, 'id', id, 'branch', branch, 'title', title, 'summary', summary,
    'topics', json(coalesce(topics, '[]')), 'needsSummary', json(iif(needsSummary, 'true', 'false')))`
  return index.selectArray(entry, `${SELECT_ENTRIES} ORDER BY date DESC, first_message_at DESC, id`)
}

/** Returns the days, oldest first, of each conversation whose id starts with `idPrefix`. */
export function selectDays(index: IndexDatabase, idPrefix: string): HistoryEntry[] {
  const sql = `${SELECT_ENTRIES} AND conversation_id BETWEEN ? AND ? ORDER BY conversation_id, date`
  return index.all<EntryRow>(sql, idPrefix, `${idPrefix}\uffff`).map(toEntry)
}

export function selectMessages(index: IndexDatabase, id: string, date: string): HistoryMessage[] {
  const sql = `SELECT role, text, created_at AS at FROM messages
    WHERE day_key = (SELECT key FROM days WHERE conversation_id = ? AND date = ?) ORDER BY rowid`
  return index.all<HistoryMessage>(sql, id, date).map((message) => ({ ...message }))
}

/** Returns the ids of the conversations that have no transcript, and no message at or after `cutoff`. */
export function listPrunedBefore(index: IndexDatabase, cutoff: number): string[] {
  const select = `SELECT id FROM conversations JOIN days ON conversation_id = id WHERE source != 'transcript'
    GROUP BY id HAVING max(last_message_at) < ?`
  return index.selectArray('id', select, cutoff)
}
