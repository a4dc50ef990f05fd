import { getMessages, type Messages } from './localization.ts'

const agentToolNames = getMessages('tools', 'agentTools')
const boriToolNames = getMessages('tools', 'boriTools')
const fieldNames = getMessages('tools', 'fields')

/** The tools of other agents and of older versions, by the entry that names them. */
const TOOL_ALIASES = new Map<string, keyof typeof agentToolNames>([
  ['Task', 'Agent'],
  ['MultiEdit', 'Edit'],
  ['KillShell', 'TaskStop'],
  ['bash', 'Bash'],
  ['exec_command', 'Bash'],
  ['run_shell_command', 'Bash'],
  ['powershell', 'PowerShell'],
  ['edit', 'Edit'],
  ['apply_patch', 'Edit'],
  ['replace', 'Edit'],
  ['write', 'Write'],
  ['create', 'Write'],
  ['write_file', 'Write'],
  ['read', 'Read'],
  ['view', 'Read'],
  ['read_file', 'Read'],
  ['glob', 'Glob'],
  ['grep', 'Grep'],
  ['grep_search', 'Grep'],
  ['webfetch', 'WebFetch'],
  ['web_fetch', 'WebFetch'],
  ['task', 'Agent'],
  ['question', 'AskUserQuestion'],
  ['ask_user', 'AskUserQuestion'],
  ['request_user_input', 'AskUserQuestion'],
])

function findMessage(table: Messages<string>, key: string): string | undefined {
  return Object.hasOwn(table, key) ? table[key]?.() : undefined
}

/** Converts `create_issue`, `create-issue` or `createIssue` to `Create issue`. An acronym keeps its case. */
export function formatIdentifier(identifier: string): string {
  const text = identifier
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, ' ')
    .replace(/(?<=[^\s_-])[_-]+(?=[^\s_-])/g, ' ')
    .replace(/(?<= )[A-Z](?=[a-z])/g, (letter) => letter.toLowerCase())
  return text.charAt(0).toUpperCase() + text.slice(1)
}

export function formatMcpToolName(server: string, tool: string): string {
  return (server === 'bori' && findMessage(boriToolNames, tool)) || `${formatIdentifier(tool)} (${server})`
}

/** Returns the display name of a tool. An MCP tool's `name` is `mcp__SERVER__TOOL` or `SERVER · TOOL`. */
export function formatToolName(name: string): string {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? /^(.+?) · (.+)$/.exec(name) ?? []
  if (server && tool) return formatMcpToolName(server, tool)
  return findMessage(agentToolNames, TOOL_ALIASES.get(name) ?? name) ?? formatIdentifier(name)
}

/** Returns the display name of a tool's parameter. */
export function formatFieldName(name: string): string {
  return findMessage(fieldNames, name) ?? formatIdentifier(name)
}
