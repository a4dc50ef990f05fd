import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

/** A prompt selects the reply: `run: COMMAND`, `call: TOOL JSON`, `hang`, `fail`, or anything else for an echo. */
type Reply =
  { kind: 'text'; text: string } | { kind: 'call'; name: string; input: unknown } | { kind: 'hang' } | { kind: 'fail' }

interface ModelApi {
  matches(url: string): boolean
  /** Returns '' if the last input is a tool result. */
  getPrompt(body: any): string
  createShellCall(command: string): { name: string; input: unknown }
  /** Returns the server-sent events of `reply`. A request that does not stream gets the first as its body. */
  createEvents(reply: Extract<Reply, { kind: 'text' | 'call' }>, id: string, body: any): unknown[]
  isStreamed(url: string, body: any): boolean
}

const QUOTA_RESET_SECONDS = 4_000_000_000
export const GENERATED_TITLE = 'Generated title'

const joinText = (content: any): string => content?.map?.((part: any) => part.text ?? '').join('\n') ?? content ?? ''

const responsesApi: ModelApi = {
  matches: (url) => url.endsWith('/responses'),
  getPrompt: ({ input }) => joinText(input.findLast((item: any) => item.role === 'user' || item.output)?.content),
  createShellCall: (cmd) => ({
    name: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'It writes a file' },
  }),
  isStreamed: () => true,
  createEvents(reply, id, body) {
    const createMessage = (text: string) => ({
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text }],
    })
    const item = body.text?.format
      ? createMessage(JSON.stringify({ title: GENERATED_TITLE }))
      : reply.kind === 'text'
        ? createMessage(reply.text)
        : { type: 'function_call', call_id: id, name: reply.name, arguments: JSON.stringify(reply.input) }
    const usage = { input_tokens: 900, output_tokens: 100, total_tokens: 1000 }
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ]
  },
}

const chatCompletionsApi: ModelApi = {
  matches: (url) => url.endsWith('/chat/completions'),
  getPrompt: ({ messages, tools }) =>
    tools?.length && messages.at(-1).role === 'user' ? joinText(messages.at(-1).content) : '',
  createShellCall: (command) => ({ name: 'bash', input: { command, description: 'It writes a file' } }),
  isStreamed: (_url, body) => body.stream,
  createEvents(reply, id, body) {
    const content =
      reply.kind === 'text'
        ? { content: body.tools?.length ? reply.text : GENERATED_TITLE }
        : {
            tool_calls: [
              {
                index: 0,
                id,
                type: 'function',
                function: { name: reply.name, arguments: JSON.stringify(reply.input) },
              },
            ],
          }
    const choice = {
      index: 0,
      [body.stream ? 'delta' : 'message']: { role: 'assistant', ...content },
      finish_reason: reply.kind === 'text' ? 'stop' : 'tool_calls',
    }
    return [{ id, choices: [choice], usage: { prompt_tokens: 900, completion_tokens: 100, total_tokens: 1000 } }]
  },
}

const geminiApi: ModelApi = {
  matches: (url) => /generateContent/i.test(url),
  getPrompt: ({ contents }) => contents.at(-1).parts.at(-1).text ?? '',
  createShellCall: (command) => ({ name: 'run_shell_command', input: { command } }),
  isStreamed: (url) => url.includes('stream'),
  createEvents(reply) {
    const part =
      reply.kind === 'text' ? { text: reply.text } : { functionCall: { name: reply.name, args: reply.input } }
    const usageMetadata = { promptTokenCount: 900, candidatesTokenCount: 100, totalTokenCount: 1000 }
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }]
  },
}

function selectReply(api: ModelApi, prompt: string): Reply {
  const [, command] = /^run: (.+)/m.exec(prompt) ?? []
  if (command) return { kind: 'call', ...api.createShellCall(command) }
  const [, name, input] = /^call: (\S+) (.+)/m.exec(prompt) ?? []
  if (name) return { kind: 'call', name, input: JSON.parse(input!) }
  if (/^hang\b/m.test(prompt)) return { kind: 'hang' }
  if (/^fail\b/m.test(prompt)) return { kind: 'fail' }
  const [, text] = /^say: (.+)/m.exec(prompt) ?? []
  return { kind: 'text', text: text ? `Echo ${text}` : 'Finished.' }
}

/** Serves the Responses, Chat Completions and Gemini APIs on loopback. `prompts` lists every prompt received. */
export async function startAgentModel() {
  const prompts: string[] = []
  const server = createServer(async (request, response) => {
    const url = request.url!
    const body = await json(request).catch(() => undefined)
    const api = [responsesApi, chatCompletionsApi, geminiApi].find(({ matches }) => matches(url))
    if (!api || !body) return void response.writeHead(404).end()
    const prompt = api.getPrompt(body)
    const reply = selectReply(api, prompt)
    prompts.push(prompt)
    if (reply.kind === 'hang') return
    if (reply.kind === 'fail') return void response.writeHead(400).end('{"error":{"message":"Scripted failure"}}')
    const events = api.createEvents(reply, `call_${prompts.length}`, body).map((event) => JSON.stringify(event))
    if (!api.isStreamed(url, body))
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(events[0])
    response.writeHead(200, {
      'content-type': 'text/event-stream',
      'x-codex-primary-used-percent': '61',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': QUOTA_RESET_SECONDS,
      'x-codex-secondary-used-percent': '18',
      'x-codex-secondary-window-minutes': '10080',
      'x-codex-secondary-reset-at': QUOTA_RESET_SECONDS,
    })
    if (api === chatCompletionsApi) events.push('[DONE]')
    response.end(events.map((event) => `data: ${event}\n\n`).join(''))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    prompts,
    close: () => server.close().closeAllConnections(),
  }
}
