import { statSync } from 'node:fs'
import type { ConversationDetails, TranscriptEvent } from './events.ts'
import { type JsonLinesFormat, JsonLinesReader, type TranscriptCursor } from './json-lines-reader.ts'
import { type ConversationFilter, type ConversationStore, findLastReply, type StoredConversation } from './store.ts'
import { ConversationSummary } from './summary.ts'

/** The first prompt is expected within this many bytes of the start. */
const HEAD_BYTES = 512 * 1024
/** The last prompt is searched for within this many bytes of the end. */
const TAIL_BYTES = 1024 * 1024
const MAX_SUMMARY_STRING_BYTES = 64 * 1024

/** How an agent stores each conversation in a JSON Lines file. */
export interface TranscriptFormat extends JsonLinesFormat<TranscriptEvent[]> {
  listPaths(): string[]
  /** Returns undefined if the file at `path` is not a conversation. */
  getId(path: string): string | undefined
  /** Returns the details that are stored outside the transcript. */
  readDetails(id: string, path: string): ConversationDetails
  /** Returns a value that changes whenever the result of `readDetails` does. */
  getDetailsRevision?(id: string, path: string): unknown
}

const isPrompt = (event: TranscriptEvent): boolean => event.type === 'message' && event.role === 'user'

/** Yields the events up to the first prompt, and those from the last prompt on. Leaves `reader.offset` at the end. */
function* readHeadAndTail(reader: JsonLinesReader<TranscriptEvent[]>): Generator<TranscriptEvent> {
  for (const events of reader.readForward(0, HEAD_BYTES)) {
    yield* events
    if (events.some(isPrompt)) break
  }
  const headEnd = reader.offset
  const end = Math.max(headEnd, reader.getEndOffset())
  const tail: TranscriptEvent[][] = []
  let promptCount = 0
  for (const events of reader.readBackward(end, Math.max(headEnd, end - TAIL_BYTES))) {
    tail.push(events)
    // The turn before the last supplies the tokens and the quota, if the last has none yet.
    if (events.some(isPrompt) && ++promptCount === 2) break
  }
  yield* tail.reverse().flat()
  reader.offset = end
}

export class TranscriptStore implements ConversationStore {
  readonly #format: TranscriptFormat
  readonly #paths = new Map<string, string>()
  readonly #cursors = new WeakMap<ConversationSummary, TranscriptCursor>()

  constructor(format: TranscriptFormat) {
    this.#format = format
  }

  /** Returns the path of a conversation that `listConversations` has returned. */
  getPath(id: string): string | undefined {
    return this.#paths.get(id)
  }

  /** The inverse of `getPath`. */
  findId(path: string): string | undefined {
    const id = this.#format.getId(path)
    return id && this.#paths.get(id) === path ? id : undefined
  }

  listConversations({ since, ids }: ConversationFilter = { since: 0 }): StoredConversation[] {
    const files = this.#format.listPaths().flatMap((path) => {
      const stats = statSync(path, { throwIfNoEntry: false })
      const id = stats?.isFile() && (stats.mtimeMs >= since || ids?.size) ? this.#format.getId(path) : undefined
      return stats && id && (stats.mtimeMs >= since || ids?.has(id)) ? { id, path, stats } : []
    })
    // Of several files with one id, the newest is used.
    files.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs)
    return [...new Map(files.map((file) => [file.id, file])).values()].map(({ id, path, stats }) => {
      this.#paths.set(id, path)
      return this.#describe(id, path, stats)
    })
  }

  findConversation(id: string): StoredConversation | undefined {
    const path = this.#paths.get(id)
    const stats = path && statSync(path, { throwIfNoEntry: false })
    return path && stats ? this.#describe(id, path, stats) : undefined
  }

  *readEvents(id: string): Generator<TranscriptEvent> {
    const path = this.#paths.get(id)
    if (!path) return
    using reader = new JsonLinesReader(path, this.#format)
    for (const events of reader.readForward()) yield* events
    yield { type: 'details', details: this.#format.readDetails(id, path) }
  }

  readSummary(id: string, previous?: ConversationSummary): ConversationSummary {
    const path = this.#paths.get(id) ?? ''
    using reader = new JsonLinesReader(path, this.#format)
    reader.maxStringBytes = MAX_SUMMARY_STRING_BYTES
    const cursor = previous && this.#cursors.get(previous)
    const isAppended = cursor !== undefined && reader.isCursorValid(cursor)
    const isIncremental = isAppended && reader.size - cursor.offset <= TAIL_BYTES
    const summary = (isIncremental && previous) || new ConversationSummary()
    const events = isIncremental ? [...reader.readForward(cursor.offset)].flat() : readHeadAndTail(reader)
    for (const event of events) summary.apply(event)
    // An agent may record an interruption by removing the turn from the file.
    const removedTurn = cursor && !isAppended && previous?.turn?.state === 'working' ? previous.turn : undefined
    if (removedTurn && summary.progressAt < removedTurn.since) summary.setTurnState('interrupted', Date.now())
    summary.apply({ type: 'details', details: this.#format.readDetails(id, path) })
    this.#cursors.set(summary, reader.getCursor())
    return summary
  }

  readLastReply(id: string): string | undefined {
    const path = this.#paths.get(id)
    if (!path) return undefined
    using reader = new JsonLinesReader(path, this.#format)
    return findLastReply(readHeadAndTail(reader))
  }

  #describe(id: string, path: string, { size, mtimeMs }: { size: number; mtimeMs: number }): StoredConversation {
    const revision = `${size} ${mtimeMs} ${this.#format.getDetailsRevision?.(id, path) ?? ''}`
    return { id, revision, modifiedAt: mtimeMs }
  }
}
