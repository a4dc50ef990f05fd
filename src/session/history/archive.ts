import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { listDirectory } from '../../platform/directory.ts'
import { createPrivateDirectory, readTextIfPresent, writePrivateFile } from '../../platform/files.ts'
import { validateVersion } from '../../platform/store.ts'
import type { HistoryMessage } from '../../protocol/history.ts'
import { isTranscriptName } from '../agents/claude/transcripts/files.ts'
import { getHistoryDirectory } from './store.ts'

const ARCHIVE_VERSION = 1
const EXTENSION = '.jsonl'
const ROLES = ['user', 'command', 'assistant']

export interface ArchivedMessage extends HistoryMessage {
  branch?: string
}

export interface ConversationMetadata {
  cwd: string | null
  customTitle: string | null
  generatedTitle: string | null
  /** Not set for Claude Code. */
  agent?: string | null
}

export interface ConversationContent {
  metadata: ConversationMetadata
  messages: ArchivedMessage[]
}

export const createMetadata = (): ConversationMetadata => ({ cwd: null, customTitle: null, generatedTitle: null })

function serializeRecords({
  metadata,
  messages,
}: {
  metadata?: ConversationMetadata
  messages: ArchivedMessage[]
}): string {
  const lines = messages.map(({ role, at, branch, text }) =>
    JSON.stringify({ type: 'message', role, at, branch, text }),
  )
  if (metadata) {
    const { cwd, customTitle, generatedTitle, agent } = metadata
    lines.push(JSON.stringify({ type: 'metadata', cwd, customTitle, generatedTitle, agent: agent ?? undefined }))
  }
  return lines.map((line) => `${line}\n`).join('')
}

function parseLine(line: string): Record<string, unknown> {
  try {
    return (line && JSON.parse(line)) || {}
  } catch {
    return {}
  }
}

const toStringOrNull = (value: unknown): string | null => (typeof value === 'string' ? value : null)

/**
 * Bori's durable copy of each transcript's messages, which survives Claude Code's pruning. Each conversation has its
 * own JSON Lines file, so corruption of a line or a file affects no other.
 */
export class ConversationArchive {
  readonly #directory: string
  #hasDirectory = false

  constructor(home: string) {
    this.#directory = join(getHistoryDirectory(home), 'archive')
  }

  getPath(id: string): string {
    return join(this.#directory, id + EXTENSION)
  }

  listIds(): string[] {
    return listDirectory(this.#directory).flatMap((name) =>
      isTranscriptName(name) ? name.slice(0, -EXTENSION.length) : [],
    )
  }

  /** Returns the size of the file in bytes, or 0 if there is none. */
  getSize(id: string): number {
    return statSync(this.getPath(id), { throwIfNoEntry: false })?.size ?? 0
  }

  /** Returns false if a crash left a partial last line, in which case `append` must not be called. */
  endsWithNewline(id: string): boolean {
    return readFileSync(this.getPath(id)).at(-1) === 0x0a
  }

  /** Skips lines that do not parse, and reports them to `onCorruption`. Throws for an unreadable or newer file. */
  read(id: string, onCorruption?: (path: string) => void): ConversationContent {
    const path = this.getPath(id)
    const content: ConversationContent = { metadata: createMetadata(), messages: [] }
    for (const line of readTextIfPresent(path)?.split('\n') ?? []) {
      const { version, type, role, at, text, branch, cwd, customTitle, generatedTitle, agent } = parseLine(line)
      validateVersion(path, version, ARCHIVE_VERSION)
      if (type === 'message' && ROLES.includes(String(role)) && typeof at === 'number' && typeof text === 'string') {
        content.messages.push({
          role: role as HistoryMessage['role'],
          at,
          text,
          branch: toStringOrNull(branch) ?? undefined,
        })
      } else if (type === 'metadata') {
        content.metadata = {
          cwd: toStringOrNull(cwd),
          customTitle: toStringOrNull(customTitle),
          generatedTitle: toStringOrNull(generatedTitle),
          ...(typeof agent === 'string' && { agent }),
        }
      } else if (line !== '' && version === undefined) onCorruption?.(path)
    }
    return content
  }

  /**
   * Replaces the file and returns its size. With `isSoleCopy` the write is atomic and flushed; otherwise a crash may
   * truncate it, and the next update rewrites it from the transcript.
   */
  write(id: string, content: ConversationContent, { isSoleCopy }: { isSoleCopy: boolean }): number {
    const bytes = Buffer.from(`{"version":${ARCHIVE_VERSION}}\n${serializeRecords(content)}`)
    if (isSoleCopy) writePrivateFile(this.getPath(id), bytes)
    else {
      if (!this.#hasDirectory) createPrivateDirectory(this.#directory)
      this.#hasDirectory = true
      writeFileSync(this.getPath(id), bytes, { mode: 0o600 })
    }
    return bytes.length
  }

  /** Appends to an existing file, and returns the number of bytes added. */
  append(id: string, addition: { metadata?: ConversationMetadata; messages: ArchivedMessage[] }): number {
    const bytes = Buffer.from(serializeRecords(addition))
    if (bytes.length > 0) appendFileSync(this.getPath(id), bytes)
    return bytes.length
  }

  /** Also deletes the temporary file of a `write` that a crash interrupted. */
  delete(ids: string[]): void {
    const deletedIds = new Set(ids)
    for (const name of deletedIds.size > 0 ? listDirectory(this.#directory) : []) {
      if (deletedIds.has(name.slice(0, name.lastIndexOf(EXTENSION))))
        rmSync(join(this.#directory, name), { force: true })
    }
  }
}
