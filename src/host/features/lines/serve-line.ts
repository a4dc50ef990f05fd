import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import type { AudioListener, CallConnection, CallTermination, Line } from '../../../phone/line.ts'
import { serveParent } from '../../../platform/child-rpc.ts'
import { messages } from './messages.ts'

/** The process exits this long after a hang-up request, even if the call has not ended. */
const HANG_UP_TIMEOUT_MS = 60_000

export interface LineFunctions<Config> {
  dial(config: Config, number: string): Promise<void>
  verify(config: Config): Promise<boolean | undefined>
  press(key: string): Promise<void>
  sendAudio(samples: Float32Array): void
  unmute(): Promise<void>
  hangUp(): void
}

export interface LineCallbacks {
  handleAudio: AudioListener
  handleEnd(end: CallTermination): void
}

/** Runs the child's side of a `LineProcess`: at most one call, hung up on request, on a signal or on a disconnect. */
export function serveLine<Config>(createLine: (config: Config) => Line): void {
  const controller = new AbortController()
  let connection: CallConnection | undefined
  let queue: Promise<unknown> = Promise.resolve()

  /** Runs requests one at a time. `queue` resolves only after the reply has been posted. */
  function enqueueTask<Result>(task: () => Promise<Result> | undefined): Promise<Result | undefined> {
    const result = queue.then(task)
    queue = Promise.allSettled([result]).then(() => yieldToEventLoop())
    return result
  }

  async function shutDown(): Promise<void> {
    if (controller.signal.aborted) return
    controller.abort()
    setTimeout(() => process.exit(1), HANG_UP_TIMEOUT_MS)
    await (connection ? connection.hangUp() : queue.then(() => connection?.hangUp()))
    await queue
    if (connection) await parent.handleEnd.asEvent(await connection.ended)
    process.exit(0)
  }

  const reportEnd = (end: CallTermination): Promise<void> => parent.handleEnd.asEvent(end).then(shutDown)

  const parent = serveParent<LineFunctions<Config>, LineCallbacks>({
    dial: (config, number) =>
      enqueueTask(async () => {
        const sendAudio: AudioListener = (...audio) => void parent.handleAudio.asEvent(...audio)
        connection = await createLine(config).dial(number, sendAudio, controller.signal)
        // Reports the termination after pending replies, such as the reply for the key that made the remote side hang
        // up.
        void connection.ended.then((end) => queue.then(() => reportEnd(end)))
      }),
    verify: (config) => enqueueTask(() => createLine(config).verify?.(controller.signal)),
    press: (key) => enqueueTask(() => connection?.press(key)),
    sendAudio: (samples) => connection?.sendAudio?.(samples),
    unmute: () => enqueueTask(() => connection?.unmute?.()),
    hangUp: () => void shutDown(),
  })

  for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, shutDown)
  process.on('uncaughtException', () => void reportEnd({ reason: 'fault', detail: messages.crashed() }))
  // The host may have exited while the entry was loading.
  if (!process.connected) void shutDown()
}
