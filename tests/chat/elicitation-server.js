// An MCP server whose one tool asks the user for a colour.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'

const server = new McpServer({ name: 'paint', version: '1' })
server.registerTool('pick', { description: 'Asks for a colour.' }, async () => {
  const requestedSchema = { type: 'object', properties: { colour: { type: 'string' } }, required: ['colour'] }
  const result = await server.server.elicitInput({ message: 'Which colour?', requestedSchema })
  return { content: [{ type: 'text', text: `${result.action} ${result.content?.colour}` }] }
})
await server.connect(new StdioServerTransport())
