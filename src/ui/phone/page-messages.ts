import { getMessages, type Messages } from '../../common/localization.ts'
import type { DeviceInboxId } from '../../protocol/phone.ts'

export const inboxButtonLabels: Messages<DeviceInboxId> = {
  ...getMessages('phone', 'inboxButtonLabels'),
  ...getMessages('android', 'inboxButtonLabels'),
}

export const messages = getMessages('phone', 'page')
export const listMessages = getMessages('ads', 'list')
export const statusMessages = getMessages('ads', 'status')
