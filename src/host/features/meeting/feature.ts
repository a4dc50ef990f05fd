import { dispose } from '../../../common/disposable.ts'
import { getMessages } from '../../../common/localization.ts'
import { getCenter, intersectRectangles } from '../../../common/screens.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { bindSettingHotkey } from '../../core/desktop/setting-hotkey.ts'
import { type HideEvent, type HideState, reduceHideState } from './hide-state.ts'
import { collectSummary, type SummarySources } from './summary.ts'

const messages = getMessages('meeting', 'feature')

const DURATION_CHOICES_MINUTES = [30, 60, 120]
/** Timers pause during system sleep, so the wall clock is read at least this often. */
const CLOCK_CHECK_INTERVAL_MS = 30_000

type CoreSubset = Pick<HostCore, 'settings' | 'desktop' | 'hotkeys' | 'menu' | 'bubble' | 'permissions'>

/** Hides the pet, its bubbles, the panel and all sound: on request, for a time, or under a full-screen window. */
export function createMeeting(
  core: CoreSubset,
  dependencies: SummarySources & { voice: { mute(): Disposable } },
): Feature {
  const { settings, desktop, hotkeys, menu, bubble } = core
  let state: HideState = { isUnderFullScreen: false }
  let whileHidden: DisposableStack | undefined
  let clockTimer: NodeJS.Timeout | undefined

  function dispatchEvent(event: HideEvent): void {
    state = reduceHideState(state, event)
    const { reason } = state
    clearTimeout(clockTimer)
    if (reason?.kind === 'user' && reason.untilMs !== undefined) {
      const delayMs = Math.min(reason.untilMs - Date.now(), CLOCK_CHECK_INTERVAL_MS)
      clockTimer = setTimeout(() => dispatchEvent({ kind: 'clock', nowMs: Date.now() }), delayMs).unref()
    }
    if (desktop.isPetHidden !== Boolean(reason)) desktop.setPetHidden(Boolean(reason))
  }

  function hideForMinutes(minutes: number): void {
    if (desktop.isPanelOpen) desktop.closePanel()
    dispatchEvent({ kind: 'hide', untilMs: minutes > 0 ? Date.now() + minutes * 60_000 : undefined })
  }

  function offerDurations(): void {
    const key = settings.current.hotkeys.hide
    const text = key && !hotkeys.rejectedKeys.has(key) ? messages.returnByHotkey({ key }) : messages.returnByCommand()
    const actions = [...DURATION_CHOICES_MINUTES, 0].map((minutes) => ({
      label: messages.duration({ minutes }),
      run: () => hideForMinutes(minutes),
    }))
    bubble.show({ id: 'meeting', title: messages.question(), text, actions })
  }

  /** The menu, the panel and a second `bori` also hide and show the pet. */
  function followDesktop(): void {
    if (desktop.isPetHidden === Boolean(whileHidden)) return
    if (desktop.isPetHidden !== Boolean(state.reason)) dispatchEvent({ kind: desktop.isPetHidden ? 'hide' : 'show' })
    const previous = whileHidden
    whileHidden = desktop.isPetHidden ? new DisposableStack() : undefined
    whileHidden?.use(dependencies.voice.mute())
    whileHidden?.use(collectSummary(core, dependencies))
    // Deferred, so that the summary counts the messages that other features release when the pet returns.
    if (previous) setImmediate(() => dispose(previous))
  }

  function followFullScreen(): void {
    const bounds = settings.current.meeting.hideUnderFullScreen ? desktop.fullScreenBounds : undefined
    const center = { ...getCenter(desktop.petBounds, desktop.petBounds), width: 1, height: 1 }
    dispatchEvent({ kind: 'fullScreen', isUnderFullScreen: Boolean(bounds && intersectRectangles(bounds, center)) })
  }

  desktop.changed.on(followDesktop)
  menu.addGroup(80, () =>
    desktop.isPetHidden ? [] : [{ id: 'meeting', label: messages.menuItem(), run: offerDurations }],
  )

  return {
    start() {
      const toggleHidden = (): void =>
        desktop.isPetHidden ? dispatchEvent({ kind: 'show' }) : hideForMinutes(settings.current.meeting.minutes)
      bindSettingHotkey(core, (values) => values.hotkeys.hide, toggleHidden)
      for (const event of [desktop.fullScreenChanged, settings.changed]) event.on(followFullScreen)
      followFullScreen()
    },
  }
}
