import { isAbsolute, sep } from 'node:path'
import { getMessages } from '../../common/localization.ts'
import { expandHome } from '../../platform/paths.ts'
import type { PrivateDataGuard } from './private-data.ts'

const messages = getMessages('chat', 'toolPolicy')

export interface BuiltInToolUse {
  toolName: string
  input: Record<string, unknown>
  cwd: string
}

export interface ToolUseDecision {
  behavior: 'ask' | 'deny'
  reason: string
}

/**
 * The policy for each built-in tool. An unlisted tool defaults to `ask`.
 * - `delegate`: it affects only the conversation, or Claude Code prompts as the permission mode requires.
 * - `file`, `search`, `shell`: like `delegate`, unless it accesses private data.
 * - `ask`: Claude Code would run it without a prompt, although it has effects outside the conversation.
 * - `disallow`: it schedules or sends something that Bori cannot display or stop. `schedule_job` replaces it.
 */
export const TOOL_POLICIES: Record<string, 'delegate' | 'file' | 'search' | 'shell' | 'ask' | 'disallow'> = {
  Agent: 'delegate',
  AskUserQuestion: 'delegate',
  Bash: 'shell',
  CronCreate: 'disallow',
  CronDelete: 'disallow',
  CronList: 'disallow',
  Edit: 'file',
  EnterPlanMode: 'delegate',
  EnterWorktree: 'ask',
  ExitPlanMode: 'delegate',
  ExitWorktree: 'ask',
  Glob: 'delegate',
  Grep: 'search',
  ListAgents: 'delegate',
  ListMcpResourcesTool: 'delegate',
  LSP: 'file',
  Monitor: 'shell',
  MultiEdit: 'file',
  NotebookEdit: 'file',
  PowerShell: 'shell',
  PushNotification: 'disallow',
  Read: 'file',
  ReadMcpResourceDirTool: 'delegate',
  ReadMcpResourceTool: 'delegate',
  RefreshMcpTools: 'delegate',
  RemoteTrigger: 'disallow',
  ReportFindings: 'delegate',
  ScheduleWakeup: 'disallow',
  SendMessage: 'ask',
  Skill: 'delegate',
  StructuredOutput: 'delegate',
  Task: 'delegate',
  TaskCreate: 'delegate',
  TaskGet: 'delegate',
  TaskList: 'delegate',
  TaskOutput: 'delegate',
  TaskStop: 'delegate',
  TaskUpdate: 'delegate',
  TodoWrite: 'delegate',
  ToolSearch: 'delegate',
  WebFetch: 'delegate',
  WebSearch: 'delegate',
  Workflow: 'ask',
  Write: 'file',
}

export const DISALLOWED_TOOLS = Object.keys(TOOL_POLICIES).filter((name) => TOOL_POLICIES[name] === 'disallow')

const PRIVATE_DATA_DENIAL: ToolUseDecision = {
  behavior: 'deny',
  reason:
    'Bori’s settings, secrets and message texts are closed to file tools. Use Bori’s own tools, or a narrower path.',
}

/** Resolves with an `ask` or `deny` decision, or with undefined to defer to Claude Code's permission rules. */
export async function checkToolUse(
  { toolName, input, cwd }: BuiltInToolUse,
  privateDataGuard: PrivateDataGuard,
): Promise<ToolUseDecision | undefined> {
  const rawPath = expandHome(String(input.file_path ?? input.notebook_path ?? input.filePath ?? input.path ?? '.'))
  const path = isAbsolute(rawPath) ? rawPath : `${cwd}${sep}${rawPath}`
  switch (Object.hasOwn(TOOL_POLICIES, toolName) ? TOOL_POLICIES[toolName] : undefined) {
    case 'delegate':
      // An isolated subagent gets a worktree or a remote machine.
      return input.isolation ? { behavior: 'ask', reason: messages.externalEffect() } : undefined
    case 'file':
      return privateDataGuard.includesPath(path) ? PRIVATE_DATA_DENIAL : undefined
    case 'search':
      return privateDataGuard.includesPath(path) || privateDataGuard.isAncestorOfPrivateData(path)
        ? PRIVATE_DATA_DENIAL
        : undefined
    case 'shell': {
      const isReachable = await privateDataGuard.isReachableBy(String(input.command ?? ''), cwd).catch(() => true)
      return isReachable ? { behavior: 'ask', reason: messages.privateData() } : undefined
    }
    case 'disallow':
      return { behavior: 'deny', reason: 'Use the schedule_job tool, which asks the user.' }
    case 'ask':
    case undefined:
      return { behavior: 'ask', reason: messages.externalEffect() }
  }
}
