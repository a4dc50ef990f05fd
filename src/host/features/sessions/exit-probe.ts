import { dispose, toDisposable } from '../../../common/disposable.ts'
import { isRunning } from '../../../platform/processes.ts'
import { isActive, isWaitingForUser } from '../../../protocol/session-status.ts'
import type { SessionCard } from '../../../protocol/sessions.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'
import type { LiveSettings } from '../../core/settings/live-settings.ts'
import type { SessionListModel } from './list-model.ts'
import { findJumpTarget } from './terminals.ts'

const PROBE_INTERVAL_MS = 5_000

/** Detects the exit of an idle session whose row depends on its being live. Agents probe only their active sessions. */
export function probeIdleSessions(
  settings: Pick<LiveSettings, 'current'>,
  model: SessionListModel,
  monitor: SessionMonitor,
): Disposable {
  const needsProbe = (card: SessionCard): boolean =>
    card.canJump &&
    !card.dismissed &&
    !isActive(card.status) &&
    (isWaitingForUser(card) || settings.current.sessions.cards === 'open')
  let timer: NodeJS.Timeout | undefined

  function scheduleProbe(): void {
    if (!timer && model.cards.some(needsProbe)) timer = setTimeout(probeProcesses, PROBE_INTERVAL_MS).unref()
  }

  function probeProcesses(): void {
    timer = undefined
    const targets = model.cards.filter(needsProbe).flatMap((card) => findJumpTarget(monitor, card) ?? [])
    if (targets.some(({ pid }) => !isRunning({ pid }))) void model.refresh()
    scheduleProbe()
  }

  const subscription = model.changed.on(scheduleProbe)
  return toDisposable(() => {
    dispose(subscription)
    clearTimeout(timer)
  })
}
