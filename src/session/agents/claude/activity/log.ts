import { z } from 'zod'
import type {
  ChangeGroup,
  FileChanges,
  JobStatus,
  RecentList,
  SessionActivity,
  SessionJob,
  SessionTask,
} from '../../../../protocol/session-activity.ts'
import {
  getContentBlocks,
  getTagContent,
  joinTextBlocks,
  parseTranscriptLine,
  type ToolUse,
  toObject,
} from '../transcripts/lines.ts'
import { ChangeLog, type CommandHistory } from './change-log.ts'
import { EditParser } from './edits.ts'

const MAX_JOB_COUNT = 200
const MAX_LABEL_LENGTH = 2000
const MAX_DIFF_LINE_COUNT = 3000
const MAX_DIFF_LINE_LENGTH = 1000

const STATUS_BY_NOTIFICATION = new Map<string | undefined, JobStatus>([
  ['completed', 'succeeded'],
  ['failed', 'failed'],
  ['killed', 'stopped'],
  ['stopped', 'stopped'],
])
const taskStatusSchema = z.enum(['pending', 'in_progress', 'completed'])
const changedPathsSchema = z.array(z.string()).catch([])
const todosSchema = z.array(z.object({ content: z.string(), status: taskStatusSchema }))

interface PendingCall {
  tool: ToolUse
  job?: SessionJob
}

function truncateText(value: unknown, maxLength = MAX_LABEL_LENGTH): string {
  if (typeof value !== 'string') return ''
  return value.length > maxLength ? `${value.slice(0, maxLength).toWellFormed()}…` : value
}

/** Accumulates what one session did from the lines of its transcript and of its subagents' transcripts. */
export class ActivityLog {
  readonly #pendingCalls = new Map<string, PendingCall>()
  /** A transcript repeats lines after a compaction, and a forked subagent's repeats its parent's. */
  readonly #seenCallIds = new Set<string>()
  readonly #editParser = new EditParser()
  readonly #changes = new ChangeLog()
  /** When each call began to run, which is after its permission dialog. Only the main transcript records it. */
  readonly #callStartTimes = new Map<string, number>()
  readonly #commandCallIds = new Map<SessionJob, string>()
  readonly #jobEndTimes = new Map<SessionJob, number>()
  readonly #pathsChangedByCommands = new Set<string>()
  #startedAt: number | undefined
  #hasMcpCall = false
  #resultCount = 0
  readonly #commands: SessionJob[] = []
  readonly #subagents: SessionJob[] = []
  readonly #backgroundTasks: SessionJob[] = []
  readonly #jobsByTaskId = new Map<unknown, SessionJob>()
  readonly #tasks = new Map<unknown, SessionTask>()

  /** `value` is a decoded line. Anything unrecognized is ignored. */
  addLine(value: unknown): void {
    const raw = toObject(value)
    const blocks = getContentBlocks(toObject(raw.message).content ?? toObject(raw.attachment).prompt)
    const line = parseTranscriptLine(value)
    const timestamp = line?.timestamp ?? 0
    if (timestamp) this.#startedAt ??= timestamp
    if (line?.kind === 'tool-started') this.#callStartTimes.set(line.id, timestamp)
    else if (line?.kind === 'reply') for (const tool of line.tools) this.#addCall(tool, timestamp)
    else {
      this.#applyNotifications(joinTextBlocks(blocks), timestamp)
      for (const block of blocks) if (block.type === 'tool_result') this.#addResult(block, raw, timestamp)
    }
  }

  /** A job that began before `processStartedAt` and has no outcome ended with an earlier process. */
  getActivity(cwd: string, processStartedAt: number): SessionActivity {
    const listJobs = (jobs: SessionJob[]): RecentList<SessionJob> => ({
      totalCount: jobs.length,
      items: jobs
        .toSorted((a, b) => a.startedAt - b.startedAt)
        .slice(-MAX_JOB_COUNT)
        .reverse()
        .map((job) =>
          job.status === 'running' && job.startedAt < processStartedAt ? { ...job, status: 'stopped' } : job,
        ),
    })
    return {
      changes: this.#changes.listChanges(cwd, this.#getCommandHistory(processStartedAt)),
      commands: listJobs(this.#commands),
      subagents: listJobs(this.#subagents),
      backgroundTasks: listJobs(this.#backgroundTasks),
      tasks: [...this.#tasks.values()],
    }
  }

  /** `path` is the `ChangedFile.path` in `group` for the same arguments of `getActivity`. */
  getFileChanges(cwd: string, processStartedAt: number, group: ChangeGroup, path: string): FileChanges {
    const { lines = [] } = this.#changes.findChange(cwd, this.#getCommandHistory(processStartedAt), group, path) ?? {}
    return {
      lines: lines
        .slice(0, MAX_DIFF_LINE_COUNT)
        .map((line) => ({ ...line, text: truncateText(line.text, MAX_DIFF_LINE_LENGTH) })),
      omittedLineCount: Math.max(0, lines.length - MAX_DIFF_LINE_COUNT),
    }
  }

  /** Omits a background command that is running or was killed, since a server's period would cover the user's edits. */
  #getCommandHistory(processStartedAt: number): CommandHistory {
    const periods = [...this.#commandCallIds].flatMap(([job, id]) => {
      const startedAt = this.#callStartTimes.get(id)
      const isRunning = this.#pendingCalls.has(id) && startedAt !== undefined && startedAt >= processStartedAt
      const endedAt = isRunning ? Infinity : this.#jobEndTimes.get(job)
      return endedAt && job.status !== 'denied' ? { startedAt: startedAt ?? job.startedAt, endedAt } : []
    })
    const mayHaveWritten = this.#hasMcpCall || this.#commands.some(({ status }) => status !== 'denied')
    return {
      sessionStartedAt: mayHaveWritten ? this.#startedAt : undefined,
      periods,
      changedPaths: this.#pathsChangedByCommands,
      revision: this.#resultCount,
    }
  }

  #addCall(tool: ToolUse, startedAt: number): void {
    const { id, name, input } = tool
    if (this.#seenCallIds.has(id)) return
    this.#seenCallIds.add(id)
    const addJob = (jobs: SessionJob[], label: unknown): SessionJob => {
      const job: SessionJob = { label: truncateText(label) || name, status: 'running', startedAt }
      jobs.push(job)
      return job
    }
    let job: SessionJob | undefined
    this.#hasMcpCall ||= name.startsWith('mcp__')
    if (name === 'Bash' || name === 'PowerShell') {
      job = addJob(this.#commands, input.command)
      this.#commandCallIds.set(job, id)
    } else if (name === 'Agent' || name === 'Task') job = addJob(this.#subagents, input.description)
    else if (name === 'Monitor' || name === 'Workflow')
      job = addJob(this.#backgroundTasks, input.description ?? input.name)
    this.#pendingCalls.set(id, { tool, job })
  }

  #addResult(block: Record<string, unknown>, raw: Record<string, unknown>, timestamp: number): void {
    const id = String(block.tool_use_id)
    const { tool, job } = this.#pendingCalls.get(id) ?? {}
    if (!tool) return
    this.#pendingCalls.delete(id)
    this.#resultCount++
    const result = toObject(raw.toolUseResult)
    for (const path of changedPathsSchema.parse(toObject(result.bashEditDiff).changedFiles))
      this.#pathsChangedByCommands.add(path)
    const text = joinTextBlocks(getContentBlocks(block.content))
    if (job) {
      const backgroundId = result.backgroundTaskId ?? /^Command running in background with ID: (\w+)/.exec(text)?.[1]
      const taskId = backgroundId ?? (result.isAsync ? result.agentId : result.taskId)
      if (backgroundId) this.#backgroundTasks.push(job)
      if (taskId) this.#jobsByTaskId.set(taskId, job)
      else if (result.interrupted === true || text.includes('[Request interrupted by user')) job.status = 'stopped'
      else if (block.is_error === true) job.status = raw.toolDenialKind ? 'denied' : 'failed'
      else job.status = 'succeeded'
      if (!taskId) this.#jobEndTimes.set(job, timestamp)
    }
    if (block.is_error === true) return
    if (tool.name === 'TaskStop' || tool.name === 'KillShell')
      this.#endJob(tool.input.task_id ?? tool.input.shell_id, 'stopped')
    if (raw.isSidechain !== true) this.#updateTasks(tool, result)
    const edit = this.#editParser.parseCall(tool, result, text, raw.agentId)
    if (edit) this.#changes.addEdit(edit, timestamp)
  }

  #applyNotifications(text: string, timestamp: number): void {
    if (!text.startsWith('<task-notification>')) return
    for (const notification of text.split('</task-notification>')) {
      const status = STATUS_BY_NOTIFICATION.get(getTagContent(notification, 'status'))
      if (status) this.#endJob(getTagContent(notification, 'task-id'), status, timestamp)
    }
  }

  #endJob(taskId: unknown, status: JobStatus, endedAt = 0): void {
    const job = this.#jobsByTaskId.get(taskId)
    if (job) job.status = status
    if (job && endedAt && status !== 'stopped') this.#jobEndTimes.set(job, endedAt)
  }

  #updateTasks({ name, input }: ToolUse, result: Record<string, unknown>): void {
    if (name === 'TodoWrite') {
      this.#tasks.clear()
      for (const [index, { content, status }] of (todosSchema.safeParse(input.todos).data ?? []).entries())
        this.#tasks.set(index, { subject: truncateText(content), status })
    } else if (name === 'TaskCreate') {
      // Claude Code deletes a list once all of its tasks are complete.
      if (this.#tasks.values().every(({ status }) => status === 'completed')) this.#tasks.clear()
      this.#tasks.set(toObject(result.task).id, { subject: truncateText(input.subject), status: 'pending' })
    } else if (name === 'TaskUpdate' && result.success !== false) {
      const task = this.#tasks.get(input.taskId)
      if (input.status === 'deleted') this.#tasks.delete(input.taskId)
      if (!task) return
      task.status = taskStatusSchema.safeParse(input.status).data ?? task.status
      task.subject = truncateText(input.subject) || task.subject
    }
  }
}
