import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { z } from 'zod'
import { getMessages } from '../../common/localization.ts'
import { describeNetworkError, fetchWithProxy, getProviderProxyConfig, type ProxyConfig } from '../network/proxy.ts'
import { HttpError, retryRequest } from '../network/retry.ts'
import {
  type Availability,
  createAvailable,
  createProviderError,
  createUnavailable,
  getSynthesisTimeoutMs,
  MAX_RETRY_DELAY_MS,
  type ProviderContext,
  type Synthesizer,
} from './provider.ts'

const messages = getMessages('voice', 'mcp')

const IDLE_TIMEOUT_MS = 60_000
const CONNECT_TIMEOUT_MS = 120_000

const stringMapSchema = z.record(z.string(), z.string()).default({})
const serverSchema = z.union([
  z.object({ command: z.string(), args: z.array(z.string()).default([]), env: stringMapSchema }),
  z.object({ url: z.url(), headers: stringMapSchema }),
])
type McpServerConfig = z.output<typeof serverSchema>

/** Returns any response that is not retryable, since the transport interprets statuses such as 405 itself. */
function fetchWithRetry(url: string | URL, init: RequestInit, proxy: ProxyConfig): Promise<Response> {
  const sendRequest = async (): Promise<Response> => {
    const response = await fetchWithProxy(url, init, proxy)
    const error = new HttpError(response.status, response.headers.get('retry-after'))
    // After a gateway error the tool may already have played the text.
    if (![429, 503].includes(error.status)) return response
    await response.body?.cancel()
    throw error
  }
  return retryRequest(sendRequest, { maxDelayMs: MAX_RETRY_DELAY_MS, signal: init.signal ?? undefined })
}

async function connectClient(
  server: McpServerConfig,
  environment: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Client> {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js')
  const client = new Client({ name: 'bori', version: '1' })
  const options = { signal, timeout: CONNECT_TIMEOUT_MS }
  if ('url' in server) {
    const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js')
    const requestInit = { headers: server.headers }
    const proxy = getProviderProxyConfig(server.url, environment)
    const fetchThroughProxy = (url: string | URL, init = {}): Promise<Response> => fetchWithRetry(url, init, proxy)
    await client.connect(
      new StreamableHTTPClientTransport(new URL(server.url), { requestInit, fetch: fetchThroughProxy }),
      options,
    )
  } else {
    const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js')
    // As under Claude Code, the server inherits the environment, proxy variables included.
    const env = { ...(environment as Record<string, string>), ...server.env }
    await client.connect(new StdioClientTransport({ ...server, env, stderr: 'ignore' }), options)
  }
  return client
}

/** Returns the audio in a tool result's `content`, as bytes or as a file path, or undefined if there is none. */
function extractAudio(content: CallToolResult['content']): Uint8Array | string | undefined {
  for (const block of content) {
    if (block.type === 'audio') return Buffer.from(block.data, 'base64')
    if (block.type === 'resource' && 'blob' in block.resource) return Buffer.from(block.resource.blob, 'base64')
    if (block.type === 'resource_link' && block.uri.startsWith('file:')) return fileURLToPath(block.uri)
    const path = block.type === 'text' && /(?:[A-Z]:\\|\/).*?\.(?:wav|mp3|m4a|ogg|opus|flac)\b/.exec(block.text)?.[0]
    if (path && existsSync(path)) return path
  }
  return undefined
}

/**
 * Synthesizes speech with a tool on a user-configured MCP server. The connection is reused until `IDLE_TIMEOUT_MS`
 * elapses.
 */
export class McpSynthesizer implements AsyncDisposable {
  #connection?: { key: string; client: Promise<Client>; connectController: AbortController }
  #idleTimer?: NodeJS.Timeout
  readonly #findServer: (name: string) => unknown

  /** @param findServer Returns the MCP configuration entry of the server `name`. */
  constructor(findServer: (name: string) => unknown) {
    this.#findServer = findServer
  }

  probe({ settings, environment, engine }: ProviderContext, voice?: string): Availability<Synthesizer> {
    const { server: name, tool, textArgument, arguments: fixedArguments } = settings.tts.mcp
    if (!name || !tool) return createUnavailable(messages.notConfigured(), messages.configureHint())
    const server = serverSchema.safeParse(this.#findServer(name)).data
    if (!server) return createUnavailable(messages.unknownServer({ server: name }), messages.addServerHint())
    return createAvailable<Synthesizer>(`${name} · ${tool}`, {
      synthesize: async (text, signal) => {
        const toolCall = { name: tool, arguments: { ...(voice && { voice }), ...fixedArguments, [textArgument]: text } }
        const { content, isError } = await this.#callTool(server, environment, toolCall, {
          signal,
          timeout: getSynthesisTimeoutMs(text),
        }).catch(async (error) => {
          signal?.throwIfAborted()
          await this.#disconnect()
          throw createProviderError(name, describeNetworkError(error))
        })
        if (isError)
          throw createProviderError(name, content.map((block) => ('text' in block ? block.text : '')).join(' '))
        const audio = extractAudio(content)
        return audio === undefined ? undefined : engine.decode(audio)
      },
    })
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#disconnect()
  }

  async #disconnect(): Promise<void> {
    clearTimeout(this.#idleTimer)
    const { client, connectController } = this.#connection ?? {}
    this.#connection = undefined
    connectController?.abort()
    await (await client?.catch(() => undefined))?.close()
  }

  async #callTool(
    server: McpServerConfig,
    environment: NodeJS.ProcessEnv,
    toolCall: Parameters<Client['callTool']>[0],
    options: { signal?: AbortSignal; timeout: number },
  ): Promise<CallToolResult> {
    const key = JSON.stringify(server)
    if (this.#connection?.key !== key) void this.#disconnect()
    const connectController = new AbortController()
    this.#connection ??= {
      key,
      connectController,
      client: connectClient(server, environment, connectController.signal),
    }
    clearTimeout(this.#idleTimer)
    try {
      return (await (await this.#connection.client).callTool(toolCall, undefined, options)) as CallToolResult
    } finally {
      clearTimeout(this.#idleTimer)
      this.#idleTimer = setTimeout(() => void this.#disconnect(), IDLE_TIMEOUT_MS).unref()
    }
  }
}
