import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { disposeAsync } from '../../src/common/disposable.ts'
import { ConversationArchive } from '../../src/session/history/archive.ts'
import { ConversationHistory, type RetentionPolicy } from '../../src/session/history/history.ts'
import { InlineIndexer } from '../../src/session/history/inline-indexer.ts'
import { createLineFactory, toJsonl } from '../sessions/lines.ts'

export function createTemporaryDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'bori-history-')))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  return directory
}

/** Returns the path of every regular file under `directory`. */
export const listFiles = (directory: string) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))

/** Returns the epoch milliseconds of a local time in March 2026. */
export const getMarchTime = (day: number, hour = 12, minute = 0) => new Date(2026, 2, day, hour, minute).getTime()

/** Returns a writer for a session transcript whose id is `letter` eight times, plus a fixed suffix. */
export function createTranscript(claudeConfig: string, letter: string, context: Record<string, unknown> = {}) {
  const id = `${letter.repeat(8)}-0000-4000-8000-000000000000`
  const path = join(claudeConfig, 'projects', '-work-shop', `${id}.jsonl`)
  const lines = createLineFactory(id, context)
  const appendLines = (...values: unknown[]) => {
    mkdirSync(dirname(path), { recursive: true })
    appendFileSync(path, toJsonl(...values))
  }
  const appendTurn = (prompt: string, reply: string, at: number) =>
    appendLines(lines.prompt(prompt, at), lines.reply(reply, at + 1000))
  return { id, path, lines, appendLines, appendTurn }
}

/** Opens a history in a temporary directory, with an in-process indexer. */
export function openTestHistory(retention?: RetentionPolicy) {
  const root = createTemporaryDirectory()
  const paths = {
    home: root,
    historyDirectory: join(root, 'history'),
    claudeConfig: join(root, 'claude'),
    homeVariables: { HOME: root, USERPROFILE: root },
    getIndexFilePath: () => join(root, 'index.md'),
  }
  const changedCounts: number[] = []
  const indexer = new InlineIndexer()
  const history = new ConversationHistory(
    paths,
    {
      async run(job, onProgress) {
        const result = await indexer.run(job, onProgress)
        changedCounts.push(result.changedCount)
        return result
      },
      [Symbol.asyncDispose]: () => disposeAsync(indexer),
    },
    () => {},
    retention,
  )
  onTestFinished(() => disposeAsync(history))
  return {
    history,
    paths,
    archive: new ConversationArchive(root),
    closeIndexer: () => disposeAsync(indexer),
    /** The `changedCount` of each index job. */
    changedCounts,
    createSession: (letter: string, context?: Record<string, unknown>) =>
      createTranscript(paths.claudeConfig, letter, context),
    readIndexLines: () => readFileSync(paths.getIndexFilePath(), 'utf8').match(/^- .*/gm) ?? [],
    /** Returns the first letter of each matching conversation's id, concatenated. */
    findIds: (query: string, range = {}) =>
      history
        .search({ query, ...range })
        .hits.map((hit) => hit.id[0])
        .join(''),
  }
}
