import { html } from 'lit'
import type { BubbleCard } from '../common/parts.ts'
import './message-bubble.ts'

export const messageCard: BubbleCard = { render: () => html`<bori-message-bubble></bori-message-bubble>` }
