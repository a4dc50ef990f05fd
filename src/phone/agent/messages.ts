import { getMessages, type Messages } from '../../common/localization.ts'
import type { CallEndReason, KeyPressReason } from './types.ts'

export const keyReasonMessages: Messages<KeyPressReason> = getMessages('phone', 'keyReason')

export const endReasonMessages: Messages<CallEndReason> = getMessages('phone', 'endReason')
