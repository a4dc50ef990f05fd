import type { BubbleCard } from '../common/parts.ts'
import { permissionsCard } from '../permissions/card.ts'
import { phoneCard } from '../phone/card.ts'
import { quickAskCard } from '../quick-ask/card.ts'
import { sessionsCard } from '../sessions/card.ts'
import { voiceCard } from '../voice/card.ts'
import { messageCard } from './card.ts'

/** The cards of the bubbles window. The first is nearest to the pet. */
export const bubbleCards: readonly BubbleCard[] = [
  quickAskCard,
  permissionsCard,
  messageCard,
  voiceCard,
  phoneCard,
  sessionsCard,
]
