import { randomUUID } from 'node:crypto'
import { getErrorMessage } from '../../../common/errors.ts'
import { runProgram } from '../../../platform/child-process.ts'
import type { DeliveryResult } from '../../../protocol/session-messages.ts'
import { findAgentProgram } from '../shared/tracked-agent.ts'
import { CallRejectedError, type DaemonConnection } from './connection.ts'
import { codexDescriptor } from './descriptor.ts'

const QUEUE_TIMEOUT_MS = 10_000

/** Starts a turn of a thread that the daemon has loaded or, if `isBusy`, queues `text` for the next one. */
export async function sendThroughDaemon(
  connection: DaemonConnection,
  { threadId, text, isBusy }: { threadId: string; text: string; isBusy: boolean },
): Promise<DeliveryResult> {
  const params = { threadId, input: [{ type: 'text', text }], clientUserMessageId: randomUUID() }
  try {
    await connection.call(isBusy ? 'thread/queue/add' : 'turn/start', params)
    return { status: isBusy ? 'queued' : 'delivered' }
  } catch (error) {
    if (!(error instanceof CallRejectedError)) return { status: 'unconfirmed' }
    return { status: 'failed', reason: 'rejected', detail: error.message }
  }
}

/** Reaches a thread outside the daemon, whose process polls a shared queue. */
export async function sendThroughQueue(threadId: string, text: string): Promise<DeliveryResult> {
  const args = ['queue', `--thread=${threadId}`, `--message=${text}`]
  try {
    const program = await findAgentProgram(codexDescriptor)
    const { code, stderr } = await runProgram(program, args, { timeoutMs: QUEUE_TIMEOUT_MS })
    return code === 0 ? { status: 'queued' } : { status: 'failed', reason: 'rejected', detail: stderr.trim() }
  } catch (error) {
    return { status: 'failed', reason: 'unreachable', detail: getErrorMessage(error) }
  }
}
