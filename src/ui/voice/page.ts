import { html } from 'lit'
import { AudioLines } from 'lucide'
import type { PanelPage } from '../common/parts.ts'
import { voiceMessages } from './messages.ts'

export const voicePage: PanelPage = {
  navigation: 'secondary',
  icon: AudioLines,
  title: voiceMessages.title,
  load: () => import('./voice-page.ts'),
  render: () => html`<bori-voice></bori-voice>`,
}
