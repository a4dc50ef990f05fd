import { randomUUID } from 'node:crypto'
import type { PageId } from '../../../protocol/panel.ts'
import type { HostCore } from '../../core/core.ts'

const MAX_ENTRIES = 100

/** The back stack of the note page. The host keeps it, so it survives a reload of the page. */
export class NoteHistory {
  currentEntryId = randomUUID()
  #entries: { id: NoteHistory['currentEntryId']; page: PageId; argument?: string }[] = []
  readonly #desktop: HostCore['desktop']

  constructor(desktop: HostCore['desktop']) {
    this.#desktop = desktop
  }

  openNote(link: string): void {
    const { isPanelOpen, page } = this.#desktop
    const isNoteOpen = isPanelOpen && page.name === 'note'
    if (!isNoteOpen) this.#entries = []
    if (!isNoteOpen || page.argument !== link) {
      if (isPanelOpen) this.#entries.push({ id: this.currentEntryId, page: page.name, argument: page.argument })
      this.#entries = this.#entries.slice(-MAX_ENTRIES)
      this.currentEntryId = randomUUID()
    }
    this.#desktop.openPanel('note', link)
  }

  /** Opens the chat if the stack is empty. */
  goBack(): void {
    const entry = this.#entries.pop()
    this.currentEntryId = entry?.id ?? randomUUID()
    this.#desktop.openPanel(entry?.page, entry?.argument)
  }
}
