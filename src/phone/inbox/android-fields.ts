// Decoders for the columns of Android's message database, whether read over adb or from a backup.
import { isUtf8 } from 'node:buffer'

/** Android stores an MMS subject as one character per UTF-8 byte, unless the vendor's firmware has decoded it. */
export function decodeSubject(stored: string): string {
  const bytes = Buffer.from(stored, 'latin1')
  return bytes.toString('latin1') === stored && isUtf8(bytes) ? bytes.toString() : stored
}

/** Returns `date` in milliseconds, or 0 if it is invalid. Some phones store MMS dates in seconds. */
export function parseTimestamp(date: string | number | undefined): number {
  const time = Number(date)
  if (!(time > 0 && time < 1e14)) return 0
  return time < 1e11 ? time * 1000 : time
}

/** Returns the sender in an MMS `address`, or '' for Android's placeholder. */
export function parseMmsSender(address: string): string {
  return address === 'insert-address-token' ? '' : address.replace(/\/TYPE=\w+$/, '')
}
