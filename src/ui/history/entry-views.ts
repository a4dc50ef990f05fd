import { css, html, nothing } from 'lit'
import { GitBranch, PawPrint, SquareTerminal } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { getDirectoryName, getProjectDirectory } from '../../common/project-name.ts'
import type { HistoryEntry } from '../../protocol/history.ts'
import { renderIcon } from '../common/icon.ts'

const messages = getMessages('history', 'entryViews')

export const highlightStyles = css`
  mark { border-radius: 3px; background: var(--accent); color: var(--on-accent); }
  /* The same colours as literals: older Chromium does not resolve custom properties in ::highlight. */
  ::highlight(match) { background-color: #f4bd5a; color: #3a240f; }
`

export const entryStyles = css`
  .origin { display: flex; align-items: center; gap: 10px; min-width: 0; color: var(--muted); font-size: var(--text-small); }
  .origin > span { display: flex; align-items: center; gap: 4px; min-width: 0; }
  .origin > .fixed { flex: none; max-width: 55%; }
`

/** Renders `content` with each match of `pattern` in a `<mark>`. */
export const renderHighlightedText = (content: string, pattern: RegExp): unknown =>
  content.split(pattern).map((segment, index) => (index % 2 ? html`<mark>${segment}</mark>` : segment))

/** Renders `timeLabel`, the entry's project or the pet's name, and its branch. */
export function renderOrigin({ isPet, cwd, branch, source, agentName }: HistoryEntry, timeLabel?: string): unknown {
  const project = cwd && getDirectoryName(getProjectDirectory(cwd))
  const location = isPet
    ? html`<span class="fixed">${renderIcon(PawPrint, 13)}${messages.pet()}</span>`
    : html`<span class="fixed" title=${cwd ?? nothing}>${renderIcon(SquareTerminal, 13)}<span class="one-line">${project || messages.terminal()}</span></span>`
  return html`<span class="origin">
    ${timeLabel ? html`<span class="fixed">${timeLabel}</span>` : nothing}
    ${source === 'summary' ? html`<span class="fixed">${messages.summaryOnly()}</span>` : location}
    ${agentName ? html`<span class="fixed">${agentName}</span>` : nothing}
    ${branch ? html`<span>${renderIcon(GitBranch, 13)}<span class="one-line">${branch}</span></span>` : nothing}
  </span>`
}
