import type { TargetStatus } from '../protocol/phone.ts'
import { getMessages } from './localization.ts'

/** Formats a Korean phone number with hyphens. Returns any other `number` unchanged. */
export function formatPhoneNumber(number: string): string {
  const national = number.replace(/^\+82(?=1[5-8]\d{6}$)/, '').replace(/^\+82(?=\d{8,10}$)/, '0')
  const match = /^(02|0\d\d)(\d{3,4})(\d{4})$|^(1[5-8]\d\d)(\d{4})$/.exec(national)
  return match ? match.slice(1).filter(Boolean).join('-') : number
}

export const outcomeLabels = getMessages('phone', 'format')

/** Whether `outcome` is an opt-out, either confirmed in the call or reported by the user. */
export function isOptOut(outcome: string | undefined): boolean {
  return outcome === 'unsubscribed' || outcome === 'already' || outcome === 'self-reported'
}

/** Formats the origin of an ad as `advertiser (sender)`, omitting an empty or duplicate value. */
export function formatAdvertiser({ advertiser, sender }: { advertiser: string; sender: string }): string {
  if (!advertiser || advertiser === sender) return formatPhoneNumber(sender)
  return sender ? `${advertiser} (${formatPhoneNumber(sender)})` : advertiser
}

/** Whether a target needs a call: it has no opt-out, or its ads went on after one. */
export function isPending({ optOutStatus }: Pick<TargetStatus, 'optOutStatus'>): boolean {
  return !isOptOut(optOutStatus?.outcome) || optOutStatus?.stillSending === true
}
