import { randomUUID } from 'node:crypto'
import { UserError } from '../../../common/errors.ts'
import { askService } from '../../../protocol/chat.ts'
import type { PromptResponse } from '../../../protocol/permissions.ts'
import { failureMessages } from '../../../session/chat/failures.ts'
import type { PromptPresenter } from '../../../session/chat/turn.ts'
import type { HostCore } from '../../core/core.ts'
import type { ConnectedClient } from '../../core/server/services.ts'
import type { ChatController } from './controller.ts'

/**
 * Provides the `ask` service. A CLI client receives only its own turn's events and can answer only that turn's prompts.
 */
export function provideAskService({ services }: Pick<HostCore, 'services'>, chat: ChatController): void {
  const openPrompts = new Map<string, { client: ConnectedClient; resolve(answer?: PromptResponse): void }>()

  function createPresenter(client: ConnectedClient): PromptPresenter {
    return async (prompt, requestSignal) => {
      const signal = AbortSignal.any([requestSignal, client.signal])
      if (signal.aborted) return undefined
      const id = randomUUID()
      const answer = await new Promise<PromptResponse | undefined>((resolve) => {
        openPrompts.set(id, { client, resolve })
        signal.addEventListener('abort', () => resolve(undefined))
        service.emit('prompt', { id, ...prompt }, client)
      })
      openPrompts.delete(id)
      if (!answer) service.emit('withdrawn', id, client)
      return answer
    }
  }

  /** Forwards the events of the turn `turnId` until disposed. */
  function forwardEvents(turnId: string, client: ConnectedClient): Disposable {
    let lastRetry: unknown
    const subscriptions = new DisposableStack()
    subscriptions.use(
      chat.pool.itemChanged.on(({ event }) => event.turnId === turnId && service.emit('changed', event, client)),
    )
    subscriptions.use(
      chat.pool.stateChanged.on((conversationId) => {
        const conversation = chat.pool.get(conversationId)
        if (conversation?.turnId !== turnId) return
        const { retry } = conversation
        if (retry && retry !== lastRetry) service.emit('retry', retry, client)
        lastRetry = retry
      }),
    )
    return subscriptions
  }

  const service = services.provide(askService, {
    commands: {
      run: async ({ text, attachments, startsNewConversation }, client) => {
        if (chat.store.errorMessage) service.emit('warning', chat.store.errorMessage, client)
        // Not awaited: the switch is synchronous, and another client could switch again before the message is sent.
        if (startsNewConversation) void chat.startConversation()
        const id = randomUUID()
        using _events = forwardEvents(id, client)
        const message = { id, text, signal: client.signal, presenter: createPresenter(client) }
        const { failure, isStopped } = await (await chat.send(message, attachments)).done
        for (const prompt of openPrompts.values()) if (prompt.client === client) prompt.resolve()
        if (failure || isStopped) throw new UserError(failure?.text ?? failureMessages.stopped())
      },
      answer: ({ id, answer }, client) => {
        const prompt = openPrompts.get(id)
        if (prompt?.client === client) prompt.resolve(answer)
      },
    },
  })
}
