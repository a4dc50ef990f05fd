import { isDeepStrictEqual } from 'node:util'
import type { IndexDatabase } from '../../platform/index-database.ts'
import type { HistoryEntry, HistoryMessage } from '../../protocol/history.ts'
import type { TranscriptFile } from '../agents/claude/transcripts/files.ts'
import type { TranscriptLine } from '../agents/claude/transcripts/lines.ts'
import { type TranscriptCursor, type TranscriptReader, withTranscript } from '../agents/claude/transcripts/reader.ts'
import { type AgentConversation, readAgentConversation } from './agent-conversations.ts'
import {
  type ArchivedMessage,
  type ConversationArchive,
  type ConversationContent,
  type ConversationMetadata,
  createMetadata,
} from './archive.ts'
import { readChat } from './pet-chats.ts'
import type { DaySummary } from './store.ts'
import {
  type ConversationRow,
  ConversationWriter,
  deleteConversation,
  readConversationRow,
  readIndexedMessages,
} from './writer.ts'

const HOUR_MS = 3_600_000

/** The files and summaries that exist for one conversation. */
export interface IndexSource {
  id: string
  transcript?: TranscriptFile
  chat?: TranscriptFile
  agentConversation?: AgentConversation
  hasArchive: boolean
  summaries: DaySummary[]
}

export interface IndexUpdateContext {
  index: IndexDatabase
  archive: ConversationArchive
  home: string
  /** Called with the path of a corrupt archive file that has no transcript to be repaired from. */
  onCorruption(path: string): void
}

export function getSourceKind({
  transcript,
  agentConversation,
  hasArchive,
  chat,
}: IndexSource): HistoryEntry['source'] {
  if (transcript || agentConversation) return 'transcript'
  if (hasArchive) return 'archive'
  return chat ? 'chat' : 'summary'
}

/** Returns a value that changes whenever the files that `source` is indexed from do. */
export function getFileStamp(
  archive: ConversationArchive,
  { id, transcript, chat, agentConversation, hasArchive }: IndexSource,
): string {
  if (agentConversation && !transcript) return agentConversation.revision
  const file = transcript ?? chat
  return `${file?.size} ${file?.modifiedAt} ${Boolean(chat)} ${hasArchive && !transcript ? archive.getSize(id) : 0}`
}

function getRole(line: TranscriptLine): HistoryMessage['role'] | undefined {
  if (line.kind === 'prompt' || line.kind === 'interjection') return 'user'
  if (line.kind === 'command') return 'command'
  return line.kind === 'reply' && !line.failed ? 'assistant' : undefined
}

/** Reads from byte `offset` to the end. The result's metadata is `previous` with the changes in that range. */
function readTranscript(
  reader: TranscriptReader,
  file: TranscriptFile,
  offset: number,
  previous: ConversationMetadata,
): ConversationContent {
  const metadata = { ...previous }
  const messages: ArchivedMessage[] = []
  let at = Math.round(file.modifiedAt)
  for (const line of reader.readForward(offset)) {
    if (line.sidechain) continue
    if (line.kind === 'title') metadata[line.custom ? 'customTitle' : 'generatedTitle'] = line.text
    at = line.timestamp ?? at
    // The first directory is the project; later lines follow the shell's `cd`.
    metadata.cwd ??= line.cwd ?? null
    const role = getRole(line)
    if (role && 'text' in line) messages.push({ role, at, text: line.text, branch: line.branch })
  }
  return { metadata, messages }
}

/**
 * The transcript is authoritative from its first message to its last write. Archived messages outside that period came
 * from another transcript with the same id: one that was pruned, or a newer copy that was removed.
 */
function mergeContent(
  archived: ConversationContent,
  current: ConversationContent,
  modifiedAt: number,
): ConversationContent {
  const start = current.messages.reduce((earliest, { at }) => Math.min(earliest, at), Number.POSITIVE_INFINITY)
  const end = current.messages.reduce((latest, { at }) => Math.max(latest, at), Math.ceil(modifiedAt))
  const earlier = archived.messages.filter(({ at }) => at < start)
  const later = archived.messages.filter(({ at }) => at >= start && at > end)
  const fallback = earlier.length + later.length > 0 ? archived.metadata : createMetadata()
  return {
    metadata: {
      ...current.metadata,
      cwd: current.metadata.cwd ?? fallback.cwd,
      customTitle: current.metadata.customTitle ?? fallback.customTitle,
      generatedTitle: current.metadata.generatedTitle ?? fallback.generatedTitle,
    },
    messages: [...earlier, ...current.messages, ...later],
  }
}

/**
 * Adds the turns of the pet's chat whose transcript was pruned before it was archived: those before `cutoff` with no
 * archived message within about an hour. The two records timestamp a turn differently, so they cannot be matched
 * exactly.
 */
function addChatTurns(messages: ArchivedMessage[], chat: HistoryMessage[], cutoff: number): ArchivedMessage[] {
  const getHour = (at: number): number => Math.floor(at / HOUR_MS)
  const archivedHours = new Set(messages.flatMap(({ at }) => [getHour(at) - 1, getHour(at), getHour(at) + 1]))
  const missing = chat.filter(({ at }) => at < cutoff && !archivedHours.has(getHour(at)))
  const start = messages[0]?.at ?? 0
  return [...missing.filter(({ at }) => at < start), ...messages, ...missing.filter(({ at }) => at >= start)]
}

/** The messages to add to the index, and the state to record with them. */
interface ConversationUpdate extends ConversationContent {
  cursor: TranscriptCursor | null
  archiveSize: number
  isIncremental: boolean
}

/** Merges `current`, all that a transcript holds, with the archive, and stores the result if it differs. */
function mergeIntoArchive(
  archive: ConversationArchive,
  { id, hasArchive }: IndexSource,
  current: ConversationContent,
  modifiedAt: number,
): ConversationContent & { archiveSize: number } {
  const archived = hasArchive ? archive.read(id) : undefined
  const merged = archived ? mergeContent(archived, current, modifiedAt) : current
  const isStored =
    merged.messages.length === 0 || (archived && isDeepStrictEqual(archived, merged) && archive.endsWithNewline(id))
  const archiveSize = isStored
    ? archive.getSize(id)
    : archive.write(id, merged, { isSoleCopy: merged.messages.length > current.messages.length })
  return { ...merged, archiveSize }
}

function archiveAgentConversation(
  { archive }: IndexUpdateContext,
  source: IndexSource,
  conversation: AgentConversation,
): ConversationUpdate {
  const merged = mergeIntoArchive(archive, source, readAgentConversation(conversation), conversation.modifiedAt)
  return { ...merged, cursor: null, isIncremental: false }
}

function archiveTranscript(
  { archive, home }: IndexUpdateContext,
  source: IndexSource,
  file: TranscriptFile,
  row?: ConversationRow,
): ConversationUpdate {
  const { id, hasArchive, chat } = source
  return withTranscript(file.path, (reader) => {
    const cursor: TranscriptCursor | null = JSON.parse(row?.cursor ?? 'null')
    const storedSize = hasArchive ? archive.getSize(id) : 0
    // The sizes differ if the process died between a write to the archive and the index's commit.
    if (row && cursor && storedSize > 0 && storedSize === row.archiveSize && reader.isCursorValid(cursor)) {
      const previous = { cwd: row.cwd, customTitle: row.customTitle, generatedTitle: row.generatedTitle }
      const { metadata, messages } = readTranscript(reader, file, cursor.offset, previous)
      const addedSize = archive.append(id, {
        messages,
        metadata: isDeepStrictEqual(metadata, previous) ? undefined : metadata,
      })
      return {
        metadata,
        messages,
        cursor: reader.getCursor(),
        archiveSize: storedSize + addedSize,
        isIncremental: true,
      }
    }
    const current = readTranscript(reader, file, 0, createMetadata())
    const { archiveSize, ...merged } = mergeIntoArchive(archive, source, current, file.modifiedAt)
    // A turn that is in the chat log but not yet in the transcript must not be indexed twice.
    const cutoff = (current.messages[0]?.at ?? file.modifiedAt) - HOUR_MS
    const messages = chat ? addChatTurns(merged.messages, readChat(home, id), cutoff) : merged.messages
    return { metadata: merged.metadata, messages, cursor: reader.getCursor(), archiveSize, isIncremental: false }
  })
}

function readPrunedConversation(
  { index, archive, home, onCorruption }: IndexUpdateContext,
  { id, chat, hasArchive }: IndexSource,
  row?: ConversationRow,
): ConversationUpdate {
  // Writes are not flushed while the transcript exists, so a power failure may have truncated the file since.
  if (row && hasArchive && archive.getSize(id) < row.archiveSize) {
    archive.write(id, { metadata: row, messages: readIndexedMessages(index, id) }, { isSoleCopy: true })
  }
  const { metadata, messages } = archive.read(id, onCorruption)
  const merged = chat ? addChatTurns(messages, readChat(home, id), Number.POSITIVE_INFINITY) : messages
  return { metadata, messages: merged, cursor: null, archiveSize: 0, isIncremental: false }
}

/** Brings the archive, then the index, up to date with `source`. Only new bytes are read, unless `isFullUpdate`. */
export function updateConversation(context: IndexUpdateContext, source: IndexSource, isFullUpdate: boolean): void {
  const { index, archive } = context
  const { id, transcript, agentConversation } = source
  const fileStamp = getFileStamp(archive, source)
  const row = readConversationRow(index, id)
  const { metadata, messages, cursor, archiveSize, isIncremental } = transcript
    ? archiveTranscript(context, source, transcript, isFullUpdate ? undefined : row)
    : agentConversation
      ? archiveAgentConversation(context, source, agentConversation)
      : readPrunedConversation(context, source, row)
  if (row && !isIncremental) deleteConversation(index, id)
  const writer = new ConversationWriter(index, {
    ...metadata,
    id,
    source: getSourceKind(source),
    fileStamp,
    cursor: cursor && JSON.stringify(cursor),
    archiveSize,
    isPet: Number(Boolean(source.chat)),
  })
  for (const message of messages) writer.addMessage(message)
  for (const summary of source.summaries) writer.setSummary(summary)
  writer.finish()
}
