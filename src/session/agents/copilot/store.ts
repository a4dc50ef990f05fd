import { statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parseDocument } from 'yaml'
import { listDirectory } from '../../../platform/directory.ts'
import { readTextIfPresent } from '../../../platform/files.ts'
import type { HomePaths } from '../descriptor.ts'
import type { ConversationDetails } from '../shared/events.ts'
import { optionalStringSchema } from '../shared/fields.ts'
import { TranscriptStore } from '../shared/transcript-store.ts'
import { copilotDescriptor } from './descriptor.ts'
import { isSkippable, parseEventLine } from './event-log.ts'

export const getSessionsDirectory = (paths: HomePaths): string =>
  join(copilotDescriptor.getDirectory(paths), 'session-state')

const getWorkspacePath = (sessionDirectory: string): string => join(sessionDirectory, 'workspace.yaml')

export function readWorkspace(sessionDirectory: string): ConversationDetails {
  const document = parseDocument(readTextIfPresent(getWorkspacePath(sessionDirectory)) ?? '')
  const [cwd, branch, title] = ['cwd', 'branch', 'name'].map((key) => optionalStringSchema.parse(document.get(key)))
  return { cwd, branch, title }
}

export function createStore(paths: HomePaths): TranscriptStore {
  const directory = getSessionsDirectory(paths)
  return new TranscriptStore({
    listPaths: () =>
      listDirectory(directory).flatMap((id) => (id.includes('.') ? [] : join(directory, id, 'events.jsonl'))),
    getId: (path) => basename(dirname(path)),
    isSkippable,
    parseLine: parseEventLine,
    readDetails: (_id, path) => readWorkspace(dirname(path)),
    getDetailsRevision: (_id, path) => statSync(getWorkspacePath(dirname(path)), { throwIfNoEntry: false })?.mtimeMs,
  })
}
