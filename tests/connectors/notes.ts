import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { z } from 'zod'
import { getPackagePath } from '../../src/platform/paths.ts'

export const NOTES_COMMAND = `"${process.execPath}" "${getPackagePath('tests', 'connectors', 'notes-server.js')}"`

/** Serves the minimal OAuth discovery and challenge responses from which a client detects that sign-in is required. */
function sendOAuthChallenge(origin: string, path: string, response: ServerResponse) {
  const body = {
    '/.well-known/oauth-protected-resource': { resource: `${origin}/mcp`, authorization_servers: [origin] },
    '/.well-known/oauth-authorization-server': {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    },
    '/register': { client_id: 'client', redirect_uris: [`${origin}/back`] },
  }[path]
  if (body) return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  const challenge = `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource"`
  return response.writeHead(401, { 'www-authenticate': challenge }).end()
}

/**
 * Starts an HTTP MCP server on loopback. A non-empty `token` is required as the bearer token, and a wrong one is echoed
 * in the 401 body.
 */
export async function startHttpMcpServer(token: string, { signIn = false } = {}) {
  const http = createServer(async (request, response) => {
    if (signIn) return sendOAuthChallenge(origin, request.url!, response)
    const authorization = request.headers.authorization
    if (token && authorization !== `Bearer ${token}`)
      return response.writeHead(401).end(`Unknown credential: ${authorization}`)
    const server = new McpServer({ name: 'notes', version: '1' })
    server.registerTool('find', { inputSchema: { word: z.string() } }, ({ word }) => ({
      content: [{ type: 'text', text: `${word} found for the web` }],
    }))
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    await server.connect(transport)
    return transport.handleRequest(request, response)
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  const origin: string = `http://127.0.0.1:${(http.address() as AddressInfo).port}`
  const close = () => {
    http.closeAllConnections()
    return new Promise((resolve) => http.close(resolve))
  }
  return { url: `${origin}/mcp`, close }
}
