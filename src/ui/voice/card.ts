import { html } from 'lit'
import type { BubbleCard } from '../common/parts.ts'
import './hands-free-card.ts'
import './speaking-card.ts'

export const voiceCard: BubbleCard = {
  render: () => html`<bori-hands-free></bori-hands-free><bori-speaking></bori-speaking>`,
}
