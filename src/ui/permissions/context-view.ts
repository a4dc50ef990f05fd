import { css, html, nothing } from 'lit'
import { Bot, Folder, FolderGit2, GitBranch, type IconNode, Server, Workflow } from 'lucide'
import type { PermissionPrompt } from '../../protocol/permissions.ts'
import { renderEscapedText } from '../common/escaped-text.ts'
import { renderIcon } from '../common/icon.ts'
import { messages } from './messages.ts'

export const contextStyles = css`
  .origin { display: flex; flex-wrap: wrap; gap: 0 10px; }
  .origin > span { display: flex; align-items: center; gap: 3px; min-width: 0; }
  .task { padding-left: var(--space-2); border-left: 2px solid var(--line-strong); line-height: 1.4; }
  .task strong { display: block; font-weight: 600; }
  .task q { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
`

/** Renders where `prompt` comes from: the computer, the repository, the worktree, the branch and the agent. */
export function renderOrigin(prompt: PermissionPrompt): unknown {
  if (prompt.kind === 'consent') return nothing
  const { label, cwd, repository, worktree, branch, session, agentName } = prompt.origin
  // `label` names a subdirectory if the session did not start at the root.
  const project = [...new Set([repository, label !== worktree && label])].filter(Boolean).join(' › ')
  const parts: [IconNode, string, string | null | false | undefined][] = [
    [Server, messages.host(), session?.host],
    [Folder, cwd ?? '', project],
    [FolderGit2, messages.worktree(), worktree],
    [GitBranch, messages.branch(), branch],
    [Bot, messages.agent(), session?.agent !== 'claude' && agentName],
    [Workflow, '', prompt.kind === 'tool' && prompt.fromSubagent && messages.subagent()],
  ]
  return html`<p class="origin muted small">${parts.map(([icon, title, text]) =>
    text
      ? html`<span title=${title || nothing}>${renderIcon(icon, 12)}<span class="one-line">${renderEscapedText(text)}</span></span>`
      : nothing,
  )}</p>`
}

/** Renders the session's title and the user's message behind `prompt`. A title that repeats either label is omitted. */
export function renderTask(prompt: PermissionPrompt): unknown {
  if (prompt.kind !== 'tool') return nothing
  const { userPrompt, origin } = prompt
  const { title = '', label } = origin
  const hasTitle = title !== '' && title !== label && !userPrompt?.startsWith(title.replace(/…$/, ''))
  if (!hasTitle && !userPrompt) return nothing
  return html`<div class="task small">
    ${hasTitle ? html`<strong class="one-line" title=${title}>${title}</strong>` : nothing}
    ${userPrompt ? html`<q class="muted" title=${userPrompt}>${userPrompt}</q>` : nothing}
  </div>`
}
