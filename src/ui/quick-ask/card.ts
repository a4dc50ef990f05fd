import { html } from 'lit'
import type { BubbleCard } from '../common/parts.ts'
import './quick-ask.ts'

export const quickAskCard: BubbleCard = { render: () => html`<bori-quick-ask></bori-quick-ask>` }
