import type { linesService } from '../../protocol/lines.ts'
import type { macLineService } from '../../protocol/mac-line.ts'
import type { sipLineService } from '../../protocol/sip-line.ts'
import { hostClient } from '../common/host.ts'

export const linesClient = hostClient.getService<typeof linesService>('lines')
export const macLineClient = hostClient.getService<typeof macLineService>('macLine')
export const sipLineClient = hostClient.getService<typeof sipLineService>('sipLine')
