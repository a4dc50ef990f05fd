import { css, html } from 'lit'
import { toVisibleSegments } from '../../common/visible-text.ts'

export const escapedTextStyles = css`
  /* Right-to-left letters must not reorder code either. */
  pre, code { white-space: pre-wrap; word-break: normal; direction: ltr; unicode-bidi: bidi-override; }
  mark { margin: 0 1px; padding: 0 3px; border-radius: 4px; background: var(--bad); color: var(--surface); font-size: 10.5px; white-space: nowrap; }
`

/** Renders untrusted `value`, with each invisible or bidirectional control character as its code point. */
export const renderEscapedText = (value: string): unknown =>
  toVisibleSegments(value).map((segment) => (segment.isEscaped ? html`<mark>${segment.text}</mark>` : segment.text))
