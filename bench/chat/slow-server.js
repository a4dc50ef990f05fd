// An MCP server with no tools that takes 1.5 s to start.
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

await sleep(1500)
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const initializeResult = {
    protocolVersion: params?.protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'slow', version: '1' },
  }
  if (id !== undefined)
    console.log(
      JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize' ? initializeResult : { tools: [] } }),
    )
}
