import { wikiLinksExtension } from '../vault/markdown-extension.ts'
import type { MarkdownExtension } from './parts.ts'

/** The Markdown syntax extensions, in registration order. */
export const markdownExtensions: readonly MarkdownExtension[] = [wikiLinksExtension]
