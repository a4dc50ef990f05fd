import type { captureService } from '../../protocol/capture.ts'
import { hostClient } from '../common/host.ts'

export const captureClient = hostClient.getService<typeof captureService>('capture')
