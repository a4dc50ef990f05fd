import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages, type MessageValues } from '../../common/localization.ts'

const messages = getMessages('phone', 'inboxErrors')
const tableMessages = getMessages('ads', 'tableErrors')

export function createScanError(code: keyof typeof messages, values?: MessageValues): UserError {
  return new UserError(messages[code](values), code)
}

export function createTableError(code: keyof typeof tableMessages, values: MessageValues): UserError {
  return new UserError(tableMessages[code](values), code)
}

/** Converts a system or SQLite error into a UserError about `path`. */
export function toScanError(error: unknown, path: string): UserError {
  if (error instanceof UserError) return error
  const code = getErrorCode(error)
  if (code === 'ENOENT' || code === 'ENOTDIR') return createScanError('not_found', { path })
  if (code === 'EISDIR') return createScanError('wrong_file', { path })
  if (code === 'EPERM' || code === 'EACCES') {
    return createScanError(/Library.Messages/.test(path) ? 'full_disk_access' : 'no_permission', { path })
  }
  if (/malformed|not a database/.test(getErrorMessage(error))) return createScanError('truncated_database', { path })
  return createScanError('unreadable', { path, cause: getErrorMessage(error) })
}
