import { globSync, statSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { listDirectory } from '../../../../platform/directory.ts'

export interface TranscriptFile {
  sessionId: string
  path: string
  size: number
  modifiedAt: number
}

const EXTENSION = '.jsonl'

export function getProjectsDirectory(claudeConfig: string): string {
  return join(claudeConfig, 'projects')
}

/** Returns the config directory that contains the transcript at `path`. */
export function getTranscriptProfile(path: string): string {
  return dirname(dirname(dirname(path)))
}

/** Excludes `agent-ID.jsonl`, where older versions of Claude Code store a subagent's transcript. */
export function isTranscriptName(name: string): boolean {
  return name.endsWith(EXTENSION) && !name.startsWith('agent-') && !name.startsWith('.')
}

export function statTranscript(path: string): TranscriptFile | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return undefined
    return { sessionId: basename(path, EXTENSION), path, size: stats.size, modifiedAt: stats.mtimeMs }
  } catch {
    return undefined
  }
}

/** Excludes subagents' transcripts. Directory names are a lossy encoding: read the project from a line's `cwd`. */
export function* iterateTranscripts(claudeConfig: string): Generator<TranscriptFile> {
  const root = getProjectsDirectory(claudeConfig)
  for (const project of listDirectory(root)) {
    const directory = join(root, project)
    for (const name of listDirectory(directory)) {
      const file = isTranscriptName(name) && statTranscript(directory + sep + name)
      if (file) yield file
    }
  }
}

export const listTranscripts = (claudeConfig: string): TranscriptFile[] => [...iterateTranscripts(claudeConfig)]

/** Returns the paths of the transcripts of a session's subagents, including those of its workflows. */
export function listSubagentTranscripts(transcriptPath: string): string[] {
  const directory = join(dirname(transcriptPath), basename(transcriptPath, EXTENSION), 'subagents')
  return globSync(`**/agent-*${EXTENSION}`, { cwd: directory }).map((name) => join(directory, name))
}

export function findTranscript(claudeConfig: string, sessionId: string): TranscriptFile | undefined {
  if (!/^[\w-]+$/.test(sessionId)) return undefined
  const root = getProjectsDirectory(claudeConfig)
  for (const project of listDirectory(root)) {
    const file = statTranscript(join(root, project, sessionId + EXTENSION))
    if (file) return file
  }
  return undefined
}
