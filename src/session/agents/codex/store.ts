import { statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { listDirectory } from '../../../platform/directory.ts'
import { readTextIfPresent } from '../../../platform/files.ts'
import type { HomePaths } from '../descriptor.ts'
import { parseJsonOrUndefined } from '../shared/fields.ts'
import { TranscriptStore } from '../shared/transcript-store.ts'
import { codexDescriptor } from './descriptor.ts'
import { isSkippable, parseRolloutLine } from './rollout.ts'

const titleSchema = z.object({ id: z.string(), thread_name: z.string() })

export const getTitleIndexPath = (codexDirectory: string): string => join(codexDirectory, 'session_index.jsonl')

/** Returns the thread id in the path of a rollout or of a writer lock. */
export const getThreadId = (path: string): string | undefined =>
  /[-\\/]([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:_[\w-]+)?\.(?:jsonl|lock)$/.exec(path)?.[1]

const listEntries = (directory: string): string[] => listDirectory(directory).map((name) => join(directory, name))

/** Returns `sessions`, and the directories of its latest year, month and day. */
export function listLatestDirectories(codexDirectory: string): string[] {
  const directories = [join(codexDirectory, 'sessions')]
  for (const parent of directories) {
    const latest = listDirectory(parent).filter((name) => /^\d+$/.test(name))
    directories.push(
      ...latest
        .sort()
        .slice(-1)
        .map((name) => join(parent, name)),
    )
  }
  return directories
}

function createTitleReader(path: string): (threadId: string) => string | undefined {
  let titles = new Map<string, string>()
  let revision = ''
  return (threadId) => {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (revision !== `${stats?.size} ${stats?.mtimeMs}`) {
      const lines = readTextIfPresent(path)?.split('\n') ?? []
      const entries = lines.flatMap((line) => titleSchema.safeParse(parseJsonOrUndefined(line)).data ?? [])
      titles = new Map(entries.map((entry) => [entry.id, entry.thread_name]))
      revision = `${stats?.size} ${stats?.mtimeMs}`
    }
    return titles.get(threadId)
  }
}

export function createStore(paths: HomePaths): TranscriptStore {
  const directory = codexDescriptor.getDirectory(paths)
  const readTitle = createTitleReader(getTitleIndexPath(directory))
  return new TranscriptStore({
    listPaths: () =>
      listEntries(join(directory, 'sessions')).flatMap(listEntries).flatMap(listEntries).flatMap(listEntries),
    getId: getThreadId,
    isSkippable,
    parseLine: parseRolloutLine,
    readDetails: (id) => ({ title: readTitle(id) }),
    getDetailsRevision: readTitle,
  })
}
