import { css, html, type ReactiveControllerHost } from 'lit'
import { getMessages } from '../../common/localization.ts'
import { isSendKey } from '../common/keys.ts'
import { type Completion, formatFileMention, listCompletions, parseFileMention } from './completion.ts'
import { chatClient } from './service.ts'
import { chatTranscript } from './transcript.ts'

const messages = getMessages('chat', 'composer')

export const completionStyles = css`
  ul { position: absolute; inset: auto var(--space-3) calc(100% + 6px); z-index: 2; max-height: 232px; margin: 0; overflow-y: auto; list-style: none; box-shadow: var(--shadow); }
  ul.card { padding: var(--space-1); }
  li { height: 32px; padding: 0 var(--space-2); border-radius: var(--radius-small); cursor: pointer; }
  li strong { font-weight: 600; white-space: nowrap; }
  li[aria-selected='true'] { background: var(--accent-soft); }
`

/** Completes `/command` and `@file` in the message input. */
export class CompletionController {
  /** -1 if the list was dismissed. */
  #selectedIndex = 0
  #textBeforeCaret = ''
  /** The suggestions for `#textBeforeCaret`, or for an earlier text while the host has not answered. */
  #fileCompletions: Completion[] = []
  readonly #host: ReactiveControllerHost
  readonly #apply: (completion: Completion) => void

  constructor(host: ReactiveControllerHost, apply: (completion: Completion) => void) {
    this.#host = host
    this.#apply = apply
  }

  get #completions(): Completion[] {
    if (this.#selectedIndex < 0) return []
    const commands = listCompletions(this.#textBeforeCaret, chatTranscript.catalog.commands)
    if (commands.length === 0) return this.#fileCompletions
    return commands.map(({ name, description }) => ({
      label: `/${name}`,
      description,
      startIndex: 0,
      replacement: `/${name} `,
    }))
  }

  /** The element id of the selected option, if the list is shown. */
  get activeOptionId(): string | undefined {
    return this.#completions.length > 0 ? `completion${this.#selectedIndex}` : undefined
  }

  async update(textBeforeCaret: string): Promise<void> {
    if (textBeforeCaret === this.#textBeforeCaret) return
    this.#textBeforeCaret = textBeforeCaret
    this.#selectedIndex = 0
    const mention = parseFileMention(textBeforeCaret)
    if (mention?.startIndex !== this.#fileCompletions[0]?.startIndex) this.#fileCompletions = []
    this.#host.requestUpdate()
    if (!mention) return
    const paths = await chatClient.call('suggestFiles', { query: mention.query }).catch(() => [])
    if (textBeforeCaret !== this.#textBeforeCaret) return
    this.#fileCompletions = paths
      .filter((path) => path !== mention.query)
      .map((path) => {
        const [, description = '', label = path] = /^(.*?)([^/\\]+[/\\]?)$/s.exec(path) ?? []
        return { label, description, startIndex: mention.startIndex, replacement: formatFileMention(path) }
      })
    this.#selectedIndex = Math.min(this.#selectedIndex, 0)
    this.#host.requestUpdate()
  }

  /** Returns true if the list handled `event`. */
  handleKey(event: KeyboardEvent): boolean {
    const completions = this.#completions
    const completion = completions[this.#selectedIndex]
    if (!completion) return false
    const step = { ArrowDown: 1, ArrowUp: completions.length - 1 }[event.key]
    if (step !== undefined) this.#selectedIndex = (this.#selectedIndex + step) % completions.length
    else if (event.key === 'Escape') this.#selectedIndex = -1
    else if ((event.key === 'Tab' || isSendKey(event)) && this.#textBeforeCaret !== completion.label)
      this.#apply(completion)
    else return false
    this.#host.requestUpdate()
    return true
  }

  render(): unknown {
    const completions = this.#completions
    const label = this.#fileCompletions.length > 0 ? messages.files() : messages.commands()
    return html`<ul id="completions" class="card" role="listbox" tabindex="0" aria-label=${label} ?hidden=${completions.length === 0}>
      ${completions.map(
        (
          completion,
          index,
        ) => html`<li id="completion${index}" class="row" role="option" aria-selected=${index === this.#selectedIndex} @click=${() => this.#apply(completion)}>
          <strong>${completion.label}</strong><span class="one-line muted small">${completion.description}</span>
        </li>`,
      )}
    </ul>`
  }
}
