import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { dispose } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { getErrorCode } from '../../../common/errors.ts'
import { lenient, optionalStringSchema } from '../shared/fields.ts'
import type { ProcessReport } from '../shared/status.ts'
import type { DaemonConnection, ServerMessage } from './connection.ts'

const RETRY_INTERVAL_MS = 10_000

const statusSchema = z.object({ type: z.string(), activeFlags: z.array(z.string()).catch([]) })
const threadSchema = z.object({
  id: z.string(),
  status: statusSchema,
  cwd: optionalStringSchema,
  name: optionalStringSchema,
  parentThreadId: optionalStringSchema,
  /** A thread that generates a title, for example. */
  ephemeral: lenient(z.boolean()),
  gitInfo: lenient(z.object({ branch: optionalStringSchema })),
})
const threadResultSchema = z.object({ thread: threadSchema })
const statusChangeSchema = z.object({ threadId: z.string(), status: statusSchema })
const loadedListSchema = z.object({ data: z.array(z.string()) })

export interface DaemonThread extends Pick<ProcessReport, 'state' | 'at'> {
  /** Undefined until the daemon has described the thread. */
  info?: z.output<typeof threadSchema>
}

export const isThreadActive = (thread: DaemonThread | undefined): boolean =>
  thread?.state === 'working' || thread?.state === 'waiting'

/** Returns undefined for a status that Bori does not know. */
function toState({ type, activeFlags }: z.output<typeof statusSchema>, previous?: DaemonThread): DaemonThread['state'] {
  if (type === 'active') return activeFlags.some((flag) => flag.startsWith('waitingOn')) ? 'waiting' : 'working'
  if (type !== 'idle' && type !== 'systemError') return undefined
  return isThreadActive(previous) || previous?.state === 'idle' ? 'idle' : 'opened'
}

/** The threads that Codex's daemon has loaded. Bori never starts the daemon. */
export class CodexDaemon {
  /** Emitted with the id of each thread that changed. */
  readonly changed = new Emitter<string>()
  readonly received = new Emitter<ServerMessage>()
  readonly threads = new Map<string, DaemonThread>()
  connection: DaemonConnection | undefined
  /** Why the last attempt to connect to a running daemon failed. */
  error: unknown
  readonly #socketPath: string
  #connecting: Promise<void> | undefined
  #failedAt = 0
  #userCount = 0

  constructor(codexDirectory: string) {
    this.#socketPath = join(codexDirectory, 'app-server-control', 'app-server-control.sock')
  }

  /** Permits a connection until every result is disposed. After the last, `threads` keeps its content until the next call. */
  acquire(): Disposable {
    if (this.#userCount++ === 0) this.threads.clear()
    const resources = new DisposableStack()
    resources.defer(() => {
      if (--this.#userCount > 0) return
      const { connection } = this
      this.connection = undefined
      dispose(connection)
    })
    return resources
  }

  /** Connects and reads the threads, unless already connected or no daemon runs. Never rejects. */
  async connect(): Promise<void> {
    const isDue = !this.connection && Date.now() - this.#failedAt >= RETRY_INTERVAL_MS
    if (!this.#connecting && isDue && existsSync(this.#socketPath)) {
      this.#connecting = this.#openConnection().finally(() => {
        this.#connecting = undefined
      })
    }
    await this.#connecting
  }

  /** Returns the id of the user's thread that started thread `id`, directly or not. */
  getRootId(id: string): string {
    const ancestorIds = new Set([id])
    for (const ancestorId of ancestorIds) ancestorIds.add(this.threads.get(ancestorId)?.info?.parentThreadId ?? id)
    return [...ancestorIds].at(-1) ?? id
  }

  getReport(id: string): ProcessReport | undefined {
    const thread = this.threads.get(id)
    if (!thread?.info) return undefined
    const { cwd, name, gitInfo, parentThreadId, ephemeral } = thread.info
    const details = { cwd, title: name, branch: gitInfo?.branch, isSubagent: Boolean(parentThreadId || ephemeral) }
    const [, waitingThread] =
      this.threads.entries().find(([otherId, { state }]) => state === 'waiting' && this.getRootId(otherId) === id) ?? []
    const { state, at } = waitingThread ?? thread
    return { isRunning: true, state, at, isComplete: true, details }
  }

  async #openConnection(): Promise<void> {
    const { DaemonConnection } = await import('./connection.ts')
    if (this.#userCount === 0) return
    const connection = new DaemonConnection(this.#socketPath)
    this.connection = connection
    this.error = undefined
    this.threads.clear()
    connection.received.on((message) => this.#handleMessage(message))
    connection.closed.on(() => this.connection === connection && this.#handleDisconnect())
    try {
      await connection.initialize(import.meta.env.VERSION)
      const { data: ids } = loadedListSchema.parse(await connection.call('thread/loaded/list', {}))
      await Promise.all(ids.map((id) => this.#readThread(id)))
    } catch (error) {
      dispose(connection)
      // A daemon that was killed leaves its socket behind.
      if (['ECONNREFUSED', 'ENOENT'].includes(getErrorCode(error) ?? '')) return
      this.error = error
      this.#failedAt = Date.now()
    }
  }

  #handleDisconnect(): void {
    const ids = [...this.threads.keys()]
    this.connection = undefined
    this.threads.clear()
    for (const id of ids) this.changed.emit(id)
  }

  async #readThread(threadId: string): Promise<void> {
    // A thread that was unloaded in the meantime is rejected.
    const result = await this.connection?.call('thread/read', { threadId }).catch(() => undefined)
    const { data } = threadResultSchema.safeParse(result)
    if (data) this.#addThread(data.thread)
  }

  #addThread(info: z.output<typeof threadSchema>): void {
    // A notification's status is at least as recent as that of a call.
    const thread = this.threads.get(info.id)
    if (thread) thread.info = info
    else if (info.status.type === 'notLoaded') return
    else this.threads.set(info.id, { info, state: toState(info.status), at: Date.now() })
    this.changed.emit(info.id)
  }

  #setStatus({ threadId, status }: z.output<typeof statusChangeSchema>): void {
    const previous = this.threads.get(threadId)
    const state = toState(status, previous)
    if (status.type === 'notLoaded') this.threads.delete(threadId)
    else if (!previous || previous.state !== state) this.threads.set(threadId, { ...previous, state, at: Date.now() })
    if (status.type !== 'notLoaded' && !previous?.info) void this.#readThread(threadId)
    this.changed.emit(threadId)
  }

  #handleMessage(message: ServerMessage): void {
    const started = message.method === 'thread/started' && threadResultSchema.safeParse(message.params).data
    const change = message.method === 'thread/status/changed' && statusChangeSchema.safeParse(message.params).data
    if (started) this.#addThread(started.thread)
    else if (change) this.#setStatus(change)
    else this.received.emit(message)
  }
}
