import { appendFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { applyChatChange } from '../../common/chat-items.ts'
import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { createPrivateDirectory, readTextIfPresent } from '../../platform/files.ts'
import type { ChatChange, ChatItem } from '../../protocol/chat.ts'

const FORMAT_VERSION = 1
const HEADER_LINE = `${JSON.stringify({ version: FORMAT_VERSION })}\n`

const messages = getMessages('chat', 'conversationLog')

export const getConversationsDirectory = (home: string): string => join(home, 'conversations')

/**
 * The append-only JSONL log of one conversation: a version header, then one `ChatChange` per line. It is independent of
 * Claude Code's transcript.
 */
export class ConversationLog {
  readonly path: string
  readonly #directory: string
  #endsWithNewline = false

  constructor(home: string, id: string) {
    this.#directory = getConversationsDirectory(home)
    this.path = join(this.#directory, `${id}.jsonl`)
  }

  read(): Map<string, ChatItem> {
    const items = new Map<string, ChatItem>()
    for (const line of readTextIfPresent(this.path)?.split('\n') ?? []) {
      const entry = parseLine(line)
      if (!entry) continue
      if (!('version' in entry)) applyChatChange(items, entry)
      else if (entry.version > FORMAT_VERSION) throw new UserError(messages.unsupportedVersion({ path: this.path }))
    }
    return items
  }

  append(changes: ChatChange[]): void {
    let prefix = ''
    if (!this.#endsWithNewline) {
      createPrivateDirectory(this.#directory)
      // A crash or a full disk may have left an empty file or a partial line, which must not be joined to the next
      // line.
      const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0
      prefix = (size > 0 ? '\n' : '') + (size < HEADER_LINE.length ? HEADER_LINE : '')
    }
    this.#endsWithNewline = false
    appendFileSync(this.path, prefix + changes.map((change) => `${JSON.stringify(change)}\n`).join(''), { mode: 0o600 })
    this.#endsWithNewline = true
  }

  delete(): void {
    this.#endsWithNewline = false
    rmSync(this.path, { force: true })
  }
}

function parseLine(line: string): ChatChange | { version: number } | undefined {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined
  } catch {
    return undefined
  }
}
