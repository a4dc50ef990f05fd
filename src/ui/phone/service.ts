import type { liveCallService } from '../../protocol/live-call.ts'
import type { phoneService } from '../../protocol/phone.ts'
import { hostClient } from '../common/host.ts'

export const phoneClient = hostClient.getService<typeof phoneService>('phone')
export const liveCallClient = hostClient.getService<typeof liveCallService>('liveCall')
