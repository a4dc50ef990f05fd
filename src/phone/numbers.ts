import { type CountryCode, getCountryCallingCode, parsePhoneNumberFromString } from 'libphonenumber-js/core'
import metadata from 'libphonenumber-js/max/metadata'
import { UserError } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import type { TargetSelector } from '../protocol/phone.ts'
import { normalizeMessageText } from './inbox/normalize.ts'

const messages = getMessages('phone', 'numbers')

export interface OwnNumber {
  /** In national format, such as 01012345678. */
  digits: string
  /** In E.164 format, which is the stored form. */
  international: string
  country: CountryCode
}

/**
 * Returns the digits of `input` with any leading plus, or undefined if it has other characters, such as `,` `;` `#`.
 */
function stripNumberFormatting(input: string): string | undefined {
  const stripped = normalizeMessageText(input.slice(0, 100)).replace(/[ ().-]|^\s+|\s+$/g, '')
  return /^\+?\d{1,16}$/.test(stripped) ? stripped : undefined
}

const quoteInput = (input: string): string => JSON.stringify(input.slice(0, 40))

/**
 * Parses the user's phone number and derives its country, which defaults to Korea. Throws a UserError if `input` is
 * invalid.
 */
export function parseOwnNumber(input: string): OwnNumber {
  const stripped = stripNumberFormatting(input) ?? ''
  const koreanDigits = /^(?:\+?820?|0)(10\d{8}|1[16-9]\d{7,8}|70\d{8})$/.exec(stripped)?.[1]
  if (koreanDigits) return { digits: `0${koreanDigits}`, international: `+82${koreanDigits}`, country: 'KR' }
  const parsed = stripped.startsWith('+') ? parsePhoneNumberFromString(stripped, metadata) : undefined
  const country = parsed?.country ?? parsed?.getPossibleCountries()[0]
  if (!parsed?.isPossible() || !country || country === 'KR') {
    throw new UserError(messages.invalidOwnNumber({ number: quoteInput(input) }), 'usage')
  }
  return { digits: parsed.formatNational().replace(/\D/g, ''), international: parsed.number, country }
}

/**
 * Returns the digits to dial. Throws a UserError unless `input` is toll-free in `country`. Every dialled number is
 * validated here.
 */
export function parseTollFreeNumber(input: string, country: CountryCode = 'KR'): string {
  const stripped = stripNumberFormatting(input) ?? ''
  if (country === 'KR') {
    const subscriber = /^(?:\+820?|0)80(\d{7,8})$/.exec(stripped)?.[1]
    if (subscriber) return `080${subscriber}`
    throw new UserError(messages.notKoreanTollFree({ number: quoteInput(input) }), 'usage')
  }
  const parsed = parsePhoneNumberFromString(stripped, country, metadata)
  if (parsed?.countryCallingCode !== getCountryCallingCode(country, metadata) || parsed.getType() !== 'TOLL_FREE') {
    throw new UserError(messages.notTollFree({ number: quoteInput(input), country }), 'usage')
  }
  // North American toll-free calls require the prefix 1, which the national format omits.
  return parsed.countryCallingCode === '1' ? parsed.number.slice(1) : parsed.formatNational().replace(/\D/g, '')
}

export function parseSenderCode(input: string | null | undefined): string | null {
  if (input === null || input === undefined || input.trim() === '') return null
  const code = stripNumberFormatting(input) ?? ''
  if (!/^\d{1,12}$/.test(code)) throw new UserError(messages.invalidCode({ code: quoteInput(input) }), 'usage')
  return code
}

/** Replaces the user's number where none is required: on the practice line and for a QR code. */
export const PLACEHOLDER_OWN_NUMBER = '010-0000-1234'

export function validateTargetSelector(
  { number, code, sender, key }: TargetSelector,
  ownNumber: OwnNumber,
): TargetSelector {
  return { number: parseTollFreeNumber(number, ownNumber.country), code: parseSenderCode(code), sender, key }
}
