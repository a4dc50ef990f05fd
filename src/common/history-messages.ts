import { getMessages } from './localization.ts'

export const queryMessages = getMessages('history', 'shared')
