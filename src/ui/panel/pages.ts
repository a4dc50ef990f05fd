import type { PageId } from '../../protocol/panel.ts'
import { androidPage } from '../android/page.ts'
import { chatPage } from '../chat/chat-page.ts'
import type { PanelPage } from '../common/parts.ts'
import { connectorsPage } from '../connectors/page.ts'
import { historyPage } from '../history/page.ts'
import { iphonePage } from '../lines/page.ts'
import { petsPage } from '../pet/page.ts'
import { adsPage } from '../phone/page.ts'
import { schedulePage } from '../schedule/page.ts'
import { sessionsPage } from '../sessions/page.ts'
import { settingsPage } from '../settings/page.ts'
import { notePage } from '../vault/page.ts'
import { voicePage } from '../voice/page.ts'

/** The panel's pages, in navigation order. */
export const panelPages: Record<PageId, PanelPage> = {
  chat: chatPage,
  sessions: sessionsPage,
  history: historyPage,
  ads: adsPage,
  schedule: schedulePage,
  connectors: connectorsPage,
  pets: petsPage,
  voice: voicePage,
  settings: settingsPage,
  android: androidPage,
  iphone: iphonePage,
  note: notePage,
}
