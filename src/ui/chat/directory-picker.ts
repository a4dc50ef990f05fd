import { css, html, LitElement, nothing } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { Brain, Check, Folder, FolderInput } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from '../common/icon.ts'
import { isComposing } from '../common/keys.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { sessionsClient } from '../sessions/service.ts'
import { messageDraft } from './draft.ts'
import { chatClient, conversationsClient } from './service.ts'

const messages = getMessages('chat', 'directoryPicker')

const PATH_PATTERN = /^([/\\~]|[a-z]:)/i

export const getDirectoryName = (directory: string): string => directory.split(/[/\\]/).findLast(Boolean) ?? directory

/** Shows the current conversation's directory, and opens a list of recent projects with a field for any other path. */
@customElement('bori-directory-picker')
export class DirectoryPicker extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: contents; }
      button { flex: 0 1 auto; min-width: 52px; }
      .popup { position: absolute; inset: auto var(--space-3) 34px; z-index: 3; gap: var(--space-1); max-width: 420px; padding: 6px; border-color: var(--line-strong); box-shadow: var(--shadow); }
      ul { max-height: min(264px, 45vh); margin: 0; padding: 0; overflow-y: auto; list-style: none; }
      li { height: 34px; padding: 0 var(--space-2); border-radius: var(--radius-small); cursor: pointer; }
      li:hover { background: var(--hover); }
      li[aria-selected='true'] { background: var(--accent-soft); }
      li strong { flex: none; max-width: 60%; font-weight: 550; }
      p { padding: var(--space-2); }
    `,
  ]

  @state() private isOpen = false
  @state() private text = ''
  @state() private selectedIndex = 0
  @state() private recentDirectories: string[] = []
  @state() private pathCompletions: string[] = []
  @query('input') private input!: HTMLInputElement
  readonly #chat = new ServiceStateController(this, chatClient)
  readonly #conversations = new ServiceStateController(this, conversationsClient)

  /** An empty string is the brain directory. A typed path is always first. */
  get #choices(): string[] {
    const { text } = this
    if (PATH_PATTERN.test(text)) return [...new Set([text, ...this.pathCompletions])]
    const used = this.#conversations.value?.conversations.map(({ directory }) => directory) ?? []
    const query = text.normalize().toLowerCase()
    return [...new Set(['', ...used, ...this.recentDirectories])].filter((directory) =>
      (directory || messages.brain()).normalize().toLowerCase().includes(query),
    )
  }

  override render(): unknown {
    const { directory = '', isInBrain = true } = this.#chat.value ?? {}
    return html`<button class="quiet small" aria-haspopup="listbox" aria-expanded=${this.isOpen} title=${messages.current({ directory })}
        @pointerdown=${(event: Event) => this.isOpen && event.preventDefault()} @click=${() => (this.isOpen ? this.#close() : this.#open())}>
        ${renderIcon(Folder, 13)}<span class="one-line">${isInBrain ? messages.brain() : getDirectoryName(directory)}</span>
      </button>
      ${this.isOpen ? this.#renderPopup(isInBrain ? '' : directory) : nothing}`
  }

  override updated(): void {
    this.renderRoot.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' })
  }

  #renderPopup(currentDirectory: string): unknown {
    const choices = this.#choices
    const renderChoice = (
      choice: string,
      index: number,
    ): unknown => html`<li id="choice${index}" class="row" role="option" title=${choice} aria-selected=${index === this.selectedIndex} @click=${() => this.#choose(choice)}>
      ${renderIcon(!choice ? Brain : choice === this.text ? FolderInput : Folder, 15)}
      <strong class="one-line">${choice ? getDirectoryName(choice) : messages.brain()}</strong>
      <span class="grow one-line muted small">${choice}</span>
      ${choice === currentDirectory ? renderIcon(Check, 14) : nothing}
    </li>`
    return html`<div class="popup card column" @pointerdown=${(event: Event) => event.target !== this.input && event.preventDefault()}>
      <ul id="choices" role="listbox" tabindex="-1" aria-label=${messages.recent()} ?hidden=${choices.length === 0}>${choices.map(renderChoice)}</ul>
      <p class="muted small" ?hidden=${choices.length > 0}>${messages.noMatches()}</p>
      <input role="combobox" aria-expanded="true" aria-controls="choices" aria-activedescendant=${choices.length > 0 ? `choice${this.selectedIndex}` : nothing}
        aria-label=${messages.label()} placeholder=${messages.placeholder()} spellcheck="false"
        @input=${this.#handleInput} @keydown=${this.#handleKeyDown} @blur=${this.#hide} />
    </div>`
  }

  async #open(): Promise<void> {
    Object.assign(this, { isOpen: true, text: '', selectedIndex: 0 })
    await this.updateComplete
    this.input.focus()
    const { projects } = await sessionsClient.call('listProjects').catch(() => ({ projects: [] }))
    this.recentDirectories = projects.map(({ directory }) => directory)
  }

  #hide(): void {
    this.isOpen = false
  }

  #close(): void {
    this.#hide()
    messageDraft.focusRequested.emit()
  }

  #choose(directory: string): void {
    this.#close()
    void toastOnError(chatClient.call('setDirectory', { directory }))
  }

  async #handleInput(): Promise<void> {
    // A path copied from a file manager is often quoted.
    const text = this.input.value.trim().replace(/^(["'])(.*)\1$/, '$2')
    Object.assign(this, { text, selectedIndex: 0 })
    const completions = await chatClient.call('suggestDirectories', { query: text }).catch(() => [])
    if (text === this.text) this.pathCompletions = completions
  }

  #handleKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return
    const choices = this.#choices
    const choice = choices[this.selectedIndex]
    const step = { ArrowDown: 1, ArrowUp: choices.length - 1 }[event.key]
    const completion = choice === this.text ? this.pathCompletions[0] : choice
    if (event.key === 'Escape') this.#close()
    else if (step !== undefined && choice !== undefined)
      this.selectedIndex = (this.selectedIndex + step) % choices.length
    else if (event.key === 'Enter' && choice !== undefined) this.#choose(choice)
    else if (event.key === 'Tab' && !event.shiftKey && completion) {
      this.input.value = completion + (completion.includes('\\') ? '\\' : '/')
      void this.#handleInput()
    } else return
    event.preventDefault()
  }
}
