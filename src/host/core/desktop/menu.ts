import { MENU_LAYOUT } from '../../../common/menu-layout.ts'
import type { Log } from '../../../platform/log.ts'
import { menuService } from '../../../protocol/desktop.ts'
import type { AppMenuItem } from '../../../protocol/shell.ts'
import type { ServiceHandle, ServiceRegistry } from '../server/services.ts'
import type { DesktopController } from './desktop.ts'
import { clampRectangle, getWorkArea } from './layout.ts'
import type { ShellConnection } from './shell-connection.ts'

export interface MenuEntry extends Omit<AppMenuItem, 'startsGroup'> {
  run(): unknown
}

/** The menu shared by the tray and the pet's context menu. */
export class MenuController {
  readonly #groups: { order: number; getEntries(): MenuEntry[] }[] = []
  readonly #service: ServiceHandle<typeof menuService>
  #lastSentJson = ''
  readonly #log: Log
  readonly #shell?: ShellConnection

  constructor(services: ServiceRegistry, desktop: DesktopController, log: Log, shell?: ShellConnection) {
    this.#log = log
    this.#shell = shell
    this.#service = services.provide(menuService, {
      state: () => this.#getItems(),
      commands: {
        open: (position) => {
          const items = this.#getItems()
          const separatorCount = items.filter((item) => item.startsGroup).length
          const height =
            items.length * MENU_LAYOUT.itemHeight +
            separatorCount * MENU_LAYOUT.separatorHeight +
            MENU_LAYOUT.padding * 2
          desktop.windows.openWindow(
            'menu',
            clampRectangle(
              { ...position, width: MENU_LAYOUT.width, height },
              getWorkArea(desktop.display.screens, position),
            ),
          )
        },
        choose: ({ id }) => {
          desktop.windows.closeWindow('menu')
          if (id) this.#runEntry(id)
        },
      },
    })
    shell?.on((event) => event.type === 'menu' && this.#runEntry(event.id))
  }

  /** Adds a group, sorted by ascending `order`. Groups of equal order share a section. `getEntries` is called at each `refresh`. */
  addGroup(order: number, getEntries: () => MenuEntry[]): void {
    this.#groups.push({ order, getEntries })
    this.#groups.sort((a, b) => a.order - b.order)
  }

  refresh(): void {
    this.#service.notifyChanged()
    const items = this.#getItems()
    if (JSON.stringify(items) === this.#lastSentJson) return
    this.#lastSentJson = JSON.stringify(items)
    this.#shell?.send({ type: 'tray', items })
  }

  #getItems(): AppMenuItem[] {
    return [...Map.groupBy(this.#groups, ({ order }) => order).values()].flatMap((groups, groupIndex) =>
      groups
        .flatMap((group) => group.getEntries())
        .map(({ id, label, checked }, index) => ({ id, label, checked, startsGroup: groupIndex > 0 && index === 0 })),
    )
  }

  #runEntry(id: string): void {
    const entry = this.#groups.flatMap((group) => group.getEntries()).find((candidate) => candidate.id === id)
    Promise.resolve()
      .then(() => entry?.run())
      .catch((error) => this.#log('menu action failed', { id, error }))
  }
}
