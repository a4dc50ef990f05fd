import { scheduleLabels } from '../../../common/schedule-labels.ts'
import type { HostCore } from '../../core/core.ts'
import type { BubbleOptions } from '../../core/desktop/message-bubble.ts'
import { formatJobTitle, formatTimestamp } from './describe.ts'
import { messages } from './messages.ts'
import type { Scheduler } from './scheduler.ts'
import type { JobRun } from './store.ts'
import { getSystemTime, MINUTE_MS } from './trigger.ts'

const SNOOZE_MINUTES = 10
/** A bubble scrolls to the end of a long text, so reports are truncated to keep their start visible. */
const MAX_BUBBLE_REPORT_LENGTH = 320

/** Shows a message bubble for every run that the user has not dismissed. Do not disturb defers them. */
export class RunAnnouncer {
  readonly #shownRunIds = new Set<string>()
  readonly #core: Pick<HostCore, 'bubble' | 'petMood' | 'settings' | 'desktop'>
  readonly #scheduler: Scheduler
  readonly #openRun: (id: string) => Promise<void>

  constructor(
    core: Pick<HostCore, 'bubble' | 'petMood' | 'settings' | 'desktop'>,
    scheduler: Scheduler,
    openRun: (id: string) => Promise<void>,
  ) {
    this.#core = core
    this.#scheduler = scheduler
    this.#openRun = openRun
  }

  update(): void {
    const { bubble, petMood, settings } = this.#core
    this.#scheduler.markRead([...this.#shownRunIds].filter((id) => !bubble.isShowing(id)))
    const unreadRuns = settings.current.doNotDisturb ? [] : this.#scheduler.runs.filter((run) => run.unseen)
    for (const id of this.#shownRunIds) {
      if (unreadRuns.some((run) => run.id === id)) continue
      this.#shownRunIds.delete(id)
      bubble.dismiss(id)
    }
    for (const run of unreadRuns.filter(({ id }) => !this.#shownRunIds.has(id)).reverse()) {
      this.#shownRunIds.add(run.id)
      bubble.show({ ...this.#createBubbleOptions(run), id: run.id, sticky: true })
      petMood.emitReaction(run.kind === 'reminder' ? 'wave' : run.outcome === 'done' ? 'celebrate' : 'fail')
    }
  }

  #createBubbleOptions(run: JobRun): BubbleOptions {
    const time = getSystemTime()
    const formatTitle = (title: string): string =>
      run.missed ? messages.lateTitle({ title, time: formatTimestamp(run.missed, time) }) : title
    if (run.kind === 'reminder') {
      const actions = [
        { label: messages.done(), run: () => this.update() },
        { label: messages.snooze({ minutes: SNOOZE_MINUTES }), run: () => this.#snooze(run) },
      ]
      return { title: formatTitle(scheduleLabels.reminder()), text: run.text, actions }
    }
    const title = formatJobTitle(run.text)
    const openLog = { label: messages.openLog(), run: () => this.#core.desktop.openPanel('schedule', run.id) }
    if (run.outcome !== 'done') return { title: messages.failedTitle({ title }), text: run.report, actions: [openLog] }
    const characters = [...run.report]
    return {
      title: formatTitle(title),
      text:
        characters.length > MAX_BUBBLE_REPORT_LENGTH
          ? `${characters.slice(0, MAX_BUBBLE_REPORT_LENGTH).join('')}…`
          : run.report,
      markdown: true,
      actions: [openLog, { label: messages.openChat(), run: () => this.#openRun(run.id) }],
    }
  }

  #snooze({ id, text }: JobRun): void {
    const now = Date.now()
    const when = { kind: 'instant', at: now + SNOOZE_MINUTES * MINUTE_MS } as const
    try {
      this.#scheduler.add({ kind: 'reminder', text, since: now, when })
    } catch (error) {
      // If the snoozed reminder cannot be saved, its bubble is shown again.
      this.#shownRunIds.delete(id)
      this.update()
      throw error
    }
  }
}
