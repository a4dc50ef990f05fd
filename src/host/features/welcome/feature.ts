import { join } from 'node:path'
import { z } from 'zod'
import { getMessages, getUiLocale } from '../../../common/localization.ts'
import { JsonStore } from '../../../platform/store.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import type { BubbleOptions } from '../../core/desktop/message-bubble.ts'
import { openLink } from '../../core/desktop/open-external.ts'

const messages = getMessages('welcome', 'feature')

interface WelcomeDependencies {
  sessions: {
    readonly connected: boolean
    readonly isConnectedElsewhere: boolean
    connect(): unknown
    listAgentNames(): Promise<string[]>
  }
  terminal: { open(): unknown }
  /** Returns the `claude` check and, if that passes, the `sign-in` check. */
  checkClaude(): Promise<CheckResult[]>
}

const welcomeSchema = z.object({ done: z.boolean().default(false) })

/**
 * Creates the first-run flow: a greeting, the `claude` checks, and a prompt to watch terminal sessions. It repeats at
 * each start until the checks pass.
 */
export function createWelcome(
  core: Pick<HostCore, 'paths' | 'settings' | 'bubble' | 'petMood'>,
  { sessions, terminal, checkClaude }: WelcomeDependencies,
): Feature {
  const store = new JsonStore(join(core.paths.home, 'welcome.json'), 1, welcomeSchema)
  const showBubble = (options: BubbleOptions): void =>
    void core.bubble.show({ id: 'welcome', title: messages.hello(), sticky: true, ...options })
  const showReadyBubble = (): void =>
    showBubble({ text: messages.ready(), sticky: false, title: sessions.connected ? undefined : messages.hello() })
  const showReloadHint = (): void =>
    showBubble({
      title: undefined,
      text: messages.reloadHint(),
      actions: [{ label: messages.gotIt(), run: showReadyBubble }],
    })

  async function showGreeting(): Promise<void> {
    const [claudeCheck, signInCheck] = await checkClaude()
    const chainActions = (first: () => unknown, next: () => unknown) => async (): Promise<unknown> => {
      await first()
      return next()
    }
    const checkAgainAction = { label: messages.checkAgain(), run: showGreeting }
    if (!claudeCheck?.ok) {
      return showBubble({
        text: messages.notInstalled(),
        actions: [
          {
            label: messages.install(),
            run: chainActions(() => openLink('https://claude.com/claude-code'), showGreeting),
          },
          checkAgainAction,
        ],
      })
    }
    if (!signInCheck?.ok)
      return showBubble({
        text: messages.signedOut(),
        actions: [
          { label: messages.signIn(), run: chainActions(() => terminal.open(), showGreeting) },
          checkAgainAction,
        ],
      })
    store.write({ done: true })
    if (sessions.connected || sessions.isConnectedElsewhere) return showReadyBubble()
    showBubble({
      text: messages.connectPrompt({
        agents: new Intl.ListFormat(getUiLocale()).format(await sessions.listAgentNames()),
      }),
      actions: [
        { label: messages.watch(), run: chainActions(() => sessions.connect(), showReloadHint) },
        { label: messages.later(), run: showReadyBubble },
      ],
    })
  }

  return {
    start() {
      if (store.read().done) return
      core.petMood.emitReaction('wave')
      // Not awaited, so that the `claude` checks do not delay startup.
      void showGreeting()
    },
  }
}
