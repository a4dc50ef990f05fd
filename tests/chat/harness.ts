import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { applyChatChange } from '../../src/common/chat-items.ts'
import type {
  ChatItem,
  ChatState,
  ConversationSummary,
  chatService,
  conversationsService,
} from '../../src/protocol/chat.ts'
import type { desktopService } from '../../src/protocol/desktop.ts'
import type { PermissionPrompt, PromptResponse, permissionsService } from '../../src/protocol/permissions.ts'
import type { settingsService } from '../../src/protocol/settings.ts'
import { startHost } from '../kit/bori.ts'
import { listClaudeProcesses, waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import type { ModelScript } from '../kit/scripted-model.ts'

export async function createTestSandbox(script?: ModelScript) {
  const sandbox = await createSandbox(script)
  onTestFinished(() => sandbox.close())
  return sandbox
}

/** Returns a promise, `opened`, and the function that resolves it. Use it to suspend a scripted response. */
export function createGate() {
  let open = () => {}
  const opened = new Promise<void>((resolve) => {
    open = resolve
  })
  return { opened, open }
}

/** Returns the user message that makes the scripted model call tool `name` with `input`. */
export const formatToolCall = (name, input) => `tool: ${name} ${JSON.stringify(input)}`

/** Creates directories in the sandbox, records them as trusted, and returns their paths. */
export function trustDirectories(sandbox, ...names) {
  const directories = names.map(sandbox.createDirectory)
  writeFileSync(join(sandbox.paths.home, 'trusted-folders.json'), JSON.stringify({ version: 1, folders: directories }))
  return directories
}

/** Starts a host without a window and connects to its chat as a page client. */
export async function openChat(sandbox: Sandbox, env?: Record<string, string>) {
  const host = await startHost(sandbox, { env })
  const chat = host.page.getService<typeof chatService>('chat')
  const permissions = host.page.getService<typeof permissionsService>('permissions')
  const conversations = host.page.getService<typeof conversationsService>('conversations')
  const items = new Map<string, ChatItem>()
  const observed = {
    state: undefined as ChatState | undefined,
    head: undefined as PermissionPrompt | undefined,
    pendingCount: 0,
    retries: [] as string[],
    conversations: [] as ConversationSummary[],
  }
  chat.on('changed', (change) => applyChatChange(items, change))
  const loadItems = async () => {
    const loaded = await chat.call('load')
    items.clear()
    for (const item of loaded.items) items.set(item.id, item)
  }
  conversations.watch((state) => Object.assign(observed, { conversations: state.conversations }))
  chat.watch((state) => {
    if (observed.state && observed.state.conversationId !== state.conversationId) loadItems().catch(() => {})
    observed.state = state
    if (state.retry) observed.retries.push(state.retry.text)
  })
  permissions.watch(({ head, pendingCount }) => Object.assign(observed, { head, pendingCount }))
  await loadItems()
  const getItems = <Kind extends ChatItem['kind']>(kind: Kind) =>
    [...items.values()].filter((item): item is Extract<ChatItem, { kind: Kind }> => item.kind === kind)
  const getReplies = () => getItems('reply').map((reply) => reply.text)
  const waitUntilIdle = () => expect.poll(() => observed.state?.activity).toBe('idle')
  return {
    host,
    chat,
    conversations,
    permissions,
    observed,
    getItems,
    getReplies,
    waitUntilIdle,
    desktop: host.page.getService<typeof desktopService>('desktop'),
    settings: host.page.getService<typeof settingsService>('settings'),
    /** Sends a message and waits for the scripted echo and the end of the turn. */
    async sendAndWaitForEcho(text: string) {
      await chat.call('send', { text })
      await expect.poll(() => getReplies().at(-1)).toContain(text)
      await waitUntilIdle()
    },
    /** Sends a message, waits for its turn to end, and returns the last reply. */
    async runTurn(text: string) {
      const replyCount = getReplies().length
      await chat.call('send', { text })
      await expect.poll(() => getReplies().length).toBeGreaterThan(replyCount)
      await waitUntilIdle()
      return getReplies().at(-1)
    },
    /** Sets an idle timeout that has already elapsed. Resolves once `observed.state` reflects the result. */
    async expireIdleTimeout() {
      await host.page
        .getService<typeof settingsService>('settings')
        .call('set', { path: 'chat.idleMinutes', value: 1e-6 })
      // The host reconciles the process during `set`, and publishes the state before it replies to a later call.
      await chat.call('load')
    },
    /** Resolves to the pid of the single warm process, once it differs from `excludedPid`. */
    waitForWarmPid: (excludedPid?: number) =>
      waitUntil('a warm claude process', () => {
        const processes = listClaudeProcesses(sandbox)
        return observed.state?.process === 'warm' && processes.length === 1 && processes[0]!.pid !== excludedPid
          ? processes[0]!.pid
          : 0
      }),
    /** Responds to the head prompt, retrying until its input guard has elapsed. */
    async answerPrompt(response: PromptResponse) {
      const prompt = await waitUntil('a request', () => observed.head)
      await waitUntil('the answer to be accepted', () =>
        permissions.call('answer', { id: prompt.id, answer: response }).then(
          () => true,
          (error) => (error.code === 'too_early' ? false : Promise.reject(error)),
        ),
      )
      await waitUntil('the request to leave the queue', () => observed.head?.id !== prompt.id)
      return prompt
    },
  }
}

/** Returns the body of the last model request as JSON. */
export const getLastRequestBody = (sandbox: Sandbox) => JSON.stringify(sandbox.model.turns.at(-1)!.body)
