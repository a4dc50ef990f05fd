import { join } from 'node:path'
import { z } from 'zod'
import type { Paths } from '../../../platform/paths.ts'
import { JsonStore } from '../../../platform/store.ts'

const stringRecordSchema = z.record(z.string(), z.string()).default({})

/** One MCP server in Claude Code's configuration format. */
export const mcpServerSchema = z.union([
  z.object({
    type: z.literal('stdio').default('stdio'),
    command: z.string().min(1),
    args: z.array(z.string()).default([]),
    env: stringRecordSchema,
  }),
  z.object({
    type: z.enum(['http', 'sse']).default('http'),
    url: z.url({ protocol: /^https?$/ }),
    headers: stringRecordSchema,
    /** For a server that does not support dynamic client registration. */
    oauth: z.object({ clientId: z.string().optional(), callbackPort: z.int().optional() }).optional(),
  }),
])

export type McpServerConfig = z.output<typeof mcpServerSchema>

export const detectTransport = (url: string): 'sse' | 'http' => (/^[^?#]*\/sse\/?(?:[?#]|$)/.test(url) ? 'sse' : 'http')

const fileSchema = z.object({
  connectors: z
    .array(z.object({ name: z.string(), enabled: z.boolean().default(true), server: mcpServerSchema }))
    .default([]),
})

export type Connector = z.output<typeof fileSchema>['connectors'][number]

export const createConnectorStore = (paths: Paths): JsonStore<typeof fileSchema> =>
  new JsonStore(join(paths.home, 'connectors.json'), 1, fileSchema)

/**
 * Returns the configuration of the enabled connector `name`, including secrets, or undefined. Does not require a
 * running host.
 */
export function readConnector(paths: Paths, name: string): McpServerConfig | undefined {
  const { connectors } = createConnectorStore(paths).read()
  return connectors.find((connector) => connector.enabled && connector.name === name)?.server
}

/** Returns the JSON content of an `--mcp-config` file for `connectors`. */
export function serializeMcpConfig(connectors: Connector[]): string {
  return JSON.stringify({ mcpServers: Object.fromEntries(connectors.map(({ name, server }) => [name, server])) })
}
