import type { historyService } from '../../protocol/history.ts'
import { hostClient } from '../common/host.ts'

export const historyClient = hostClient.getService<typeof historyService>('history')
