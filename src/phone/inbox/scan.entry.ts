import { serveParent } from '../../platform/child-rpc.ts'
import { scanInbox } from './scan.ts'
import type { ScanFunctions } from './scan-process.ts'

serveParent<ScanFunctions>({ scanInbox })
