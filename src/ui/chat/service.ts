import type { chatService, conversationsService } from '../../protocol/chat.ts'
import { hostClient } from '../common/host.ts'

export const chatClient = hostClient.getService<typeof chatService>('chat')
export const conversationsClient = hostClient.getService<typeof conversationsService>('conversations')
