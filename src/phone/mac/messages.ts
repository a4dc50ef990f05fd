import { getMessages } from '../../common/localization.ts'

export const messages = getMessages('lines', 'phoneMac')
