import { randomUUID } from 'node:crypto'
import { dispose } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import {
  INPUT_GUARD_MS,
  type InboxItem,
  type PermissionPrompt,
  type PromptResponse,
} from '../../../protocol/permissions.ts'
import { validateResponse } from './responses.ts'
import { type PromptSummary, summarizePrompt } from './summary.ts'

const messages = getMessages('permissions', 'inbox')

/** The longest that a prompt may delay the agent's own dialog, whatever the user does. */
export const MAX_HOLD_MS = 600_000

type WithoutId<T> = T extends unknown ? Omit<T, 'id'> : never

/** The terminal in which a prompt can also be answered. */
export interface PromptTerminal {
  isFocused: boolean
  /** Emits each change of `isFocused`. */
  focusChanged: Pick<Emitter<boolean>, 'on'>
  /** Set if the terminal's dialog opens only after the prompt is withdrawn, which happens after `timeoutMs` in view. */
  hold?: { timeoutMs: number; onExpired(): void }
}

interface InboxEntry {
  prompt: PermissionPrompt
  summary: PromptSummary
  terminal?: PromptTerminal
  addedAt: number
  /** When its row came into view. Undefined while the row is scrolled out of view. */
  listedAt?: number
  isPostponed: boolean
  isOpenedByUser: boolean
  isTerminalFocused: boolean
  resolve(answer: PromptResponse | undefined): void
}

/** The entry that one view displays, and the time at which it began to. */
interface DisplaySlot {
  entry?: InboxEntry
  since: number
}

/**
 * The prompts that wait for the user. The bubble displays `head`, and the chat `chatHead`. Only those two accept a
 * response, and only after `INPUT_GUARD_MS` on display.
 */
export class PromptInbox {
  readonly changed = new Emitter()
  readonly #entries = new Map<string, InboxEntry>()
  #bubbleSlot: DisplaySlot = { since: 0 }
  #chatSlot: DisplaySlot = { since: 0 }
  #fullyVisibleSince?: number
  #interactedAt = 0
  #areTerminalsMuted = false
  #expiryTimer?: NodeJS.Timeout
  readonly #now: () => number

  constructor(now: () => number = () => performance.now()) {
    this.#now = now
  }

  /** Every prompt, muted or not, oldest first. */
  get prompts(): PermissionPrompt[] {
    return [...this.#entries.values()].map((entry) => entry.prompt)
  }

  get head(): PermissionPrompt | undefined {
    return this.#bubbleSlot.entry?.prompt
  }

  get chatHead(): PermissionPrompt | undefined {
    return this.#chatSlot.entry?.prompt
  }

  /** Whether the head has been fully visible for `INPUT_GUARD_MS`. A page may paint it long after it was added. */
  get isHeadFullyVisible(): boolean {
    return this.#fullyVisibleSince !== undefined && this.#now() - this.#fullyVisibleSince >= INPUT_GUARD_MS
  }

  /** Returns the rows of the list: the prompts that expire, and then the others, each oldest first. */
  listItems(): InboxItem[] {
    const entries = this.#listUnmuted()
    const clockOffset = Date.now() - this.#now()
    return [...entries.filter(isHeld), ...entries.filter((entry) => !isHeld(entry))].map((entry) => ({
      ...entry.summary,
      isPostponed: entry.isPostponed,
      isTerminalFocused: entry.isTerminalFocused,
      expiresAt: isHeld(entry) ? Math.round(this.#getDeadline(entry) + clockOffset) : undefined,
    }))
  }

  /** Resolves with the user's response, or with undefined if `signal` aborts or the prompt is withdrawn or expires. */
  add(
    content: WithoutId<PermissionPrompt>,
    signal?: AbortSignal,
    terminal?: PromptTerminal,
  ): Promise<PromptResponse | undefined> {
    if (signal?.aborted || (terminal?.hold && (terminal.isFocused || this.#areTerminalsMuted)))
      return Promise.resolve(undefined)
    return new Promise((resolve) => {
      const prompt = { ...content, id: randomUUID() }
      const withdrawEntry = (): void => this.#remove([entry])
      const focusSubscription = terminal?.focusChanged.on((isFocused) => {
        if (isFocused && terminal.hold) return withdrawEntry()
        entry.isTerminalFocused = isFocused
        this.#update()
      })
      const addedAt = this.#now()
      const entry: InboxEntry = {
        prompt,
        summary: summarizePrompt(prompt),
        terminal,
        addedAt,
        listedAt: addedAt,
        isPostponed: false,
        isOpenedByUser: false,
        isTerminalFocused: terminal?.isFocused ?? false,
        resolve: (response) => {
          signal?.removeEventListener('abort', withdrawEntry)
          dispose(focusSubscription)
          resolve(response)
        },
      }
      signal?.addEventListener('abort', withdrawEntry)
      this.#entries.set(prompt.id, entry)
      this.#update()
    })
  }

  /** Makes prompt `id` the head. Returns false if it is not listed. */
  open(id: string): boolean {
    const entry = this.#entries.get(id)
    if (!entry || this.#isMuted(entry)) return false
    Object.assign(entry, { isPostponed: false, isTerminalFocused: false, isOpenedByUser: true })
    this.#interactedAt = this.#now()
    this.#update(entry)
    return true
  }

  /** Leaves prompt `id` in the list, and out of the bubble until it is opened. */
  postpone(id: string): void {
    const entry = this.#entries.get(id)
    if (entry) entry.isPostponed = true
    this.recordInteraction()
  }

  answer(id: string, answer: PromptResponse): void {
    const slots = [this.#bubbleSlot, this.#chatSlot].filter(({ entry }) => entry?.prompt.id === id)
    const entry = slots[0]?.entry
    if (!entry) throw new UserError(messages.notOpen(), 'not_open')
    if (slots.every(({ since }) => this.#now() - since < INPUT_GUARD_MS))
      throw new UserError(messages.tooEarly(), 'too_early')
    validateResponse(entry.prompt, answer)
    this.#interactedAt = this.#now()
    this.#remove([entry], answer)
  }

  withdraw(predicate: (prompt: PermissionPrompt) => boolean): void {
    this.#remove([...this.#entries.values()].filter(({ prompt }) => predicate(prompt)))
  }

  /** While muted, terminals' prompts are not listed, and those that delay their terminal's dialog are withdrawn. */
  setTerminalsMuted(isMuted: boolean): void {
    if (isMuted === this.#areTerminalsMuted) return
    this.#areTerminalsMuted = isMuted
    this.#remove(isMuted ? [...this.#entries.values()].filter(isHeld) : [])
  }

  /** Restarts every hold timeout, since the user is working through the inbox. */
  recordInteraction(): void {
    this.#interactedAt = this.#now()
    this.#update()
  }

  /** Reports the `ids` of the rows that are scrolled out of view. Their hold timeouts start when they come into view. */
  setObscured(ids: string[]): void {
    const obscuredIds = new Set(ids)
    for (const [id, entry] of this.#entries)
      entry.listedAt = obscuredIds.has(id) ? undefined : (entry.listedAt ?? this.#now())
    this.#update()
  }

  reportVisibility(id: string, isFullyVisible: boolean): void {
    if (id !== this.head?.id) return
    this.#fullyVisibleSince = isFullyVisible ? (this.#fullyVisibleSince ?? this.#now()) : undefined
  }

  #isMuted(entry: InboxEntry): boolean {
    return this.#areTerminalsMuted && entry.terminal !== undefined
  }

  #listUnmuted(): InboxEntry[] {
    return [...this.#entries.values()].filter((entry) => !this.#isMuted(entry))
  }

  #getDeadline(entry: InboxEntry): number {
    const { terminal, addedAt, listedAt, isPostponed, isOpenedByUser } = entry
    if (!terminal?.hold) return Infinity
    const isPaused = listedAt === undefined || isPostponed || (isOpenedByUser && entry === this.#bubbleSlot.entry)
    const timeoutAt = isPaused ? Infinity : Math.max(listedAt, this.#interactedAt) + terminal.hold.timeoutMs
    return Math.min(timeoutAt, addedAt + MAX_HOLD_MS)
  }

  #expireOverdue(): void {
    const overdue = [...this.#entries.values()].filter((entry) => this.#getDeadline(entry) <= this.#now())
    this.#remove(overdue)
    for (const { terminal } of overdue) terminal?.hold?.onExpired()
  }

  #remove(entries: InboxEntry[], response?: PromptResponse): void {
    for (const entry of entries) {
      this.#entries.delete(entry.prompt.id)
      entry.resolve(response)
    }
    this.#update()
  }

  /** `preferredHead` stays the head while it is eligible, so that a new prompt never replaces the one being read. */
  #update(preferredHead = this.#bubbleSlot.entry): void {
    const entries = this.#listUnmuted()
    const eligible = entries.filter((entry) => !entry.isPostponed && !entry.isTerminalFocused)
    const head = eligible.find((entry) => entry === preferredHead) ?? eligible.find(isHeld) ?? eligible[0]
    const chatHead = entries.find(({ summary }) => summary.isOwn)
    const now = this.#now()
    if (head !== this.#bubbleSlot.entry) {
      this.#bubbleSlot = { entry: head, since: now }
      this.#fullyVisibleSince = undefined
    }
    if (chatHead !== this.#chatSlot.entry) this.#chatSlot = { entry: chatHead, since: now }

    clearTimeout(this.#expiryTimer)
    const deadline = Math.min(...entries.map((entry) => this.#getDeadline(entry)))
    if (deadline < Infinity) this.#expiryTimer = setTimeout(() => this.#expireOverdue(), Math.max(1, deadline - now))
    this.changed.emit()
  }
}

const isHeld = (entry: InboxEntry): boolean => entry.terminal?.hold !== undefined
