import type { androidLineService } from '../../protocol/android-line.ts'
import { hostClient } from '../common/host.ts'

export const androidLineClient = hostClient.getService<typeof androidLineService>('androidLine')
