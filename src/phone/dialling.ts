import { UserError } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'

const messages = getMessages('phone', 'dialling')

export const isDtmfKey = (key: string): boolean => /^[\d*#]$/.test(key)

export const createKeyNotSentError = (): UserError => new UserError(messages.keyNotSent(), 'line_fault')

export const createStoppedError = (): UserError => new UserError(messages.stopped(), 'stopped')

/**
 * Throws a UserError unless `number` is digits with an optional leading plus. It is inserted into a URL or a SIP
 * header.
 */
export function validateDialNumber(number: string): void {
  if (!/^\+?\d{3,15}$/.test(number)) throw new UserError(messages.invalidNumber(), 'usage')
}
