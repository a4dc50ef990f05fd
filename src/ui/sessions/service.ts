import type { sessionsService } from '../../protocol/sessions.ts'
import { hostClient } from '../common/host.ts'

export const sessionsClient = hostClient.getService<typeof sessionsService>('sessions')
