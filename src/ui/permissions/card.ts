import { html } from 'lit'
import type { BubbleCard } from '../common/parts.ts'
import './inbox-card.ts'

export const permissionsCard: BubbleCard = { render: () => html`<bori-inbox></bori-inbox>` }
