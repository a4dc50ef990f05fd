import { resolveRealPath } from '../../../platform/containment.ts'
import { type ChatState, chatService } from '../../../protocol/chat.ts'
import { suggestFiles } from '../../../session/chat/file-suggestions.ts'
import type { HostCore } from '../../core/core.ts'
import type { ChatController } from './controller.ts'
import { suggestDirectories } from './directory-suggestions.ts'

type ChatServiceDependencies = Pick<HostCore, 'services' | 'settings' | 'desktop' | 'assistant' | 'log'>

/** Provides the `chat` service, which the panel uses. */
export function provideChatService(
  { services, settings, desktop, assistant, log }: ChatServiceDependencies,
  chat: ChatController,
): void {
  /** Prompts for each untrusted directory. A missing directory is reported when a message is sent. */
  const confirmDirectories = async (): Promise<void> => {
    try {
      for (const directory of [assistant.brainDirectory, chat.conversation.requestedDirectory])
        if (!(await assistant.trustedDirectories.confirm(directory))) return
      chat.conversation.warmUp()
    } catch (error) {
      log('failed to confirm the chat directories', { error })
    }
  }

  function getState(): ChatState {
    const { id, activity, retry, isSuspended, warmProcess, items, configuration, backgroundTasks } = chat.conversation
    const { requestedDirectory } = chat.conversation
    const { brainDirectory } = assistant
    const directory = configuration.cwd ?? requestedDirectory
    const pendingRestart = warmProcess.pendingRestart && {
      directory:
        warmProcess.launch?.cwd === requestedDirectory && !chat.conversation.isResettingDirectory
          ? undefined
          : requestedDirectory,
      changesAccess: warmProcess.pendingRestart !== 'files',
      delaysMessages: warmProcess.pendingRestart === 'access',
    }
    return {
      conversationId: id,
      activity,
      retry,
      process: isSuspended ? 'handedOff' : warmProcess.status,
      hasUnsavedChanges: items.hasUnsavedChanges,
      ...configuration.options,
      modelId: configuration.modelId,
      directory,
      isInBrain: directory === brainDirectory || directory === resolveRealPath(brainDirectory),
      backgroundTasks,
      pendingRestart,
      storeError: chat.store.errorMessage,
    }
  }

  const service = services.provide(chatService, {
    state: getState,
    commands: {
      load: () => {
        const { id, items } = chat.conversation
        return {
          conversationId: id,
          items: items.list(),
          draft: chat.list.find(id)?.draft ?? '',
          catalog: chat.catalog,
        }
      },
      send: async ({ text, attachments }) => void (await chat.send({ text }, attachments)),
      retry: async ({ id }) => {
        await confirmDirectories()
        await chat.retry(id)
      },
      replace: ({ id, text }) => chat.replaceMessage(id, text),
      withdraw: ({ id }) => chat.conversation.withdraw(id),
      suggestFiles: ({ query }) =>
        chat.conversation.isSuspended ? [] : suggestFiles(chat.conversation.warmProcess, query),
      suggestDirectories: ({ query }) => suggestDirectories(query),
      stop: () => chat.conversation.stop(),
      stopTask: ({ id }) => chat.conversation.stopBackgroundTask(id),
      configure: (change) => chat.conversation.configuration.synchronize(change),
      restart: () => chat.conversation.restart(),
      deferRestart: () => chat.conversation.warmProcess.deferRestart(),
      startNew: () => chat.startConversation(),
      setDirectory: async ({ directory, isDefault }) => {
        const { conversation } = chat
        if (directory && !(await assistant.trustedDirectories.confirm(assistant.resolveDirectory(directory)))) return
        if (isDefault) settings.set('chat.folder', directory)
        chat.setDirectory(conversation.id, directory)
        if (conversation === chat.conversation) conversation.warmUp()
      },
      saveDraft: ({ conversationId, text }) => chat.list.setDraft(conversationId, text),
    },
  })

  chat.itemChanged.on((change) => service.emit('changed', change))
  chat.catalogChanged.on(() => service.emit('catalog', chat.catalog))
  chat.stateChanged.on(service.notifyChanged)
  settings.changed.on(service.notifyChanged)
  desktop.panelOpened.on(confirmDirectories)
  chat.switched.on(() => desktop.isPanelOpen && confirmDirectories())
}
