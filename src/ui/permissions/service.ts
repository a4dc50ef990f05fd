import type { permissionsService } from '../../protocol/permissions.ts'
import { hostClient } from '../common/host.ts'

export const permissionsClient = hostClient.getService<typeof permissionsService>('permissions')
