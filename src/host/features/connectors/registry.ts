import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Emitter } from '../../../common/emitter.ts'
import { describeError, UserError } from '../../../common/errors.ts'
import { readTextIfPresent, writePrivateFile } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { ConnectorEdit, ConnectorHealth, ConnectorView } from '../../../protocol/connectors.ts'
import type { LaunchExtension } from '../../core/assistant/assistant.ts'
import { joinCommand } from './draft.ts'
import { applyConnectorEdit } from './edit.ts'
import { connectorMessages } from './messages.ts'
import type { ProbeRequest } from './probe.ts'
import { getSecrets } from './secrets.ts'
import { type Connector, createConnectorStore, serializeMcpConfig } from './store.ts'

const MAX_CONNECTORS = 30

/** Manages the stored connectors, their last test results, and the MCP configuration passed to `claude`. */
export class ConnectorRegistry {
  readonly changed = new Emitter()
  readonly #store: ReturnType<typeof createConnectorStore>
  readonly #runDirectory: string
  readonly #healthByKey = new Map<string, ConnectorHealth>()
  readonly #runningTests = new Set<Promise<void>>()
  readonly #abortController = new AbortController()
  /** Incremented when a test succeeds, which changes the fingerprint and restarts a `claude` that failed to connect. */
  #recoveryCount = 0
  readonly #probe: (request: ProbeRequest) => Promise<void>
  readonly #getWorkingDirectory: () => string

  constructor(paths: Paths, probe: (probe: ProbeRequest) => Promise<void>, getWorkingDirectory: () => string) {
    this.#probe = probe
    this.#getWorkingDirectory = getWorkingDirectory
    this.#store = createConnectorStore(paths)
    this.#runDirectory = join(paths.run, 'connectors')
    this.#deleteConfigCopies()
  }

  get state(): { connectors: ConnectorView[]; problem?: string } {
    try {
      return { connectors: this.#readConnectors().map((connector) => this.#toView(connector)) }
    } catch (error) {
      return { connectors: [], problem: describeError(error).message }
    }
  }

  /**
   * Returns the launch options for the enabled connectors. Secrets are written to a private file; only its path is on
   * the command line.
   */
  getLaunchExtra(): LaunchExtension {
    try {
      const enabled = existsSync(this.#store.path)
        ? this.#readConnectors().filter((connector) => connector.enabled)
        : []
      if (enabled.length === 0) return {}
      const file = join(this.#runDirectory, 'mcp.json')
      const content = serializeMcpConfig(enabled)
      if (readTextIfPresent(file) !== content) writePrivateFile(file, content)
      return { args: [`--mcp-config=${file}`], files: [file], env: { BORI_RECONNECTS: String(this.#recoveryCount) } }
    } catch {
      // The chat runs without connectors. The Connectors page and `bori doctor` report the error.
      return {}
    }
  }

  /** Throws a UserError if `name` is already in use or `MAX_CONNECTORS` is reached. */
  validateNewConnector({ name }: Connector): void {
    const connectors = this.#readConnectors()
    if (connectors.some((other) => other.name.toLowerCase() === name.toLowerCase()))
      throw new UserError(connectorMessages.duplicateName({ name }))
    if (connectors.length >= MAX_CONNECTORS) throw new UserError(connectorMessages.tooMany({ max: MAX_CONNECTORS }))
  }

  /** Throws synchronously if `connector` cannot be stored. Resolves when its test has finished. */
  add(connector: Connector): Promise<unknown> {
    this.validateNewConnector(connector)
    this.#save([...this.#readConnectors(), connector])
    return this.#test(connector.name)
  }

  update({ name, ...edit }: ConnectorEdit): void {
    this.#updateConnector(name, (connector) => [{ ...connector, server: applyConnectorEdit(connector.server, edit) }])
    void this.#test(name)
  }

  setEnabled(name: string, enabled: boolean): void {
    this.#updateConnector(name, (connector) => [{ ...connector, enabled }])
    void this.#test(name)
  }

  remove(name: string): void {
    this.#updateConnector(name, () => [])
  }

  /** Tests the connector `name`, or all untested connectors. If one connects, the chat's `claude` reconnects too. */
  async test(name?: string): Promise<void> {
    const tested = await this.#test(name)
    if (!tested.some((connector) => this.#toView(connector).health.state === 'connected')) return
    this.#recoveryCount++
    this.changed.emit()
  }

  async #test(name?: string): Promise<Connector[]> {
    const connectors = this.#readConnectors().filter((connector) => {
      const { state } = this.#toView(connector).health
      return name ? connector.name === name && state !== 'off' && state !== 'testing' : state === 'untested'
    })
    if (connectors.length === 0) return []
    const healthKeys = new Map(connectors.map((connector) => [connector, this.#getHealthKey(connector)]))
    const pending = new Set(connectors)
    const setHealth = (connector: Connector, health: ConnectorHealth): void => {
      if (health.state !== 'testing') pending.delete(connector)
      this.#healthByKey.set(healthKeys.get(connector) as string, health)
      this.changed.emit()
    }
    for (const connector of connectors) setHealth(connector, { state: 'testing' })
    const testPromise = this.#probe({ connectors, signal: this.#abortController.signal, report: setHealth }).catch(
      (error) => {
        for (const connector of pending) setHealth(connector, { state: 'failed', error: describeError(error).message })
      },
    )
    this.#runningTests.add(testPromise)
    await testPromise
    this.#runningTests.delete(testPromise)
    return connectors
  }

  /** Resets `needsSignIn` results to `untested`, since the user may have signed in. */
  clearSignInStates(): void {
    for (const [key, { state }] of this.#healthByKey) if (state === 'needsSignIn') this.#healthByKey.delete(key)
    this.changed.emit()
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#abortController.abort()
    await Promise.all(this.#runningTests)
    this.#deleteConfigCopies()
  }

  /** A test result is valid for one server configuration and, for a command, one working directory. */
  #getHealthKey({ name, server }: Connector): string {
    return JSON.stringify([name, server, 'url' in server ? null : this.#getWorkingDirectory()])
  }

  #readConnectors(): Connector[] {
    return this.#store.read().connectors
  }

  #updateConnector(name: string, replace: (connector: Connector) => Connector[]): void {
    const connectors = this.#readConnectors()
    const previous = connectors.find((connector) => connector.name === name)
    if (!previous) throw new UserError(connectorMessages.notFound({ name }))
    const next = connectors.flatMap((connector) => (connector === previous ? replace(previous) : [connector]))
    this.#healthByKey.delete(this.#getHealthKey(previous))
    this.#save(next)
  }

  #save(connectors: Connector[]): void {
    this.#store.write({ connectors })
    if (!this.getLaunchExtra().files) rmSync(join(this.#runDirectory, 'mcp.json'), { force: true })
    this.changed.emit()
  }

  #deleteConfigCopies(): void {
    rmSync(this.#runDirectory, { recursive: true, force: true })
  }

  #toView(connector: Connector): ConnectorView {
    const { name, enabled, server } = connector
    return {
      name,
      kind: 'url' in server ? 'http' : 'stdio',
      target: 'url' in server ? new URL(server.url).origin : joinCommand([server.command, ...server.args]),
      secretNames: Object.keys(getSecrets(server)),
      health: enabled
        ? (this.#healthByKey.get(this.#getHealthKey(connector)) ?? { state: 'untested' })
        : { state: 'off' },
    }
  }
}
