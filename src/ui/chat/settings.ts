import { getMessages } from '../../common/localization.ts'
import type { SettingsSection } from '../common/parts.ts'
import { renderNumberField, renderSelectField, renderTextField } from '../settings/fields.ts'
import { chatClient } from './service.ts'
import { getModeLabels, getModelChoices } from './session-bar.ts'

const messages = getMessages('chat', 'settings')

export const chatSettingsSection: SettingsSection = {
  title: messages.title,
  render: ({ chat: { model, folder: directory, brain, permissionMode, idleMinutes, warmProcesses } }) => [
    renderSelectField('chat.model', model, messages.model(), getModelChoices({ model }).labels, {
      hint: messages.defaultsHint(),
    }),
    renderSelectField('chat.permissionMode', permissionMode, messages.mode(), getModeLabels()),
    renderTextField(
      (value) => chatClient.call('setDirectory', { directory: value, isDefault: true }),
      directory,
      messages.directory(),
      {
        hint: messages.directoryHint(),
        placeholder: messages.directoryPlaceholder(),
      },
    ),
    renderTextField('chat.brain', brain, messages.brain(), {
      hint: messages.brainHint(),
      placeholder: messages.brainPlaceholder(),
    }),
    renderNumberField('chat.idleMinutes', idleMinutes, messages.idleTimeout(), {
      hint: messages.idleTimeoutHint(),
      min: 1,
    }),
    renderNumberField('chat.warmProcesses', warmProcesses, messages.warmProcesses(), {
      hint: messages.warmProcessesHint(),
      min: 1,
      max: 8,
    }),
  ],
}
