import { attachmentsChatPart } from '../attachments/chat-part.ts'
import { captureChatPart } from '../capture/chat-part.ts'
import type { ChatPart } from '../common/parts.ts'
import { handoffChatPart } from '../history/chat-part.ts'
import { permissionsChatPart } from '../permissions/chat-part.ts'
import { voiceChatPart } from '../voice/chat-part.ts'

/** The chat's extensions, in display order. */
export const chatParts: readonly ChatPart[] = [
  permissionsChatPart,
  attachmentsChatPart,
  captureChatPart,
  handoffChatPart,
  voiceChatPart,
]
