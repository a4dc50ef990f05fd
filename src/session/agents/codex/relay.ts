import type { Log } from '../../../platform/log.ts'
import type { PermissionRequestHandler } from '../agent.ts'
import { objectSchema } from '../shared/fields.ts'
import type { FileIntegration } from '../shared/integration.ts'
import type { SessionTracker } from '../shared/tracker.ts'
import type { ServerMessage } from './connection.ts'
import { type CodexDaemon, isThreadActive } from './daemon.ts'
import { parseRequest } from './requests.ts'

interface Subscription {
  /** The file changes in progress by item id. A request names its item, and has no diff of its own. */
  items: Map<unknown, unknown>
  requests: Map<unknown, AbortController>
}

interface RelayDependencies {
  daemon: CodexDaemon
  tracker: SessionTracker
  integration?: FileIntegration
  log: Log
}

/**
 * Passes the daemon's requests to `handler` while `integration` is installed, until disposed. A subscription keeps a
 * thread loaded, so it lasts only while the thread is active. Subscribing replays the thread's pending requests.
 */
export function relayRequests(
  { daemon, tracker, integration, log }: RelayDependencies,
  handler: PermissionRequestHandler,
): Disposable {
  const subscriptions = new Map<string, Subscription>()

  function removeSubscription(threadId: string): void {
    for (const controller of subscriptions.get(threadId)?.requests.values() ?? []) controller.abort()
    subscriptions.delete(threadId)
  }

  function updateSubscription(threadId: string): void {
    const thread = daemon.threads.get(threadId)
    const isConnected = integration?.getStatus().isInstalled !== false
    const isNeeded = isConnected && isThreadActive(thread) && thread?.info !== undefined && !thread.info.ephemeral
    if (isNeeded === subscriptions.has(threadId)) return
    if (!isNeeded) {
      removeSubscription(threadId)
      return void daemon.connection?.call('thread/unsubscribe', { threadId }).catch(() => {})
    }
    const subscription = subscriptions.getOrInsert(threadId, { items: new Map(), requests: new Map() })
    daemon.connection?.call('thread/resume', { threadId, excludeTurns: true }).catch((error) => {
      // A new thread cannot be resumed until its rollout exists.
      if (subscriptions.get(threadId) === subscription) removeSubscription(threadId)
      if (thread?.state === 'waiting') log('failed to subscribe to Codex thread', { threadId, error })
      else if (daemon.threads.get(threadId)?.state === 'waiting') updateSubscription(threadId)
    })
  }

  async function relayRequest(
    { id, method, params }: ServerMessage,
    threadId: string,
    { items, requests }: Subscription,
  ) {
    const { connection } = daemon
    const rootId = daemon.getRootId(threadId)
    const parsed = parseRequest(method, params, items.get(params.itemId))
    const session = tracker.sessions.get(rootId)?.snapshot
    if (id === undefined || !parsed || !session || session.headless || requests.has(id)) return
    const { signal } = requests.getOrInsert(id, new AbortController())
    const answer = await handler.ask({ ...parsed.request, fromSubagent: rootId !== threadId }, session, signal)
    if (answer && !signal.aborted) connection?.respond(id, parsed.toResult(answer))
  }

  function handleMessage(message: ServerMessage): void {
    const { id, method, params } = message
    const threadId = String(params.threadId)
    const subscription = subscriptions.get(threadId)
    if (!subscription) return
    const item = objectSchema.parse(params.item)
    if (id !== undefined) {
      relayRequest(message, threadId, subscription).catch((error) => log('failed to relay Codex request', { error }))
    } else if (method === 'serverRequest/resolved') {
      subscription.requests.get(params.requestId)?.abort()
      subscription.requests.delete(params.requestId)
    } else if (method === 'item/started' && item.type === 'fileChange') subscription.items.set(item.id, item)
    else if (method === 'item/fileChange/patchUpdated') subscription.items.set(params.itemId, params)
    else if (method === 'item/completed') subscription.items.delete(item.id)
  }

  const resources = new DisposableStack()
  resources.defer(() => [...subscriptions.keys()].forEach(removeSubscription))
  resources.use(daemon.acquire())
  resources.use(daemon.changed.on(updateSubscription))
  resources.use(daemon.received.on(handleMessage))
  const updateSubscriptions = (): void => daemon.threads.keys().forEach(updateSubscription)
  resources.use(integration?.changed.on(updateSubscriptions))
  updateSubscriptions()
  return resources
}
