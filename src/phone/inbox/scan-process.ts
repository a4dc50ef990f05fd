import { forkChild } from '../../platform/child-process.ts'
import { ChildExitError, RpcChild } from '../../platform/child-rpc.ts'
import { getEntryPath } from '../../platform/paths.ts'
import type { ScanRequest, ScanResult } from '../../protocol/phone.ts'
import { createScanError } from './errors.ts'
import { DEFAULT_INBOX_ID, inboxProviders } from './registry.ts'

export interface ScanFunctions {
  scanInbox(request: ScanRequest, now: number): Promise<ScanResult>
}

/**
 * Runs `scanInbox` in a child process, so that a large inbox neither blocks the host's event loop nor stays in its
 * heap.
 */
export async function scanInChildProcess(request: ScanRequest, now: number): Promise<ScanResult> {
  await using child = new RpcChild<ScanFunctions>(forkChild(getEntryPath('scan')), {})
  return await child.remote.scanInbox(request, now).catch((error) => {
    if (!(error instanceof ChildExitError)) throw error
    const path = request.file ?? inboxProviders[request.inbox ?? DEFAULT_INBOX_ID].device.name
    throw createScanError('unreadable', { path, cause: error.message })
  })
}
