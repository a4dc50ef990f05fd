import type { connectorsService } from '../../protocol/connectors.ts'
import { hostClient } from '../common/host.ts'

export const connectorsClient = hostClient.getService<typeof connectorsService>('connectors')
