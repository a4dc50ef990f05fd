// An MCP server whose tools return one audio file, either as inline data or as a path in a text block.
import { readFileSync, writeFileSync } from 'node:fs'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'

const [wavPath, callFile] = process.argv.slice(2)
const server = new McpServer({ name: 'voices', version: '1' })
const contentByTool = {
  as_audio: { type: 'audio', mimeType: 'audio/wav', data: readFileSync(wavPath, 'base64') },
  as_path: { type: 'text', text: `Success. File saved as: ${wavPath}. Voice used: any` },
}
for (const [name, content] of Object.entries(contentByTool)) {
  server.registerTool(name, { inputSchema: { text: z.string() } }, ({ text }) => {
    writeFileSync(callFile, JSON.stringify({ text, pid: process.pid }))
    return { content: [content] }
  })
}
await server.connect(new StdioServerTransport())
