// A stdio MCP server that exits unless NOTES_KEY starts with `good`.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'

const key = process.env.NOTES_KEY
if (!key?.startsWith('good')) {
  console.error(`The key ${key} was not accepted.`)
  process.exit(1)
}
const server = new McpServer({ name: 'notes', version: '1' })
server.registerTool('find', { inputSchema: { word: z.string() } }, ({ word }) => ({
  content: [{ type: 'text', text: `${word} found for a key of ${key.length} letters` }],
}))
await server.connect(new StdioServerTransport())
