import { UserError } from '../../../common/errors.ts'
import type { CallResult } from '../../../phone/agent/types.ts'
import { createSelfReportedRecord } from '../../../phone/batch.ts'
import {
  addCallSubject,
  buildConsentList,
  createBareRow,
  createCallJobs,
  filterRowsByJobs,
} from '../../../phone/consent-rows.ts'
import { type OwnNumber, parseOwnNumber, validateTargetSelector } from '../../../phone/numbers.ts'
import { readFlow } from '../../../phone/practice/flow.ts'
import type { PhoneStore } from '../../../phone/store.ts'
import type { CallTranscript, ConsentRow, phoneService, TargetSelector } from '../../../protocol/phone.ts'
import type { CommandOutput, ValidatedCommandInput } from '../../../protocol/service.ts'
import type { CallBatchController } from './batch-controller.ts'
import { assertUserStartedCommand } from './caller-check.ts'

/** Returns the consent rows with the number and code of `target`, or one row built from `target` if none matches. */
async function listRows(target: TargetSelector, ownNumber: OwnNumber, store: PhoneStore): Promise<ConsentRow[]> {
  const bareRow = createBareRow(validateTargetSelector(target, ownNumber))
  const rows = filterRowsByJobs(buildConsentList([bareRow], await store.trackTargets()).rows, [bareRow])
  return rows.length > 0 ? rows : [bareRow]
}

/** Places the call of `bori unsubscribe`. Hangs up when `command.signal` aborts. */
export async function placeTerminalCall(
  batchController: CallBatchController,
  store: PhoneStore,
  request: ValidatedCommandInput<typeof phoneService, 'placeCall'>,
  command: { signal: AbortSignal; onEntry(entry: CallTranscript[number]): void; onAssistance(reason: string): void },
): Promise<CommandOutput<typeof phoneService, 'placeCall'>> {
  await assertUserStartedCommand(request.pid, process.pid)
  const ownNumber = parseOwnNumber(request.myNumber)
  const flow = request.flow === undefined ? undefined : await readFlow(request.flow)
  const rows = await listRows(request.target, ownNumber, store)
  command.signal.throwIfAborted()
  const batch = batchController.createBatch(rows, {
    line: request.line,
    ownNumber,
    flow,
    interactive: false,
  })
  let result: CallResult | undefined
  const stopBatch = (): void => void batch.stop()
  command.signal.addEventListener('abort', stopBatch)
  batch.entryAdded.on(command.onEntry)
  batch.callEnded.on((callResult) => {
    result = callResult
  })
  await batch.run()
  if (batch.view.assistance && !result && !command.signal.aborted) {
    command.onAssistance(batch.view.assistance.reason)
    await batch.dialManualJob()
    const { status, detail, reason } = batch.view.assistance
    if (batchController.batch === batch) await batchController.dismissBatch()
    if (status === 'failed') throw new UserError(detail, 'line_not_ready')
    return { outcome: 'needs-you', keys: '', transcript: [], detail: detail || reason }
  }
  command.signal.removeEventListener('abort', stopBatch)
  const { step } = batch.view
  if (result && !(step.kind === 'paused' && step.reason === 'error')) return result
  await batchController.dismissBatch()
  throw new UserError(step.kind === 'paused' ? step.detail : '', 'line_not_ready')
}

export async function recordManualCall(
  batchController: CallBatchController,
  store: PhoneStore,
  { pid, target, myNumber, line }: ValidatedCommandInput<typeof phoneService, 'recordManualCall'>,
): Promise<void> {
  await assertUserStartedCommand(pid, process.pid)
  const ownNumber = myNumber === undefined ? undefined : parseOwnNumber(myNumber)
  const rows = await listRows(target, ownNumber ?? batchController.ownNumber, store)
  for (const job of createCallJobs(rows))
    store.ledger.add(
      addCallSubject({ ...createSelfReportedRecord(job, Date.now()), line }, rows, ownNumber?.international ?? null),
    )
  store.changed.emit()
}
