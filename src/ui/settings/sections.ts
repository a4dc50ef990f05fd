import type { SettingsSectionId } from '../../protocol/panel.ts'
import { chatSettingsSection } from '../chat/settings.ts'
import type { SettingsSection } from '../common/parts.ts'
import { historySection } from '../history/settings.ts'
import { linesSettingsSection } from '../lines/settings.ts'
import { meetingSettingsSection } from '../meeting/settings.ts'
import { petSettingsSection } from '../pet/settings.ts'
import { phoneSettingsSection } from '../phone/settings.ts'
import { sessionsSection } from '../sessions/settings.ts'
import { storageSection } from '../storage/settings.ts'
import { vaultSection } from '../vault/settings.ts'
import { voiceSection } from '../voice/settings.ts'
import { generalSettingsSection, healthSettingsSection, hotkeysSettingsSection } from './general.ts'

/** The settings page's sections, in display order. */
export const settingsSections: Record<SettingsSectionId, SettingsSection> = {
  general: generalSettingsSection,
  pet: petSettingsSection,
  chat: chatSettingsSection,
  sessions: sessionsSection,
  meeting: meetingSettingsSection,
  voice: voiceSection,
  phone: phoneSettingsSection,
  lines: linesSettingsSection,
  history: historySection,
  vault: vaultSection,
  storage: storageSection,
  hotkeys: hotkeysSettingsSection,
  health: healthSettingsSection,
}
