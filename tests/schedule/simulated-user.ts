import { expect } from 'vitest'
import type { HostClient } from '../../src/common/client.ts'
import type { BubbleMessage, bubbleService } from '../../src/protocol/bubble.ts'
import type { PermissionPrompt, permissionsService } from '../../src/protocol/permissions.ts'
import { waitUntil } from '../kit/processes.ts'

/** Subscribes to the permission and message bubbles of `page`, and returns methods that act on them as the user. */
export async function createSimulatedUser(page: HostClient) {
  const permissions = page.getService<typeof permissionsService>('permissions')
  const bubble = page.getService<typeof bubbleService>('bubble')
  const state: { head?: PermissionPrompt; message?: BubbleMessage; isSubscribed?: true } = {}
  bubble.watch(({ messages }) => Object.assign(state, { message: messages[0] }))
  permissions.watch(({ head }) => Object.assign(state, { head, isSubscribed: true }))
  await waitUntil('the bubbles', () => state.isSubscribed)
  return {
    state,
    /** Answers the next permission prompt with `choice`, and returns that prompt. */
    async answer(choice: 'allow' | 'deny') {
      const prompt = await waitUntil('a prompt', () => state.head)
      const send = () =>
        permissions.call('answer', { id: prompt.id, answer: { choice } }).then(
          () => 'accepted',
          (error) => error.code,
        )
      await expect.poll(send).toBe('accepted')
      await waitUntil('the prompt to close', () => state.head?.id !== prompt.id)
      return prompt
    },
    waitForMessage: (text: string) =>
      waitUntil(`a bubble with “${text}”`, () => (state.message?.text.includes(text) ? state.message : undefined)),
    clickAction: (message: BubbleMessage, label?: string) =>
      bubble.call('dismiss', { id: message.id, action: label ? message.actions.indexOf(label) : undefined }),
  }
}
