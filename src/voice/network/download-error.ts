import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { ChecksumError } from './download.ts'
import { describeNetworkError } from './proxy.ts'
import { HttpError } from './retry.ts'

const errorMessages = getMessages('voice', 'downloadError')

const REJECTION_STATUSES = [401, 403, 404, 410, 451]

function classifyError(error: unknown): keyof typeof errorMessages {
  if (error instanceof ChecksumError) return 'corrupt'
  if (error instanceof HttpError && error.isRetryable) return 'busy'
  if (error instanceof HttpError && REJECTION_STATUSES.includes(error.status)) return 'rejected'
  return error instanceof Error && 'syscall' in error ? 'disk' : 'unreachable'
}

/**
 * Converts a download `error` to a `UserError` with code `KIND_REASON`. `values.remediation` is shown if the server
 * rejected the request.
 */
export function createDownloadError(
  kind: 'model' | 'runtime',
  error: unknown,
  values: Record<'name' | 'server' | 'directory' | 'remediation', string>,
): UserError {
  if (error instanceof UserError) return error
  const reason = classifyError(error)
  const minutes = Math.ceil(((error instanceof HttpError && error.retryAfterMs) || 1) / 60_000)
  return new UserError(
    errorMessages[reason]({ ...values, minutes, cause: describeNetworkError(error) }),
    `${kind}_${reason}`,
  )
}
