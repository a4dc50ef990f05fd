import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { formatPhoneNumber, outcomeLabels } from '../../../common/phone-format.ts'
import { mergeScans } from '../../../phone/inbox/merge-scans.ts'
import { scanInbox } from '../../../phone/inbox/scan.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { phoneService, TargetSelector } from '../../../protocol/phone.ts'
import { printJson, printLine, printStderr } from '../../cli/output.ts'
import { createScanRequest, hasPhoneData, isRunByOwnClaude, openStore, printRow } from './ads-command.ts'
import { serializeRedactedCalls } from './redaction.ts'
import { serializeCallRecord } from './serializers.ts'

const messages = getMessages('ads', 'commands')
const statusMessages = getMessages('ads', 'status')

/** Returns `selector` with the digits of its number and code. Throws a UserError unless the number is toll-free. */
async function parseSelector(paths: Paths, selector: TargetSelector): Promise<TargetSelector> {
  const { PLACEHOLDER_OWN_NUMBER, parseOwnNumber, validateTargetSelector } = await import('../../../phone/numbers.ts')
  const { readSettings } = await import('../../core/settings/settings-file.ts')
  return validateTargetSelector(selector, parseOwnNumber(readSettings(paths).phone.myNumber || PLACEHOLDER_OWN_NUMBER))
}

export async function printLedger(paths: Paths, isJson: boolean): Promise<void> {
  const { calls, errors } = hasPhoneData(paths)
    ? await (await openStore(paths)).ledger.read()
    : { calls: [], errors: [] }
  for (const errorMessage of errors) printStderr(errorMessage)
  if (isJson) return printJson(isRunByOwnClaude() ? serializeRedactedCalls(calls) : calls.map(serializeCallRecord))
  if (calls.length === 0) printStderr(messages.noCalls())
  for (const { time, number, outcome, advertiser, ownNumber, isOwnNumberAssumed, undoneAt } of calls) {
    const details = [
      advertiser,
      ownNumber && !isOwnNumberAssumed && statusMessages.ownNumber({ ownNumber: formatPhoneNumber(ownNumber) }),
    ]
    printRow(
      new Date(time).toLocaleString('sv').slice(0, 16),
      formatPhoneNumber(number).padEnd(13),
      undoneAt ? statusMessages.undone() : outcomeLabels[outcome](),
      ...(isRunByOwnClaude() ? [] : details),
    )
  }
}

export async function undoOptOuts(paths: Paths, selector: TargetSelector): Promise<void> {
  const target = await parseSelector(paths, selector)
  const { withHost } = await import('../../cli/with-host.ts')
  const count = await withHost(paths, (host) =>
    host.getService<typeof phoneService>('phone').call('undoOptOuts', target),
  )
  if (count === 0) throw new UserError(messages.nothingToUndo({ number: formatPhoneNumber(target.number) }))
  printLine(messages.undone({ count }))
}

/** Runs `bori ads report` on the stored list, with the ads of `file` added for this run only. */
export async function printSpamReport(
  paths: Paths,
  selector: TargetSelector,
  file: string | undefined,
  isCsv: boolean,
): Promise<void> {
  if (isRunByOwnClaude()) throw new UserError(messages.notForClaude())
  const target = await parseSelector(paths, selector)
  const store = await openStore(paths)
  const list = store.adList.read()
  const scan = file ? await mergeScans(list, await scanInbox(await createScanRequest(file), Date.now())) : list
  const { text, csv } = await store.createSpamReport(target, scan?.targets)
  printLine(isCsv ? csv.trimEnd() : text)
  printStderr(getMessages('ads', 'report').howToFile())
}
