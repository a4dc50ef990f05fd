import type { ConfirmReply, TemporaryHostMessage } from '../../protocol/temporary-host.ts'
import type { ConsentTerminal } from '../core/confirmer.ts'

/** Resolves when `message` has been sent, or immediately if the parent has disconnected. */
export function sendToParent(message: TemporaryHostMessage): Promise<unknown> {
  return new Promise((resolve) => (process.connected ? process.send?.(message, resolve) : resolve(undefined)))
}

/**
 * The terminal of the command that started this temporary host. Only that process holds the other end of the IPC
 * channel, so no client can answer with the secret on disk.
 */
export class ParentTerminal implements ConsentTerminal {
  readonly #resolvers = new Map<number, (isConfirmed?: boolean) => void>()
  #lastId = 0

  constructor() {
    process.on('message', ({ id, isConfirmed }: ConfirmReply) => this.#resolvers.get(id)?.(isConfirmed))
    process.once('disconnect', () => {
      for (const resolve of this.#resolvers.values()) resolve()
    })
  }

  async confirm({ title, body }: { title: string; body: string[] }, signal: AbortSignal): Promise<boolean | undefined> {
    if (signal.aborted) return false
    if (!process.connected) return undefined
    const id = ++this.#lastId
    const { promise, resolve } = Promise.withResolvers<boolean | undefined>()
    const cancelPrompt = (): void => {
      void sendToParent({ type: 'cancel', id })
      resolve(false)
    }
    this.#resolvers.set(id, resolve)
    signal.addEventListener('abort', cancelPrompt)
    void sendToParent({ type: 'confirm', id, title, body })
    return promise.finally(() => {
      this.#resolvers.delete(id)
      signal.removeEventListener('abort', cancelPrompt)
    })
  }
}
