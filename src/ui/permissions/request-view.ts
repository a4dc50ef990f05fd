import { css, html, nothing } from 'lit'
import { TriangleAlert } from 'lucide'
import { formatFieldName } from '../../common/tool-labels.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import type { RequestWarning, ToolPrompt } from '../../protocol/permissions.ts'
import '../common/diff-view.ts'
import { renderEscapedText } from '../common/escaped-text.ts'
import { renderIcon } from '../common/icon.ts'
import '../common/markdown.ts'

export const requestStyles = css`
  pre { margin: 0; padding: var(--space-2) 10px; border: 1px solid var(--line); border-radius: 10px; background: var(--sunken); }
  .warning { align-items: flex-start; font-weight: 550; }
  .warning .icon { margin-top: 1px; }
  .warning code { display: block; margin-top: 2px; font-size: 11.5px; }
  dl { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 2px 10px; margin: 0; font-size: 12.5px; }
  dt { color: var(--muted); }
  dd { margin: 0; white-space: pre-wrap; }
`

function renderPreview({ preview }: ToolPrompt): unknown {
  if (preview.kind === 'command') return html`<pre>${renderEscapedText(preview.command)}</pre>`
  if (preview.kind === 'plan')
    return html`<bori-markdown .text=${escapeInvisibleCharacters(preview.plan)}></bori-markdown>`
  return preview.kind === 'diff' ? preview.files.map((file) => html`<bori-diff .file=${file}></bori-diff>`) : nothing
}

function renderWarning({ message, excerpt }: RequestWarning): unknown {
  return html`<div class="warning notice bad row small">
    ${renderIcon(TriangleAlert, 15)}<p class="grow">${message}${excerpt ? html`<code>${renderEscapedText(excerpt)}</code>` : nothing}</p>
  </div>`
}

/** The tooltip keeps the parameter's own name, since two of them may have one display name. */
function renderField({ name, value }: ToolPrompt['fields'][number]): unknown {
  return html`<dt title=${escapeInvisibleCharacters(name)}>${renderEscapedText(formatFieldName(name))}</dt><dd>${renderEscapedText(value)}</dd>`
}

/** Renders warnings first, so that they are visible without scrolling. */
export function renderRequest(prompt: ToolPrompt): unknown {
  const { preview, reason, blockedPath, warnings } = prompt
  const shownPaths = [
    ...(preview.kind === 'diff' ? preview.files.map(({ path }) => path) : []),
    ...warnings.map(({ excerpt }) => excerpt),
  ]
  // The title names every server but Bori's, which a terminal's own server could imitate.
  const hasServerField = preview.kind === 'mcp' && preview.server === 'bori' && prompt.origin.kind === 'terminal'
  const fields = [
    ...(hasServerField ? [{ name: 'server', value: preview.server }] : []),
    ...(blockedPath && !shownPaths.includes(blockedPath) ? [{ name: 'path', value: blockedPath }] : []),
    ...prompt.fields,
  ]
  return html`${warnings.map(renderWarning)}${renderPreview(prompt)}
    <dl ?hidden=${fields.length === 0}>${fields.map(renderField)}</dl>
    ${reason ? html`<p class="muted small">${renderEscapedText(reason)}</p>` : nothing}`
}
