import { html } from 'lit'
import { getMessages } from '../../common/localization.ts'
import { UI_LOCALES } from '../../protocol/locales.ts'
import type { SettingsSection } from '../common/parts.ts'
import './check-list.ts'
import { renderHotkeyField, renderSelectField, renderToggleField } from './fields.ts'

const messages = getMessages('settings', 'general')

const localeNames = Object.fromEntries(UI_LOCALES.map(({ id, nativeName }) => [id, nativeName]))

export const generalSettingsSection: SettingsSection = {
  title: messages.general,
  render: ({ language, theme, doNotDisturb, startAtLogin }) => [
    renderSelectField('language', language, messages.language(), { auto: messages.system(), ...localeNames }),
    renderSelectField('theme', theme, messages.theme(), {
      auto: messages.system(),
      light: messages.light(),
      dark: messages.dark(),
    }),
    renderToggleField('doNotDisturb', doNotDisturb, messages.doNotDisturb(), { hint: messages.doNotDisturbHint() }),
    renderToggleField('startAtLogin', startAtLogin, messages.startAtLogin()),
  ],
}

export const hotkeysSettingsSection: SettingsSection = {
  title: messages.hotkeys,
  render: ({ hotkeys }) => [
    renderHotkeyField('hotkeys.chat', hotkeys.chat, messages.chat()),
    renderHotkeyField('hotkeys.quickAsk', hotkeys.quickAsk, messages.quickAsk()),
    renderHotkeyField('hotkeys.capture', hotkeys.capture, messages.capture()),
    renderHotkeyField('hotkeys.hide', hotkeys.hide, messages.hide()),
    renderHotkeyField('hotkeys.nextSession', hotkeys.nextSession, getMessages('sessions', 'settings').nextSession()),
    renderHotkeyField('hotkeys.allow', hotkeys.allow, messages.allow(), { hint: messages.promptHotkeyHint() }),
    renderHotkeyField('hotkeys.deny', hotkeys.deny, messages.deny(), { hint: messages.promptHotkeyHint() }),
  ],
}

export const healthSettingsSection: SettingsSection = {
  title: messages.health,
  render: () => html`<bori-check-list></bori-check-list>`,
}
