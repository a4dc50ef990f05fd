import { html } from 'lit'
import { live } from 'lit/directives/live.js'
import { getMessages } from '../../common/localization.ts'
import { PET_WIDTH_POINTS } from '../../protocol/pet-limits.ts'
import { desktopClient } from '../common/host.ts'
import type { SettingsSection } from '../common/parts.ts'
import type { CommitHandler } from '../settings/editable.ts'
import { renderEditableField, renderToggleField } from '../settings/fields.ts'
import { setSetting } from '../settings/service.ts'
import { playSoundEffect } from './sound-effects.ts'

const messages = getMessages('pet', 'settings')

export function renderSizeField(size: number): unknown {
  const renderSlider = (commit: CommitHandler<number>): unknown =>
    html`<input type="range" min=${PET_WIDTH_POINTS.min} max=${PET_WIDTH_POINTS.max} step="12" .value=${live(String(size))} @change=${(event: Event) => commit((event.target as HTMLInputElement).valueAsNumber, event)} />`
  return renderEditableField('pet.size', size, messages.size(), renderSlider, {
    hint: `${Math.round((size / PET_WIDTH_POINTS.default) * 100)}%`,
  })
}

function setSoundEffectsEnabled(isEnabled: boolean): unknown {
  if (isEnabled) playSoundEffect('attention')
  return setSetting('pet.sounds', isEnabled)
}

export const petSettingsSection: SettingsSection = {
  title: messages.title,
  render: ({ pet }) => [
    html`<div class="field">
      <span class="grow">${messages.choosePet()}</span>
      <button @click=${() => desktopClient.call('openPanel', { page: 'pets' })}>${messages.openGallery()}</button>
    </div>`,
    renderSizeField(pet.size),
    renderToggleField('pet.pinned', pet.pinned, messages.pinned(), { hint: messages.pinnedHint() }),
    renderToggleField('pet.reduceMotion', pet.reduceMotion, messages.reduceMotion(), {
      hint: messages.reduceMotionHint(),
    }),
    renderToggleField(setSoundEffectsEnabled, pet.sounds, messages.sounds(), { hint: messages.soundsHint() }),
  ],
}
