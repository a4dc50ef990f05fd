import type { ChildProcess } from 'node:child_process'
import { type BirpcReturn, createBirpc } from 'birpc'
import { getErrorCode, getErrorMessage, UserError } from '../common/errors.ts'
import { getUiLocale, setUiLocale } from '../common/localization.ts'
import type { UiLocale } from '../protocol/locales.ts'
import { stopChild } from './child-process.ts'

const STDERR_TAIL_LENGTH = 300

/** The other process's functions. Each returns a promise; `.asEvent(...)` calls one without waiting for its result. */
export type RemoteFunctions<Functions extends object> = BirpcReturn<Functions, object>

/** A birpc message. `e` is the error of a rejected call. */
interface RpcMessage {
  e?: unknown
}

/** Structured cloning drops an error's class and `code`, so they are serialized as plain data. */
interface RpcEnvelope {
  message: RpcMessage
  error?: { message: string; code?: string; isUserError: boolean }
  locale: UiLocale
}

function serializeMessage({ e: error, ...message }: RpcMessage): RpcEnvelope {
  const envelope = { message, locale: getUiLocale() }
  if (!error) return envelope
  const isUserError = error instanceof UserError
  return { ...envelope, error: { message: getErrorMessage(error), code: getErrorCode(error), isUserError } }
}

function deserializeMessage({ message, error }: RpcEnvelope): RpcMessage {
  if (!error) return message
  const { code, isUserError } = error
  return { ...message, e: Object.assign(new (isUserError ? UserError : Error)(error.message), { code }) }
}

const CHANNEL_OPTIONS = { serialize: serializeMessage, deserialize: deserializeMessage, timeout: -1 }

/** The child exited, or could not start, while a call was pending. */
export class ChildExitError extends Error {}

/** The parent's end of the RPC channel to a child that calls `serveParent`. Calls have no timeout. */
export class RpcChild<ChildFunctions extends object, ParentFunctions extends object = object>
  implements AsyncDisposable
{
  readonly process: ChildProcess
  readonly remote: RemoteFunctions<ChildFunctions>
  /** Resolves when the child has exited and every pending call has been rejected. */
  readonly exited: Promise<void>

  /** `child` needs an IPC channel with `advanced` serialization, as `forkChild` opens. */
  constructor(child: ChildProcess, functions: ParentFunctions) {
    this.process = child
    this.remote = createBirpc<ChildFunctions, object>(functions, {
      ...CHANNEL_OPTIONS,
      // A send fails only when the child is exiting, and the exit rejects the call.
      post: (envelope) => void (child.connected && child.send(envelope, () => {})),
      on: (listener) => void child.on('message', listener),
    })
    let stderrTail = ''
    child.stderr?.on('data', (chunk: Buffer) => {
      stderrTail = (stderrTail + chunk).slice(-STDERR_TAIL_LENGTH)
    })
    this.exited = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(error.message))
      child.once('close', (code, signal) => resolve(`${signal ?? `exit ${code}`} ${stderrTail}`.trim()))
    }).then((cause) => this.remote.$close(new ChildExitError(cause)))
  }

  /** Stops the child's process group. */
  [Symbol.asyncDispose](): Promise<void> {
    return stopChild(this.process)
  }
}

/**
 * The child's end of the channel. The child adopts the parent's UI locale at every message. An event's promise resolves
 * when it has been written to the channel, or at once after a disconnect.
 */
export function serveParent<ChildFunctions extends object, ParentFunctions extends object = object>(
  functions: ChildFunctions,
): RemoteFunctions<ParentFunctions> {
  return createBirpc<ParentFunctions, object>(functions, {
    ...CHANNEL_OPTIONS,
    post: (envelope) =>
      new Promise((resolve) => (process.connected ? process.send?.(envelope, undefined, {}, resolve) : resolve(null))),
    on: (listener) =>
      void process.on('message', (envelope: RpcEnvelope) => {
        setUiLocale(envelope.locale)
        listener(envelope)
      }),
  })
}
