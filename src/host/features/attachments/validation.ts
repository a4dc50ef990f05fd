import { UserError } from '../../../common/errors.ts'
import { getMessages, type MessageValues } from '../../../common/localization.ts'
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS } from '../../../protocol/attachments.ts'

const messages = getMessages('attachments', 'validation')

export function createAttachmentError(
  reason: keyof typeof messages,
  name: string,
  values: MessageValues = {},
): UserError {
  return new UserError(messages[reason]({ name: sanitizeFileName(name), ...values }), `attachment_${reason}`)
}

/**
 * Normalizes `name` to NFC and replaces control, line-separator and bidi characters, which could spoof another name.
 */
export function sanitizeFileName(name: string): string {
  return name.normalize('NFC').replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, '\ufffd')
}

/** Throws a UserError if the file is a directory, is empty or exceeds `MAX_ATTACHMENT_BYTES`. */
export function validateFileMetadata({
  name,
  size,
  isDirectory,
}: {
  name: string
  size: number
  isDirectory: boolean
}): void {
  if (isDirectory) throw createAttachmentError('directory', name)
  if (size === 0) throw createAttachmentError('empty', name)
  if (size > MAX_ATTACHMENT_BYTES)
    throw createAttachmentError('tooLarge', name, { limit: MAX_ATTACHMENT_BYTES / 2 ** 20 })
}

export function validateFileCount(name: string, attachedCount: number): void {
  if (attachedCount >= MAX_ATTACHMENTS) throw createAttachmentError('tooManyFiles', name, { limit: MAX_ATTACHMENTS })
}
