import type { InboxItem, PermissionPrompt } from '../../protocol/permissions.ts'
import { PromptBubble } from './prompt-bubble.ts'

/** Keeps one element for each prompt that was displayed, so that its input survives a visit to another prompt. */
export class PromptElementCache {
  readonly #elements = new Map<string, PromptBubble>()

  /** Returns the element of `prompt`, and drops those of prompts that are no longer in `items`. */
  getElement(prompt: PermissionPrompt | undefined, items: InboxItem[]): PromptBubble | undefined {
    const ids = new Set(items.map(({ id }) => id))
    for (const id of this.#elements.keys()) if (!ids.has(id)) this.#elements.delete(id)
    if (!prompt) return undefined
    // A prompt never changes, so its first copy is kept and a long diff is not rendered again.
    const element = this.#elements.get(prompt.id) ?? Object.assign(new PromptBubble(), { prompt })
    this.#elements.set(prompt.id, element)
    return element
  }
}
