import { disposeAsync, toDisposable } from '../../../../common/disposable.ts'
import type { AgentContext, PermissionRequestHandler } from '../../agent.ts'
import type { ClaudeSessionTracker } from '../tracker.ts'
import { hasHostsFile } from './hosts-file.ts'
import type { SshTunnels } from './tunnels.ts'

type SessionEvents = Pick<ClaudeSessionTracker, 'changed' | 'turnEnded'>

/** Loads `SshTunnels` once requests are served and a host has been connected, and forwards its events to `events`. */
export class LazyTunnels {
  current: SshTunnels | undefined
  readonly #context: AgentContext
  readonly #events: SessionEvents
  #handler: PermissionRequestHandler | undefined

  constructor(context: AgentContext, events: SessionEvents) {
    this.#context = context
    this.#events = events
  }

  serve(handler: PermissionRequestHandler): Disposable {
    this.#handler = handler
    void this.reconcile()
    return toDisposable(() => {
      void disposeAsync(this.current)
      this.#handler = undefined
      this.current = undefined
    })
  }

  /** Must be called when the list of hosts may have changed. Never rejects. */
  async reconcile(): Promise<void> {
    if (!this.#handler || !(this.current || hasHostsFile(this.#context.paths.home))) return
    try {
      const { SshTunnels } = await import('./tunnels.ts')
      if (this.#handler && !this.current) {
        this.current = new SshTunnels(this.#context, this.#handler)
        this.current.changed.on(() => this.#events.changed.emit())
        this.current.turnEnded.on((event) => this.#events.turnEnded.emit(event))
      }
      await this.current?.reconcile()
    } catch (error) {
      this.#context.log('failed to update SSH tunnels', { error })
    }
  }
}
