import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { formatAdvertiser, formatPhoneNumber, outcomeLabels } from '../../../common/phone-format.ts'
import { createScanError } from '../../../phone/inbox/errors.ts'
import { MAX_PASTED_BYTES } from '../../../phone/inbox/providers/pasted.ts'
import { scanInbox } from '../../../phone/inbox/scan.ts'
import { addOptOutStatuses, type TrackedTarget } from '../../../phone/ledger/opt-out-status.ts'
import type { PhoneStore } from '../../../phone/store.ts'
import type { Paths } from '../../../platform/paths.ts'
import { decodeText } from '../../../platform/text-encoding.ts'
import type { OptOutTarget, ScanRequest, ScanResult, ScanView } from '../../../protocol/phone.ts'
import { printJson, printLine, printStderr } from '../../cli/output.ts'
import { redactScan } from './redaction.ts'
import { ScanService } from './scan-service.ts'
import { serializeScan } from './serializers.ts'

const messages = getMessages('phone', 'adsCommand')

/**
 * The output of a command run by Bori's Claude enters a conversation that has tools, so it must exclude message and
 * call text.
 */
export const isRunByOwnClaude = (): boolean => Boolean(process.env.BORI_OWN)
const formatDate = (time: string): string => new Date(time).toLocaleDateString('sv')
export const printRow = (...cells: (string | false | null | undefined)[]): void =>
  printLine(
    cells
      .filter(Boolean)
      .join('  ')
      .replace(/[\n\t]/g, ' '),
  )

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = []
  let byteCount = 0
  for await (const chunk of process.stdin) {
    chunks.push(chunk)
    byteCount += chunk.length
    if (byteCount > MAX_PASTED_BYTES) throw createScanError('too_long')
  }
  const decoded = decodeText(Buffer.concat(chunks))
  if (!decoded) throw createScanError('encoding', { path: 'stdin' })
  return decoded.text
}

/** If false, a command need not load the store and its schemas. */
export const hasPhoneData = (paths: Paths): boolean => existsSync(join(paths.home, 'phone'))

export async function openStore(paths: Paths): Promise<PhoneStore> {
  const [{ PhoneStore }, { readSettings }] = await Promise.all([
    import('../../../phone/store.ts'),
    import('../../core/settings/settings-file.ts'),
  ])
  const { myNumber } = readSettings(paths).phone
  return new PhoneStore(paths.home, () => myNumber)
}

async function trackTargets(paths: Paths, targets: OptOutTarget[]): Promise<TrackedTarget[]> {
  if (!hasPhoneData(paths)) return addOptOutStatuses(targets, [], '')
  const store = await openStore(paths)
  for (const errorMessage of (await store.ledger.readSummaries()).errors) printStderr(errorMessage)
  return store.trackTargets(targets)
}

export const createScanRequest = async (file: string | undefined): Promise<ScanRequest> =>
  file === '-' ? { text: await readStdin() } : { file }

function printScan({ messages: messageCount, ads, linkOnly, targets, links }: ScanView): void {
  printLine(
    messages.counts({
      messages: messageCount,
      ads,
      targets: targets.length,
      active: targets.filter((target) => target.active).length,
    }),
  )
  if (targets.length > 0) printLine('')
  for (const target of targets) {
    const { number, code, count, lastSeen, active, optOutStatus } = target
    const status = optOutStatus?.stillSending
      ? messages.stillSending()
      : optOutStatus
        ? outcomeLabels[optOutStatus.outcome]()
        : active && messages.active()
    printRow(
      formatPhoneNumber(number).padEnd(13),
      formatDate(lastSeen),
      messages.adCount({ count }).padStart(7),
      formatAdvertiser(target),
      code && messages.code({ code }),
      status && `[${status}]`,
    )
  }
  if (linkOnly > 0) printLine(`\n${messages.links({ count: linkOnly })}`)
  for (const ad of links) printRow(formatDate(ad.lastSeen), formatAdvertiser(ad), ad.link)
  const unclearCount = ads - linkOnly - targets.reduce((sum, target) => sum + target.count, 0)
  if (unclearCount > 0) printLine(`\n${messages.unclearCount({ count: unclearCount })}`)
}

/** Reports the unreadable messages of `result`, and returns it, redacted if the caller is Bori's Claude. */
function prepareOutput<Result extends ScanResult | ScanView>(result: Result): Result {
  if (result.unreadable > 0) printStderr(messages.unreadable({ count: result.unreadable }))
  if (result.warning) printStderr(result.warning)
  return isRunByOwnClaude() ? redactScan(result) : result
}

export interface ScanOptions {
  android?: boolean
  json?: boolean
}

async function createAndroidRequest(paths: Paths, file: string | undefined): Promise<ScanRequest> {
  if (file !== undefined) throw new UserError(getMessages('android', 'command').fileAndPhone(), 'usage')
  const { readSettings } = await import('../../core/settings/settings-file.ts')
  return { inbox: 'adb', phone: readSettings(paths).lines.android }
}

/** Runs `bori ads scan`. It is read-only, so it runs in this process without a host. */
export async function scanAds(paths: Paths, file: string | undefined, { android, json }: ScanOptions): Promise<void> {
  const scanService = new ScanService({ runScan: scanInbox, trackTargets: (targets) => trackTargets(paths, targets) })
  const request = await (android ? createAndroidRequest(paths, file) : createScanRequest(file))
  if (json) printJson(serializeScan(prepareOutput(await scanService.scan(request))))
  else printScan(prepareOutput(await scanService.scanWithStatuses(request)))
  if (android) printStderr(getMessages('android', 'connection').reminder())
}
