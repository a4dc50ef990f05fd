import { css, html, nothing } from 'lit'
import { Ban, Check, Circle, CircleCheck, CircleDot, CircleSlash, Ellipsis, type IconNode, ListChecks, X } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type {
  JobStatus,
  RecentList,
  SessionActivity,
  SessionJob,
  SessionTask,
} from '../../protocol/session-activity.ts'
import { renderIcon } from '../common/icon.ts'
import './elapsed-time.ts'

const messages = getMessages('sessions', 'detail')
const statusLabels = getMessages('sessions', 'jobStatuses')

const STATUS_ICONS: Record<JobStatus | SessionTask['status'], IconNode> = {
  running: Ellipsis,
  succeeded: Check,
  failed: X,
  stopped: CircleSlash,
  denied: Ban,
  pending: Circle,
  in_progress: CircleDot,
  completed: CircleCheck,
}

export const jobListStyles = css`
  .jobs + .jobs { margin-top: var(--space-3); }
  .jobs h3 { margin-bottom: var(--space-1); color: var(--muted); font-size: var(--text-small); }
  .jobs h3 span { margin-left: var(--space-1); font-weight: 400; }
  .jobs ul { margin: 0; padding: 5px 10px; list-style: none; }
  .jobs li { align-items: start; padding: 3px 0; font-size: 13px; line-height: 20px; }
  .jobs li code { font-size: 12px; line-height: 20px; white-space: pre-wrap; }
  .job-status { display: grid; place-content: center; height: 20px; color: var(--muted); }
  :is(.running, .in_progress) > .job-status { color: var(--info); }
  :is(.succeeded, .completed) > .job-status { color: var(--good); }
  .failed > .job-status { color: var(--bad); }
  .in_progress { font-weight: 600; }
  :is(.completed, .denied) > .grow { color: var(--muted); }
`

function renderItem(status: keyof typeof STATUS_ICONS, content: unknown): unknown {
  const label = statusLabels[status]()
  return html`<li class="row ${status}"><span class="job-status" role="img" title=${label} aria-label=${label}>${renderIcon(STATUS_ICONS[status], 15)}</span>${content}</li>`
}

function renderSection(heading: string, count: unknown, items: unknown[], omittedCount = 0): unknown {
  if (items.length === 0) return nothing
  return html`<section class="jobs" aria-label=${heading}>
    <h3>${heading}<span>${count}</span></h3>
    <ul class="card">${items}</ul>
    ${omittedCount > 0 ? html`<p class="muted small">${messages.omitted({ count: omittedCount })}</p>` : nothing}
  </section>`
}

function renderJobs(heading: string, { items, totalCount }: RecentList<SessionJob>, isCode: boolean): unknown {
  const renderJob = ({ label, status, startedAt }: SessionJob): unknown =>
    renderItem(
      status,
      html`${isCode ? html`<code class="grow">${label}</code>` : html`<span class="grow">${label}</span>`}<bori-elapsed .since=${startedAt}></bori-elapsed>`,
    )
  return renderSection(heading, totalCount, items.map(renderJob), totalCount - items.length)
}

/** Renders the task list, subagents, background tasks and commands. */
export function renderJobLists({ tasks, subagents, backgroundTasks, commands }: SessionActivity): unknown {
  if (tasks.length + subagents.totalCount + backgroundTasks.totalCount + commands.totalCount === 0)
    return html`<div class="empty">${renderIcon(ListChecks, 28)}<p>${messages.noJobs()}</p></div>`
  const completedCount = tasks.filter(({ status }) => status === 'completed').length
  return [
    renderSection(
      messages.tasks(),
      `${completedCount}/${tasks.length}`,
      tasks.map(({ subject, status }) => renderItem(status, html`<span class="grow">${subject}</span>`)),
    ),
    renderJobs(messages.subagents(), subagents, false),
    renderJobs(messages.backgroundTasks(), backgroundTasks, true),
    renderJobs(messages.commands(), commands, true),
  ]
}
