import { getMessages } from '../../common/localization.ts'

export const connectionMessages = getMessages('android', 'connection')
export const inboxMessages = getMessages('android', 'inbox')
export const callMessages = getMessages('android', 'call')
