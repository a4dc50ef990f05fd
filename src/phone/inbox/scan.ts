import type { InboxId, ScanRequest, ScanResult } from '../../protocol/phone.ts'
import { AdAggregator } from './aggregator.ts'
import { createScanError, toScanError } from './errors.ts'
import { inspectFile } from './provider.ts'
import { readPastedText } from './providers/pasted.ts'
import { DEFAULT_INBOX_ID, inboxProviders } from './registry.ts'

/** Reads `path` into `aggregator` with the first provider whose format matches, and returns that provider's id. */
async function readInboxFile(path: string, aggregator: AdAggregator, now: number): Promise<InboxId> {
  const file = await inspectFile(path)
  for (const [id, { format }] of Object.entries(inboxProviders)) {
    if (!format?.matches(file)) continue
    await format.read(file, aggregator, now)
    return id as InboxId
  }
  throw createScanError('wrong_file', { path })
}

async function readSource(request: ScanRequest, aggregator: AdAggregator, now: number): Promise<ScanResult['source']> {
  const { text, file: path, inbox: inboxId = DEFAULT_INBOX_ID } = request
  if (text !== undefined) {
    await readPastedText(text, now, aggregator)
    return { kind: 'pasted', path: null }
  }
  if (path === undefined) return { kind: inboxId, path: await inboxProviders[inboxId].device.read(aggregator, request) }
  return {
    kind: await readInboxFile(path, aggregator, now).catch((error) => Promise.reject(toScanError(error, path))),
    path,
  }
}

/** Finds the ads in `request.text`, else in `request.file`, else in `request.inbox`. Writes nothing. */
export async function scanInbox(request: ScanRequest, now: number): Promise<ScanResult> {
  const aggregator = new AdAggregator()
  return aggregator.toScanResult(await readSource(request, aggregator, now), now)
}
