import { getMessages } from '../../common/localization.ts'

export const voiceMessages = getMessages('voice', 'ui')
