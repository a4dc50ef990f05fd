import { html } from 'lit'
import type { BubbleCard } from '../common/parts.ts'
import { liveCallClient, phoneClient } from './service.ts'

// The element's module is loaded only when there is state to display.
phoneClient.watch(({ batch, isAwaitingOwnNumber, answer }) => {
  if (batch || isAwaitingOwnNumber || answer) void import('./call-card.ts')
})
liveCallClient.watch(({ speechSetup }) => speechSetup && import('./call-card.ts'))

export const phoneCard: BubbleCard = { render: () => html`<bori-call hidden></bori-call>` }
