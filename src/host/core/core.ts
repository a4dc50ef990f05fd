import type { Log } from '../../platform/log.ts'
import type { Paths } from '../../platform/paths.ts'
import type { Assistant } from './assistant/assistant.ts'
import type { ConsentTerminal } from './confirmer.ts'
import type { DesktopController } from './desktop/desktop.ts'
import type { HotkeyRegistry } from './desktop/hotkeys.ts'
import type { MenuController } from './desktop/menu.ts'
import type { MessageBubble } from './desktop/message-bubble.ts'
import type { PetMoodAggregator } from './desktop/pet-mood.ts'
import type { PermissionBroker } from './permissions/permissions.ts'
import type { HostServer } from './server/server.ts'
import type { ServiceRegistry } from './server/services.ts'
import type { LiveSettings } from './settings/live-settings.ts'

/** The shared services that features depend on. Each feature selects those it uses with `Pick`. */
export interface HostCore {
  paths: Paths
  log: Log
  /** True for a host that runs only while commands use it, with no windows, schedules or hooks. */
  isTemporary: boolean
  /** The terminal on which a temporary host prompts for consent. */
  parentTerminal?: ConsentTerminal
  settings: LiveSettings
  services: ServiceRegistry
  server: Pick<HostServer, 'addRoute'>
  desktop: DesktopController
  hotkeys: HotkeyRegistry
  menu: MenuController
  petMood: PetMoodAggregator
  bubble: MessageBubble
  permissions: PermissionBroker
  assistant: Assistant
}

/** Creating a feature only provides its services and tools. The host disposes all features concurrently. */
export interface Feature extends Partial<AsyncDisposable> {
  /** Starts background work after the pet has rendered. A temporary host never calls it. */
  start?(): void | Promise<void>
  /** Writes pending data. Called last, while the lock is still held, even if disposal timed out. */
  flush?(): void
}
