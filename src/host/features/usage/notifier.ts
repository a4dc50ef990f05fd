import { join } from 'node:path'
import { z } from 'zod'
import { getMessages } from '../../../common/localization.ts'
import { formatQuotaSource, formatResetTime, formatWindowName } from '../../../common/usage-format.ts'
import { JsonStore } from '../../../platform/store.ts'
import type { AgentQuota } from '../../../protocol/usage.ts'
import type { HostCore } from '../../core/core.ts'
import { type QuotaNotice, selectNotices } from './notices.ts'

const messages = getMessages('usage', 'notices')

/** Timers do not advance while the computer sleeps, so a long wait is split. */
const MAX_TIMER_MS = 5 * 60_000

const storeSchema = z.object({
  warned: z
    .array(
      z.object({
        agent: z.string(),
        profile: z.string().optional(),
        window: z.string(),
        resetsAt: z.number().nullable(),
      }),
    )
    .default([]),
})

type NotifierCore = Pick<HostCore, 'paths' | 'log' | 'settings' | 'bubble' | 'desktop'>

/** Shows the notices of `selectNotices`, each once across restarts. Do not disturb postpones them. */
export class QuotaNotifier implements Disposable {
  readonly #core: NotifierCore
  readonly #store: JsonStore<typeof storeSchema>
  readonly #subscription: Disposable
  #quota: AgentQuota[] = []
  #timer: NodeJS.Timeout | undefined

  constructor(core: NotifierCore) {
    this.#core = core
    this.#store = new JsonStore(join(core.paths.home, 'usage.json'), 1, storeSchema)
    this.#subscription = core.settings.changed.on(() => this.update(this.#quota))
  }

  update(quota: AgentQuota[]): void {
    this.#quota = quota
    clearTimeout(this.#timer)
    if (quota.length === 0 || this.#core.settings.current.doNotDisturb) return
    try {
      const now = Date.now()
      const previous = this.#store.read().warned
      const { notices, warned } = selectNotices(quota, previous, now)
      if (JSON.stringify(warned) !== JSON.stringify(previous)) this.#store.write({ warned })
      for (const notice of notices) this.#showNotice(notice, now)
      const delaysMs = warned.flatMap(({ resetsAt }) => (resetsAt !== null && resetsAt > now ? resetsAt - now : []))
      if (delaysMs.length > 0) this.#timer = setTimeout(() => this.update(quota), Math.min(MAX_TIMER_MS, ...delaysMs))
    } catch (error) {
      this.#core.log('failed to update quota notices', { error })
    }
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer)
    this.#subscription[Symbol.dispose]()
  }

  #showNotice({ kind, usage }: QuotaNotice, now: number): void {
    const { agent, profile, window, percent, resetsAt } = usage
    const values = {
      source: formatQuotaSource(usage),
      window,
      label: formatWindowName(window),
      percent: Math.floor(percent),
    }
    const resetText =
      kind === 'nearLimit' && resetsAt ? ` ${messages.resetsAt({ time: formatResetTime(resetsAt, now) })}` : ''
    this.#core.bubble.show({
      // The reset replaces a warning that is still displayed.
      id: `quota/${agent}/${profile}/${window}`,
      text: messages[kind](values) + resetText,
      // Each notice is shown once, so it must not expire unseen.
      sticky: true,
      actions: [{ label: messages.open(), run: () => this.#core.desktop.openPanel('sessions') }],
    })
  }
}
