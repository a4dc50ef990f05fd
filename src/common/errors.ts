import { getMessages, type Messages } from './localization.ts'

const messages = getMessages('common', 'errors')

/** Keyed by the `code` of a file system error. */
const fileErrorCauses = getMessages('common', 'fileErrorCauses')

const fileErrorRemedies: Messages<keyof typeof fileErrorCauses> = getMessages('common', 'fileErrorRemedies')

const MAX_DESCRIBED_ISSUES = 3

/** An error that the user can act on. `message` is localized and states the cause and the remediation. */
export class UserError extends Error {
  override readonly name = 'UserError'
  /** A machine-readable code, such as `install_running`. `usage` makes the CLI exit with status 2. */
  readonly code?: string
  readonly details?: unknown

  constructor(message: string, code?: string, details?: unknown) {
    super(message)
    this.code = code
    this.details = details
  }
}

interface SchemaError {
  issues: readonly { path: readonly PropertyKey[]; message: string }[]
}

/** Returns one clause for each of the first issues, naming its field. `schema-issues.ts` supplies the predicates. */
export function describeIssues({ issues }: SchemaError): string {
  return issues
    .slice(0, MAX_DESCRIBED_ISSUES)
    .map(({ path, message: predicate }) =>
      path.length > 0
        ? messages.fieldIssue({ field: path.map(String).join('.'), predicate })
        : messages.valueIssue({ predicate }),
    )
    .join('; ')
}

export function getErrorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  // The message of a ZodError is a JSON dump of its issues.
  return 'issues' in error && Array.isArray(error.issues) ? describeIssues(error as SchemaError) : error.message
}

/** Returns the `code` of a Node system error or a UserError. */
export function getErrorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

function getFileErrorCode(error: unknown): keyof typeof fileErrorCauses | undefined {
  const { syscall } = Object(error)
  const code = getErrorCode(error) ?? ''
  // `spawn` reports a program that is not executable with the same code and a `path`.
  if (String(syscall).startsWith('spawn')) return undefined
  if (code === 'EPERM') return 'EACCES'
  if (code === 'EEXIST' && syscall === 'mkdir') return 'ENOTDIR'
  return Object.hasOwn(fileErrorCauses, code) ? (code as keyof typeof fileErrorCauses) : undefined
}

/** Returns why an operation on a file failed, as a clause for a sentence that already names the file. */
export function describeCause(error: unknown): string {
  const code = getFileErrorCode(error)
  return code ? fileErrorCauses[code]() : getErrorMessage(error)
}

function describeUnexpectedError(error: unknown): string {
  const cause = describeCause(error)
  // SQLite reports a full disk only through its message.
  if (['ENOSPC', 'EDQUOT'].includes(getErrorCode(error) ?? '') || cause === 'database or disk is full')
    return messages.diskFull()
  const code = getFileErrorCode(error)
  const { path } = Object(error)
  if (!code || typeof path !== 'string') return messages.failed({ cause })
  // An atomic write fails on its temporary file, which the user never sees.
  return messages.fileFailure({ path: path.replace(/\.\d+\.tmp$/, ''), cause, remedy: fileErrorRemedies[code]() })
}

/** Converts any thrown value to a localized message, keeping the `code` and `details` of a UserError. */
export function describeError(error: unknown): { message: string; code?: string; details?: unknown } {
  if (error instanceof UserError) return { message: error.message, code: error.code, details: error.details }
  return { message: describeUnexpectedError(error) }
}
