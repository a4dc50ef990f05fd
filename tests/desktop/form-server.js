// An MCP server on stdio whose one tool sends its `request` argument as an elicitation, and returns the result.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'

const server = new McpServer({ name: 'rooms', version: '1' })
server.registerTool('elicit', { inputSchema: { request: z.string() } }, async ({ request }) => ({
  content: [{ type: 'text', text: JSON.stringify(await server.server.elicitInput(JSON.parse(request))) }],
}))
await server.connect(new StdioServerTransport())
