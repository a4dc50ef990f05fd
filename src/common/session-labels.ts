import { getDisplayStatus, type SessionSnapshot } from '../protocol/session-status.ts'
import { getMessages } from './localization.ts'

const statusLabels = getMessages('sessions', 'sessionStatusLabels')

const messages = getMessages('sessions', 'labels')

export function formatSessionStatus(session: SessionSnapshot): string {
  const status = getDisplayStatus(session)
  if (session.isUnconfirmed && status === 'working') return messages.mayBeWorking()
  return session.isUnconfirmed && status === 'waiting_permission' ? messages.mayBeWaiting() : statusLabels[status]()
}

/** Formats `now - startedAt` with minute precision, so that a card does not re-render every second. */
export function formatElapsedTime(startedAt: number, now: number): string {
  const minutes = Math.floor((now - startedAt) / 60_000)
  if (minutes < 1) return messages.now()
  if (minutes < 60) return messages.minutes({ count: minutes })
  if (minutes < 24 * 60) return messages.hours({ count: Math.floor(minutes / 60) })
  return messages.days({ count: Math.floor(minutes / (24 * 60)) })
}
