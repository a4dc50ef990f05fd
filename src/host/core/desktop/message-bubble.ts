import { randomUUID } from 'node:crypto'
import { Emitter } from '../../../common/emitter.ts'
import { type BubbleMessage, bubbleService } from '../../../protocol/bubble.ts'
import type { ServiceHandle, ServiceRegistry } from '../server/services.ts'

const READING_TIME_MS = { min: 6000, perCharacter: 60, max: 25_000 }

export interface BubbleOptions extends Omit<BubbleMessage, 'id' | 'actions'> {
  /** A message with the id of an existing one replaces it, at the same index. */
  id?: string
  actions?: { label: string; run(): unknown }[]
  /** If true, the message does not expire. */
  sticky?: boolean
}

/**
 * Holds the bubble messages. None replaces another; a non-sticky one expires after being visible for its reading time.
 */
export class MessageBubble {
  /** Emits when a message is added or removed. */
  readonly countChanged = new Emitter()
  readonly #messages = new Map<string, BubbleOptions>()
  readonly #timers = new Map<string, NodeJS.Timeout>()
  readonly #service: ServiceHandle<typeof bubbleService>
  #obscuredIds = new Set<string>()

  constructor(services: Pick<ServiceRegistry, 'provide'>) {
    this.#service = services.provide(bubbleService, {
      state: () => ({
        messages: [...this.#messages].reverse().map(([id, { text, title, markdown, actions = [] }]) => ({
          id,
          text,
          title,
          markdown,
          actions: actions.map((action) => action.label),
        })),
      }),
      commands: {
        dismiss: async ({ id, action }) => {
          const message = this.#messages.get(id)
          this.dismiss(id)
          if (action !== undefined) await message?.actions?.[action]?.run()
        },
        setObscured: ({ ids }) => {
          const previousIds = this.#obscuredIds
          this.#obscuredIds = new Set(ids)
          for (const id of previousIds.symmetricDifference(this.#obscuredIds)) this.#restartTimer(id)
        },
      },
    })
  }

  get messageCount(): number {
    return this.#messages.size
  }

  show(options: BubbleOptions): string {
    const id = options.id ?? randomUUID()
    const isNew = !this.#messages.has(id)
    this.#messages.set(id, options)
    this.#restartTimer(id)
    this.#service.notifyChanged()
    if (isNew) this.countChanged.emit()
    return id
  }

  isShowing(id: string): boolean {
    return this.#messages.has(id)
  }

  dismiss(id: string): void {
    if (!this.#messages.delete(id)) return
    this.#restartTimer(id)
    this.#service.notifyChanged()
    this.countChanged.emit()
  }

  #restartTimer(id: string): void {
    clearTimeout(this.#timers.get(id))
    this.#timers.delete(id)
    const message = this.#messages.get(id)
    if (!message || message.sticky || this.#obscuredIds.has(id)) return
    const durationMs = Math.min(
      READING_TIME_MS.min + message.text.length * READING_TIME_MS.perCharacter,
      READING_TIME_MS.max,
    )
    this.#timers.set(id, setTimeout(() => this.dismiss(id), durationMs).unref())
  }
}
