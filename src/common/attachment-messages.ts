import { getMessages } from './localization.ts'

/** One message for each `Reduction`. */
export const reductionMessages = getMessages('attachments', 'shared')
