import type { vaultService } from '../../protocol/vault.ts'
import { hostClient } from '../common/host.ts'

export const vaultClient = hostClient.getService<typeof vaultService>('vault')
