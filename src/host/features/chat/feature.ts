import type { AttachmentSource, ChatApi } from '../../core/assistant/chat.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { provideAskService } from './ask-service.ts'
import { provideChatService } from './chat-service.ts'
import { ChatController } from './controller.ts'
import { provideConversationsService } from './conversations-service.ts'
import { bindChatToPet } from './pet-binding.ts'

export function createChat(core: HostCore, { attachments }: { attachments: AttachmentSource }): ChatApi & Feature {
  const chat = new ChatController(core, attachments)
  provideChatService(core, chat)
  provideConversationsService(core, chat)
  provideAskService(core, chat)
  bindChatToPet(core, chat)
  return chat
}
