import type { handsFreeService } from '../../protocol/hands-free.ts'
import type { voiceService } from '../../protocol/voice.ts'
import { hostClient } from '../common/host.ts'

export const voiceClient = hostClient.getService<typeof voiceService>('voice')
export const handsFreeClient = hostClient.getService<typeof handsFreeService>('handsFree')
