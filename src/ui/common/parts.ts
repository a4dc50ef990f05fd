import type { IconNode } from 'lucide'
import type MarkdownIt from 'markdown-it'
import type { Settings } from '../../protocol/settings.ts'

// The UI's extension points. Each has one explicit list.

/** A page of the panel, listed in panel/pages.ts. */
export interface PanelPage {
  /** `secondary`: its button is small and at the bottom. `hidden`: it has none, and opens only through `openPanel`. */
  navigation?: 'secondary' | 'hidden'
  /** If set, its elements are detached instead of discarded when another page opens, so a form keeps its text. */
  keepsState?: true
  icon: IconNode
  title(): string
  /** Imports the page's elements. Resolves before the first call of `render`. */
  load(): Promise<unknown>
  render(argument?: string): unknown
  /** Rendered over the page's navigation button, whose description it becomes. */
  renderBadge?(): unknown
}

/** A card of the bubbles window, listed in bubbles/cards.ts. That window is always open, so cards load at launch. */
export interface BubbleCard {
  render(): unknown
}

/** A section of the settings page, listed in settings/sections.ts. */
export interface SettingsSection {
  title(): string
  render(settings: Settings): unknown
}

/** An extension of the chat, listed in chat/parts.ts. */
export interface ChatPart {
  /** Rendered above the message input. */
  renderAboveInput?(): unknown
  /** Rendered next to the send button. */
  renderButton?(): unknown
  /** Rendered while the conversation has no messages. */
  renderEmptyState?(): unknown
}

/** A Markdown syntax extension, listed in common/markdown-extensions.ts. Its links use the `bori:` scheme. */
export interface MarkdownExtension {
  extend(markdown: InstanceType<typeof MarkdownIt>): void
  /** Returns true if this extension handled `href`. */
  openLink(href: string): boolean
}
