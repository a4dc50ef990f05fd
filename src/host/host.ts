import { dispose, disposeAsync } from '../common/disposable.ts'
import { createFileLog } from '../platform/log.ts'
import { getPackagePath, type Paths } from '../platform/paths.ts'
import { identifyProcess } from '../platform/processes.ts'
import { withTimeout } from '../platform/timeout.ts'
import { appService } from '../protocol/desktop.ts'
import { type SettingPath, settingsService } from '../protocol/settings.ts'
import { initializeBrainDirectory } from '../session/brain.ts'
import { Assistant } from './core/assistant/assistant.ts'
import { prepareBrainOnLaunch } from './core/assistant/brain.ts'
import { getDefaultBrainDirectory } from './core/assistant/directories.ts'
import type { HostCore } from './core/core.ts'
import { provideControls } from './core/desktop/controls.ts'
import { DesktopController } from './core/desktop/desktop.ts'
import { HotkeyRegistry } from './core/desktop/hotkeys.ts'
import { MenuController } from './core/desktop/menu.ts'
import { MessageBubble } from './core/desktop/message-bubble.ts'
import { PanelPlacementStore } from './core/desktop/panel-placement.ts'
import { PetMoodAggregator } from './core/desktop/pet-mood.ts'
import type { ShellConnection } from './core/desktop/shell-connection.ts'
import { PermissionBroker } from './core/permissions/permissions.ts'
import { publishAddress } from './core/server/address.ts'
import { assertWritableHome } from './core/server/home.ts'
import { acquireHostLock } from './core/server/lock.ts'
import { HostServer } from './core/server/server.ts'
import { ServiceRegistry } from './core/server/services.ts'
import { LiveSettings } from './core/settings/live-settings.ts'
import { loadSettings } from './core/settings/settings-file.ts'
import { createFeatures } from './features.ts'

/** After this timeout the host closes without waiting for disposal. Process group guards terminate any children. */
const CLOSE_TIMEOUT_MS = 8000

export interface HostOptions {
  paths: Paths
  isTemporary?: boolean
  parentTerminal?: HostCore['parentTerminal']
  shell?: ShellConnection
  /** Without a shell, called with a new browser URL when Bori is started a second time. */
  onAddressIssued?(address: string): void
}

/** Disposal is idempotent, and resolves with `closed`. */
export interface Host extends AsyncDisposable {
  core: HostCore
  /** Returns a single-use URL for the panel. */
  issueUrl(): string
  /** Starts the background work that is deferred until the pet has rendered. */
  start(): Promise<void>
  closed: Promise<void>
}

function createCore({
  paths,
  isTemporary = false,
  parentTerminal,
  shell,
}: HostOptions): HostCore & { server: HostServer } {
  const log = createFileLog(paths.log)
  const settings = new LiveSettings(paths)
  const services = new ServiceRegistry(log)
  const server = new HostServer(services)
  const desktop = new DesktopController(
    (surface) => server.issueUrl(surface),
    new PanelPlacementStore(paths.home, log),
    shell,
  )
  const hotkeys = new HotkeyRegistry(shell)
  const menu = new MenuController(services, desktop, log, shell)
  const petMood = new PetMoodAggregator(services)
  const bubble = new MessageBubble(services)
  const permissions = new PermissionBroker({ services, settings, desktop, hotkeys, petMood })
  const assistant = new Assistant({ paths, log, settings, permissions })
  return {
    paths,
    log,
    isTemporary,
    parentTerminal,
    settings,
    services,
    server,
    desktop,
    hotkeys,
    menu,
    petMood,
    bubble,
    permissions,
    assistant,
  }
}

/** The composition root. Resolves to undefined if another host holds the lock of `paths.home`. */
export async function openHost(options: HostOptions): Promise<Host | undefined> {
  // Sets the UI locale for the errors below.
  loadSettings(options.paths)
  assertWritableHome(options.paths)
  const lock = acquireHostLock(options.paths)
  if (!lock) return undefined
  const core = createCore(options)
  const { paths, log, settings, services, server, desktop, menu } = core
  const runStep = (stepName: string, step: () => unknown): Promise<unknown> =>
    Promise.resolve()
      .then(step)
      .catch((error) => log('host step failed', { step: stepName, error }))

  const settingsState = services.provide(settingsService, {
    state: () => settings.state,
    commands: { set: ({ path, value }) => settings.set(path as SettingPath, value) },
  })
  settings.changed.on(settingsState.notifyChanged)
  services.provide(appService, {
    commands: {
      raise: () => raisePanel(),
      quit: () => void setImmediate(closeHost),
      check: async () => (await import('./checks.ts')).runAllChecks(paths),
    },
  })
  provideControls(core, () => void closeHost())
  prepareBrainOnLaunch(core)
  const features = createFeatures(core)

  function raisePanel(): boolean {
    // Until its shell connects, a host may still be replaced by a concurrent start.
    if (core.isTemporary || (desktop.isWindowed && desktop.display.screens.length === 0)) return false
    if (desktop.isPetHidden) desktop.setPetHidden(false)
    desktop.openPanel()
    options.onAddressIssued?.(server.issueUrl('panel'))
    return true
  }
  options.shell?.on((event) => event.type === 'raise' && raisePanel())

  async function startFeatures(): Promise<void> {
    for (const event of [settings.changed, desktop.changed]) event.on(() => menu.refresh())
    menu.refresh()
    settings.watch()
    await Promise.all(features.map((feature) => runStep('starting a feature', () => feature.start?.())))
  }

  const closeRequested = Promise.withResolvers<void>()
  const closed = closeRequested.promise.then(async () => {
    server.stopAccepting()
    core.permissions.inbox.withdraw(() => true)
    const disposals = [...features, core.assistant, settings].map((component) =>
      runStep('closing', () => component[Symbol.asyncDispose]?.()),
    )
    const allDisposed = Promise.all(disposals)
    // A temporary host may still be playing speech for a connected command.
    if (core.isTemporary) await Promise.race([allDisposed, services.waitUntilNoClients()])
    await withTimeout(allDisposed, CLOSE_TIMEOUT_MS, () => log('closing timed out', { timeoutMs: CLOSE_TIMEOUT_MS }))
    for (const feature of [...features, desktop]) feature.flush?.()
    await runStep('removing the address file', () => dispose(publishedAddress))
    dispose(lock)
    await disposeAsync(server)
  })
  function closeHost(): Promise<void> {
    closeRequested.resolve()
    return closed
  }

  await runStep('preparing the brain', () =>
    initializeBrainDirectory(getPackagePath('brain'), getDefaultBrainDirectory(paths)),
  )
  const { clientKey, hostKey } = server.access
  const port = await server.listen()
  const identity = identifyProcess(process.pid)
  const publishedAddress = publishAddress(paths, {
    version: 1,
    ...identity,
    port,
    clientKey,
    hostKey,
    isTemporary: core.isTemporary,
  })
  return {
    core,
    issueUrl: () => server.issueUrl('panel'),
    start: startFeatures,
    closed,
    [Symbol.asyncDispose]: closeHost,
  }
}
