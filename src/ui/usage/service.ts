import type { usageService } from '../../protocol/usage.ts'
import { hostClient } from '../common/host.ts'

export const usageClient = hostClient.getService<typeof usageService>('usage')
