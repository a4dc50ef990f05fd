import { unescape as decodeQuery } from 'node:querystring'
import { UserError } from '../../../common/errors.ts'
import { tokenizeCommand } from '../../../platform/command-line.ts'
import type { ConnectorDraft, ConnectorPreset } from '../../../protocol/connectors.ts'
import { TOOL_SERVER_NAME } from '../../../session/chat/claude-process.ts'
import { connectorMessages } from './messages.ts'
import { parseJsonServer } from './pasted-json.ts'
import { applySecrets, hasSecretArgument } from './secrets.ts'
import { type Connector, detectTransport, type McpServerConfig } from './store.ts'

const ZAPIER_URL = 'https://mcp.zapier.com/api/v1/connect'

const createUsageError = (message: string): UserError => new UserError(message, 'usage')

/** Returns the argv of a pasted command line. Throws for an unmatched quote or a shell operator. */
export function splitCommand(line: string): string[] {
  const normalized = line.replace(/[“”]/g, '"').replace(/\s\\\s+/g, ' ')
  const tokens = tokenizeCommand(normalized, { allowEscapedSpaces: true })
  if (tokens.some((token) => token.hasUnmatchedQuote)) throw createUsageError(connectorMessages.unmatchedQuote())
  const operator = tokens.find(({ source }) => /^(&&?|\|\|?|[<>;])$/.test(source))
  if (operator) throw createUsageError(connectorMessages.shellOperator({ operator: operator.source }))
  return tokens.map(({ value }) => value)
}

export function joinCommand(argv: string[]): string {
  const quoteArgument = (argument: string): string =>
    argument.includes('"') ? `'${argument.replaceAll("'", `'"'"'`)}'` : `"${argument}"`
  return argv.map((argument) => (/^$|^~|[\s"'&|<>;]|\\$/.test(argument) ? quoteArgument(argument) : argument)).join(' ')
}

function parseCommandServer(line: string): McpServerConfig {
  const argv = splitCommand(line.replace(/^\$\s+/, ''))
  const commandIndex = argv.findIndex((argument) => !/^[A-Za-z_]\w*=/.test(argument))
  const [command, ...args] = commandIndex < 0 ? [] : argv.slice(commandIndex)
  if (!command) throw createUsageError(connectorMessages.missingTarget())
  if (command === 'claude' && args[0] === 'mcp' && args[1]?.startsWith('add'))
    throw createUsageError(connectorMessages.installCommand())
  const env = Object.fromEntries(argv.slice(0, commandIndex).map((argument) => argument.split(/=(.*)/s, 2)))
  return { type: 'stdio', command, args, env }
}

function parseUrlServer(address: string): McpServerConfig {
  const url = URL.canParse(address) && !/\s/.test(address) ? new URL(address) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw createUsageError(connectorMessages.invalidUrl())
  return { type: detectTransport(url.href), url: url.href, headers: {} }
}

/** Parses an address, a command line or pasted JSON. Throws a UserError if it is invalid or has a secret argument. */
export function parseTarget(input: string): { name?: string; server: McpServerConfig } {
  const target = input
    .trim()
    .replace(/^```\w*\s(.*)```$|^`([^`]+)`$/s, '$1$2')
    .trim()
  const parsed = /^(\{|"[^"]+"\s*:)/.test(target)
    ? parseJsonServer(target)
    : { server: /^[a-z]+:\/\//i.test(target) ? parseUrlServer(target) : parseCommandServer(target) }
  if ('args' in parsed.server && hasSecretArgument(parsed.server.args))
    throw createUsageError(connectorMessages.secretArgument())
  return parsed
}

/** Converts the user's `draft` to a connector. Throws a UserError that names the invalid input. */
export function parseConnectorDraft(draft: ConnectorDraft): Connector {
  const parsed = parseTarget(draft.target)
  // The name becomes part of each tool name, in which `__` is the separator.
  const name = (draft.name.trim() || parsed.name || '').replace(/\s+/g, '-')
  if (!/^(?!.*__)[a-z\d][\w-]{0,31}(?<!_)$/i.test(name) || name.toLowerCase() === TOOL_SERVER_NAME)
    throw createUsageError(connectorMessages.invalidName())
  return { name, enabled: true, server: applySecrets(parsed.server, draft.secrets) }
}

export function createPresetDraft(preset: ConnectorPreset, input: string): ConnectorDraft {
  if (preset === 'notebooklm') {
    return { name: preset, target: 'uvx --from "notebooklm-py[mcp]" notebooklm-mcp', secrets: [] }
  }
  // Zapier provides both the bare token and a URL that contains it.
  const urlToken = /^https?:/.test(input.trim()) ? (/[?&]token=([^&#\s]+)/.exec(input)?.[1] ?? '') : undefined
  const token = urlToken === undefined ? input.trim().replace(/^Bearer\s+/i, '') : decodeQuery(urlToken)
  if (!token) throw createUsageError(connectorMessages.missingToken())
  return { name: preset, target: ZAPIER_URL, secrets: [{ name: 'Authorization', value: `Bearer ${token}` }] }
}
