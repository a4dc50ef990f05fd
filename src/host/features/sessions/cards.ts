import type { PetMoodName } from '../../../protocol/pet-mood.ts'
import { isActive, isWaitingForUser, type TerminalSession } from '../../../protocol/session-status.ts'
import type { AgentLabel, SessionCard } from '../../../protocol/sessions.ts'
import type { Settings } from '../../../protocol/settings.ts'
import type { AgentRegistration } from '../../../session/agents/agent.ts'
import { AGENTS } from '../../../session/agents/registry.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'
import { findJumpTarget } from './terminals.ts'

export function getAgentLabel(id: string): AgentLabel {
  const registrations: Record<string, AgentRegistration> = AGENTS
  const { displayName = id, mark = displayName.slice(0, 2) } = registrations[id] ?? {}
  return { id, displayName, mark }
}

export function createCard(monitor: SessionMonitor, session: TerminalSession): SessionCard {
  const { unreadAt = 0, dismissedAt = 0 } = monitor.flags.get(session)
  const agent = monitor.agents.get(session.agent)
  return {
    ...session,
    agentLabel: getAgentLabel(session.agent),
    canJump: findJumpTarget(monitor, session) !== undefined,
    canResume: agent?.getResumeCommand !== undefined,
    hasActivity: session.host === null && agent?.activity !== undefined,
    unread: !isActive(session.status) && unreadAt >= session.since,
    dismissed: dismissedAt >= session.since,
    needsReload: session.reloadCommand !== undefined,
  }
}

/** Omits a deleted session unless it is active, or live with a newer status, since it may request a permission. */
export function listVisibleSessions(monitor: SessionMonitor): TerminalSession[] {
  return monitor.listSessions().filter((session) => {
    const { deletedAt } = monitor.flags.get(session)
    return deletedAt === undefined || isActive(session.status) || (session.live && session.since > deletedAt)
  })
}

const isNotifiable = (card: SessionCard): boolean => !card.headless && !card.dismissed

const isPending = (card: SessionCard): boolean => isActive(card.status) || card.unread || isWaitingForUser(card)

/** Requests come first, then questions, unread sessions, working ones and the rest. */
function getRank(card: SessionCard): number {
  return [card.status === 'waiting_permission', isWaitingForUser(card), card.unread, isPending(card), true].indexOf(
    true,
  )
}

/** Returns the cards to display beside the pet. A card keeps its index until a status changes. */
export function selectPetCards(cards: SessionCard[], filter: Settings['sessions']['cards']): SessionCard[] {
  if (filter === 'off') return []
  return cards
    .filter((card) => isNotifiable(card) && (isPending(card) || (filter === 'open' && card.live)))
    .sort((a, b) => getRank(a) - getRank(b) || a.since - b.since)
}

/** Returns the sessions that wait for the user or are unread, most urgent first. */
export function selectAttentionCards(cards: SessionCard[]): SessionCard[] {
  return selectPetCards(cards, 'active').filter(({ status }) => status !== 'working')
}

/** Returns the mood for the most urgent status in `cards`, and the count of cards that have it. */
export function selectMood(cards: SessionCard[]): { mood?: PetMoodName; count: number } {
  const candidates = cards.filter(isNotifiable)
  const countsByMood: [PetMoodName, number][] = [
    ['needsYou', candidates.filter(({ status }) => status === 'waiting_permission').length],
    ['working', candidates.filter(({ status }) => status === 'working').length],
    ['idle', candidates.filter(({ unread }) => unread).length],
  ]
  const [mood, count = 0] = countsByMood.find(([, cardCount]) => cardCount > 0) ?? []
  return { mood, count }
}
