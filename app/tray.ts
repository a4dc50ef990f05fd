import '../src/common/disposable.ts'
import type { AppMenuItem, ShellEvent } from '../src/protocol/shell.ts'
import { getShellFilePath } from './shell-path.ts'

export class TrayMenu implements Disposable {
  #tray?: nw.Tray
  readonly #emit: (event: ShellEvent) => void

  constructor(emit: (event: ShellEvent) => void) {
    this.#emit = emit
  }

  setItems(items: AppMenuItem[]): void {
    const menu = new nw.Menu()
    for (const { id, label, checked, startsGroup } of items) {
      if (startsGroup) menu.append(new nw.MenuItem({ type: 'separator' }))
      const kind = checked === undefined ? {} : { type: 'checkbox' as const, checked }
      menu.append(new nw.MenuItem({ label, ...kind, click: () => this.#emit({ type: 'menu', id }) }))
    }
    if (this.#tray) this.#tray.menu = menu
    else {
      const isMac = process.platform === 'darwin'
      this.#tray = new nw.Tray({
        icon: getShellFilePath(isMac ? 'trayTemplate.png' : 'tray.png'),
        iconsAreTemplates: isMac,
        menu,
      })
      this.#tray.tooltip = 'Bori'
      this.#tray.on('click', () => this.#emit({ type: 'raise' }))
    }
  }

  [Symbol.dispose](): void {
    this.#tray?.remove()
    this.#tray = undefined
  }
}
