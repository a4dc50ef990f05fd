import { html } from 'lit'
import { AUDIO_PLAYERS, AUDIO_RECORDERS } from '../../protocol/voice-providers.ts'
import { desktopClient } from '../common/host.ts'
import type { SettingsSection } from '../common/parts.ts'
import { renderHotkeyField, renderSelectField, renderToggleField } from '../settings/fields.ts'
import { voiceMessages } from './messages.ts'

function getProgramLabels(names: readonly string[]): Record<string, string> {
  return { auto: voiceMessages.automatic(), ...Object.fromEntries(names.map((name) => [name, name])) }
}

export const voiceSection: SettingsSection = {
  title: voiceMessages.title,
  render: ({ audio }) => [
    html`<div class="field">
      <span class="grow">${voiceMessages.providers()}<span class="muted small">${voiceMessages.providersHint()}</span></span>
      <button @click=${() => desktopClient.call('openPanel', { page: 'voice' })}>${voiceMessages.setUp()}</button>
    </div>`,
    renderToggleField('audio.tts.autoSpeak', audio.tts.autoSpeak, voiceMessages.autoSpeak(), {
      hint: voiceMessages.autoSpeakHint(),
    }),
    renderHotkeyField('audio.hotkey', audio.hotkey, voiceMessages.hotkey(), { hint: voiceMessages.hotkeyHint() }),
    renderSelectField('audio.player', audio.player, voiceMessages.player(), getProgramLabels(AUDIO_PLAYERS)),
    renderSelectField('audio.recorder', audio.recorder, voiceMessages.recorder(), getProgramLabels(AUDIO_RECORDERS)),
  ],
}
