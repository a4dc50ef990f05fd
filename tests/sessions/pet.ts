import { expect } from 'vitest'
import type { permissionsService } from '../../src/protocol/permissions.ts'
import type { sessionsService } from '../../src/protocol/sessions.ts'
import { startHost } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import type { Sandbox } from '../kit/sandbox.ts'
import { isHookListenerReady } from './hook-command.ts'

export type Pet = Awaited<ReturnType<typeof startPet>>

/** Starts a host, and subscribes to its states as its pages would. */
export async function startPet(sandbox: Sandbox) {
  const host = await startHost(sandbox)
  const permissions = host.page.getService<typeof permissionsService>('permissions')
  const sessions = host.page.getService<typeof sessionsService>('sessions')
  const states: Record<string, any> = {}
  const announcements: string[] = []
  const messageIds = new Set<string>()
  for (const name of ['permissions', 'sessions', 'petMood', 'chat', 'bubble']) {
    host.page.getService(name).watch((state: any) => {
      states[name] = state
      for (const { id, title } of name === 'bubble' ? state.messages.toReversed() : []) {
        if (!messageIds.has(id)) announcements.push(title)
        messageIds.add(id)
      }
    })
  }
  await waitUntil('the states', () => states.bubble)
  await waitUntil('the listener', () => isHookListenerReady(sandbox, host.child.pid))
  const findCard = async (id: string) => (await sessions.call('list')).sessions.find((session) => session.id === id)
  return {
    ...host,
    sessions,
    states,
    announcements,
    findCard,
    waitForPrompt: () => waitUntil('a bubble', () => states.permissions.head),
    waitForNoPrompt: () => expect.poll(() => states.permissions.pendingCount).toBe(0),
    pollStatus: (id: string) => expect.poll(async () => (await findCard(id))?.status),
    async answer(answer: any) {
      const { id } = await this.waitForPrompt()
      const ignoreTooEarly = (error: any) => (error.code === 'too_early' ? false : Promise.reject(error))
      await waitUntil('the answer', () => permissions.call('answer', { id, answer }).then(() => true, ignoreTooEarly))
      await waitUntil('the next bubble', () => states.permissions.head?.id !== id)
    },
  }
}
