import { html } from 'lit'
import type { BubbleCard } from '../common/parts.ts'
import './session-cards.ts'

export const sessionsCard: BubbleCard = { render: () => html`<bori-session-cards></bori-session-cards>` }
