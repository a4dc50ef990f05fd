import { css } from 'lit'

/** Longer code is not highlighted, since that would block the main thread. */
export const MAX_HIGHLIGHT_LENGTH = 30_000
/** Some grammars take quadratic time over one unbroken line. */
const MAX_HIGHLIGHT_LINE_LENGTH = 1000

export const syntaxStyles = css`
  .hljs-keyword, .hljs-name, .hljs-deletion { color: var(--bad); }
  .hljs-string, .hljs-regexp, .hljs-addition { color: var(--good); }
  .hljs-title, .hljs-attr, .hljs-section, .hljs-selector-class { color: var(--info); }
  .hljs-number, .hljs-literal, .hljs-built_in, .hljs-type, .hljs-variable { color: var(--accent-ink); }
  .hljs-comment, .hljs-meta { color: var(--muted); }
`

/** Resolves with `source` as HTML, or with undefined if it is too long or `language` (a name or extension) is unknown. */
export async function highlightSyntax(source: string, language: string): Promise<string | undefined> {
  if (source.length > MAX_HIGHLIGHT_LENGTH) return undefined
  if (source.split('\n').some((line) => line.length > MAX_HIGHLIGHT_LINE_LENGTH)) return undefined
  const { default: highlighter } = await import('highlight.js/lib/common')
  return highlighter.getLanguage(language) && highlighter.highlight(source, { language }).value
}
