import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { listDirectory } from '../../../platform/directory.ts'
import { readTextIfPresent } from '../../../platform/files.ts'
import type { HomePaths } from '../descriptor.ts'
import { JsonLinesReader } from '../shared/json-lines-reader.ts'
import { TranscriptStore } from '../shared/transcript-store.ts'
import { parseChatLine } from './chat-log.ts'
import { geminiDescriptor } from './descriptor.ts'

const headerSchema = z.object({ sessionId: z.string().regex(/^[\w-]+$/) })
const HEADER_FORMAT = { isSkippable: () => false, parseLine: (value: unknown) => headerSchema.safeParse(value).data }

export const getProjectsDirectory = (paths: HomePaths): string => join(geminiDescriptor.getDirectory(paths), 'tmp')

export const listChatDirectories = (paths: HomePaths): string[] =>
  listDirectory(getProjectsDirectory(paths)).map((project) => join(getProjectsDirectory(paths), project, 'chats'))

/** A file's name has only the start of its session's id, so the first line is read, once. */
function createIdReader(): (path: string) => string | undefined {
  const ids = new Map<string, string | undefined>()
  return (path) => {
    if (ids.get(path) || !/^session-.*\.jsonl$/.test(basename(path))) return ids.get(path)
    try {
      using reader = new JsonLinesReader(path, HEADER_FORMAT)
      const [header] = reader.readForward(0, 1)
      return ids.set(path, header?.sessionId).get(path)
    } catch {
      // Gemini deletes the file of a session that had no prompt.
      return undefined
    }
  }
}

export function createStore(paths: HomePaths): TranscriptStore {
  return new TranscriptStore({
    listPaths: () =>
      listChatDirectories(paths).flatMap((directory) => listDirectory(directory).map((name) => join(directory, name))),
    getId: createIdReader(),
    isSkippable: (linePrefix) => /^\{"\$(?:patch|rewindTo)"/.test(linePrefix),
    parseLine: parseChatLine,
    readDetails: (_id, path) => ({ cwd: readTextIfPresent(join(dirname(dirname(path)), '.project_root')) }),
  })
}
