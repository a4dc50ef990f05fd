import type { CallTermination } from '../line.ts'
import { messages } from './messages.ts'

// A response's reason phrase is untrusted text, so messages include only the status code.

export function formatRegistrationError(status: number): string {
  return [401, 403, 404, 407].includes(status) ? messages.accountRejected({ status }) : messages.failed({ status })
}

/** Maps the `status` (300 or higher) of a final INVITE response to a termination. */
export function toCallTermination(status: number, isRegistered = true): CallTermination {
  if ([486, 600, 603].includes(status)) return { reason: 'busy' }
  if ([408, 480, 487].includes(status)) return { reason: 'no-answer' }
  const hint = !isRegistered && [401, 403, 407].includes(status) ? ` ${messages.mayNeedRegistration()}` : ''
  return { reason: 'fault', detail: formatCallError(status) + hint }
}

function formatCallError(status: number): string {
  if (status < 400) return messages.redirected({ status })
  if ([401, 407].includes(status)) return messages.accountRejected({ status })
  if ([402, 403].includes(status)) return messages.forbidden({ status })
  if ([404, 410, 484, 604].includes(status)) return messages.unknownNumber({ status })
  if ([415, 488, 606].includes(status)) return messages.noCodec()
  return messages.failed({ status })
}
