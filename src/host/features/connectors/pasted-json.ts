import { z } from 'zod'
import { UserError } from '../../../common/errors.ts'
import { connectorMessages } from './messages.ts'
import { detectTransport, type McpServerConfig, mcpServerSchema } from './store.ts'

const scalarSchema = z.union([z.string(), z.number(), z.boolean()]).transform(String)

/** Normalizes a server configuration in another MCP client's format to Claude Code's format. */
const pastedServerSchema = z
  .looseObject({
    type: z.string().optional(),
    args: z.array(scalarSchema).optional(),
    env: z.record(z.string(), scalarSchema).optional(),
  })
  .transform(({ type, ...rest }): unknown => {
    const url = rest.url ?? rest.serverUrl ?? rest.httpUrl
    if (typeof url !== 'string') return { ...rest, type }
    return { ...rest, url, type: type?.replace(/^streamable[-_]?http$/i, 'http') ?? detectTransport(url) }
  })
  .pipe(mcpServerSchema)

function parsePastedJson(json: string): Record<string, Record<string, object> | undefined> {
  try {
    return JSON.parse(json.startsWith('"') ? `{${json.replace(/,$/, '')}}` : json)
  } catch {
    // The parser's error message would quote the input, including any secrets.
    throw new UserError(connectorMessages.invalidJson(), 'usage')
  }
}

/**
 * Parses `json` as a bare server, a server keyed by name, or a full configuration file with one server. Throws a
 * UserError otherwise.
 */
export function parseJsonServer(json: string): { name?: string; server: McpServerConfig } {
  const value = parsePastedJson(json)
  const bareServer = pastedServerSchema.safeParse(value).data
  if (bareServer) return { server: bareServer }
  const [firstEntry, secondEntry] = Object.entries(value.mcpServers ?? value.servers ?? value.mcp?.servers ?? value)
  const server = pastedServerSchema.safeParse(firstEntry?.[1]).data
  if (!server || secondEntry) throw new UserError(connectorMessages.invalidServerJson(), 'usage')
  return { name: firstEntry?.[0], server }
}
