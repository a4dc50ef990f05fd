import { toSingleLine } from '../../../../common/single-line.ts'
import { MAX_TITLE_LENGTH } from '../../shared/labels.ts'
import type { HookPayload } from '../hooks/events.ts'
import { summarizeLines } from './transcript-tail.ts'

const MAX_ENTRY_COUNT = 1000
/** Claude Code generates a title in the background, within seconds of a prompt. */
const READ_DELAYS_MS = [1000, 5000, 20_000]

interface TitleEntry {
  title?: string
  firstPrompt?: string
  /** The times at which to read the title again, earliest first. */
  readTimes: number[]
}

/** The titles of one host's sessions, which neither a hook nor the registry reports. */
export class RemoteTitles {
  readonly #entries = new Map<string, TitleEntry>()

  getTitle(id: string): string | undefined {
    const entry = this.#entries.get(id)
    return entry?.title || entry?.firstPrompt
  }

  applyHookEvent({ hook_event_name: name, session_id: id, prompt = '' }: HookPayload, nowMs: number): void {
    if (name !== 'UserPromptSubmit') return
    const entry = this.#getEntry(id)
    if (!prompt.startsWith('<task-notification>')) entry.firstPrompt ||= toSingleLine(prompt, MAX_TITLE_LENGTH)
    if (!entry.title) entry.readTimes = READ_DELAYS_MS.map((delayMs) => nowMs + delayMs)
  }

  /** `rawLines` are lines of the transcript of session `id`. */
  applyLines(id: string, rawLines: string[]): void {
    const { customTitle, generatedTitle, firstPrompt } = summarizeLines(rawLines).summary
    const entry = this.#getEntry(id)
    entry.title = customTitle || generatedTitle || entry.title
    entry.firstPrompt ||= firstPrompt
    if (entry.title) entry.readTimes = []
  }

  /** Returns the ids of the sessions whose title is to be read now. */
  takeDueIds(nowMs: number): string[] {
    const dueEntries = [...this.#entries].filter(([, { readTimes }]) => readTimes.some((time) => time <= nowMs))
    for (const [, entry] of dueEntries) entry.readTimes = entry.readTimes.filter((time) => time > nowMs)
    return dueEntries.map(([id]) => id)
  }

  #getEntry(id: string): TitleEntry {
    const entry = this.#entries.getOrInsert(id, { readTimes: [] })
    if (this.#entries.size > MAX_ENTRY_COUNT) this.#entries.delete(this.#entries.keys().next().value ?? '')
    return entry
  }
}
