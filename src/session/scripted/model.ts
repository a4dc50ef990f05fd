import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

// biome-ignore lint/suspicious/noExplicitAny: The Messages API's JSON is passed on to scripts as it is.
type ApiJson = any

export interface ScriptedToolCall {
  name: string
  input: object
}

export interface ScriptedResponse {
  text?: string
  tools?: ScriptedToolCall[]
  /** Milliseconds between streamed words. */
  wordDelayMs?: number
  /** The stream stays open after its text until this settles. */
  holdUntil?: Promise<unknown>
  /** Drops the connection after the text. */
  shouldDisconnect?: boolean
  /** Responds with this HTTP error status instead. */
  status?: number
  message?: string
}

export interface ScriptedTurn {
  /** The last user message, without Claude Code's reminders. */
  text: string
  /** The tool results in that message. */
  results: { text: string; isError: boolean }[]
  /** The full request body. */
  body: ApiJson
}

export type ModelScript = (
  turn: ScriptedTurn,
) => ScriptedResponse | string | undefined | Promise<ScriptedResponse | string | undefined>

const toContentBlocks = (content: ApiJson): ApiJson[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content

function extractText(content: ApiJson): string {
  const texts = toContentBlocks(content ?? '').map((block) => block.text ?? '')
  return texts
    .map((text) => text.replace(/<system-reminder>[\s\S]*?<\/system-reminder>/g, '').trim())
    .filter(Boolean)
    .join('\n')
}

function parseTurn(body: ApiJson): ScriptedTurn {
  const { content } = body.messages.findLast((message: ApiJson) => message.role === 'user')
  const results = toContentBlocks(content)
    .filter((block) => block.type === 'tool_result')
    .map((block) => ({ text: extractText(block.content), isError: Boolean(block.is_error) }))
  return { text: extractText(content), results, body }
}

let idCounter = 0

async function writeResponse(
  response: ServerResponse,
  body: ApiJson,
  scriptedResponse: ScriptedResponse,
): Promise<unknown> {
  if (scriptedResponse.status) {
    const error = { type: 'api_error', message: scriptedResponse.message ?? `scripted ${scriptedResponse.status}` }
    response.writeHead(scriptedResponse.status, { 'content-type': 'application/json' })
    return response.end(JSON.stringify({ type: 'error', error }))
  }
  const createUniqueId = (): string => `${Date.now().toString(36)}${++idCounter}`
  const content: ApiJson[] = (scriptedResponse.tools ?? []).map((tool) => ({
    type: 'tool_use',
    id: `toolu_${createUniqueId()}`,
    ...tool,
  }))
  const stop_reason = content.length > 0 ? 'tool_use' : 'end_turn'
  if (scriptedResponse.text) content.unshift({ type: 'text', text: scriptedResponse.text })
  const usage = { input_tokens: 1200, output_tokens: 40 }
  const message = { id: `msg_${createUniqueId()}`, type: 'message', role: 'assistant', model: body.model, usage }
  if (!body.stream) {
    response.writeHead(200, { 'content-type': 'application/json' })
    return response.end(JSON.stringify({ ...message, content, stop_reason }))
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const sendEvent = (type: string, data: object = {}): boolean =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
  sendEvent('message_start', { message: { ...message, content: [], stop_reason: null } })
  for (const [index, block] of content.entries()) {
    if (block.type === 'text') {
      sendEvent('content_block_start', { index, content_block: { type: 'text', text: '' } })
      for (const text of block.text.match(/\s*\S+\s*/g) ?? []) {
        sendEvent('content_block_delta', { index, delta: { type: 'text_delta', text } })
        if (scriptedResponse.wordDelayMs) await sleep(scriptedResponse.wordDelayMs)
      }
      await scriptedResponse.holdUntil
      if (scriptedResponse.shouldDisconnect) return response.destroy()
    } else {
      sendEvent('content_block_start', { index, content_block: { ...block, input: {} } })
      sendEvent('content_block_delta', {
        index,
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
      })
    }
    sendEvent('content_block_stop', { index })
  }
  sendEvent('message_delta', { delta: { stop_reason }, usage })
  sendEvent('message_stop')
  return response.end()
}

export interface ScriptedModel {
  url: string
  /** The most recent requests, oldest first. */
  turns: ScriptedTurn[]
  /** Called first. If it returns undefined, the server's `defaultScript` supplies the response. */
  script?: ModelScript
  /** Added to every response. */
  headers?: Record<string, string>
  close(): Promise<void>
}

/** Starts a loopback server with the subset of the Messages API that the real `claude` needs. */
export async function startModelServer(defaultScript: ModelScript): Promise<ScriptedModel> {
  const server = createServer({ noDelay: true }, async (request, response) => {
    const body: ApiJson = await json(request).catch(() => undefined)
    if (!body?.messages || !/^\/v1\/messages(\?|$)/.test(request.url ?? '')) return void response.writeHead(404).end()
    response.setHeaders(new Map(Object.entries(model.headers ?? {})))
    // Interactive `claude` requests a session title in a separate call.
    if (body.output_config?.format?.schema?.properties?.title) {
      return void writeResponse(response, body, { text: '{"title":"Scripted title"}' })
    }
    const turn = parseTurn(body)
    if (model.turns.push(turn) > 100) model.turns.shift()
    const scriptedResponse = (await model.script?.(turn)) ?? (await defaultScript(turn)) ?? ''
    await writeResponse(
      response,
      body,
      typeof scriptedResponse === 'string' ? { text: scriptedResponse } : scriptedResponse,
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const model: ScriptedModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    turns: [],
    async close() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
  return model
}
