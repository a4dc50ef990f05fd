import { getMessages } from '../../common/localization.ts'
import type { SettingsSection } from '../common/parts.ts'
import { renderNumberField, renderToggleField } from '../settings/fields.ts'

const messages = getMessages('meeting', 'settings')

export const meetingSettingsSection: SettingsSection = {
  title: messages.title,
  render: ({ meeting: { minutes, hideUnderFullScreen } }) => [
    renderNumberField('meeting.minutes', minutes, messages.minutes(), { hint: messages.minutesHint(), min: 0 }),
    renderToggleField('meeting.hideUnderFullScreen', hideUnderFullScreen, messages.fullScreen(), {
      hint: messages.fullScreenHint(),
    }),
  ],
}
