import { decodeHeader, getBomEncoding, type InboxProvider } from '../provider.ts'

/**
 * Reads XML files of the Android app "SMS Backup & Restore". Matches any markup, so that the parser reports the
 * specific error.
 */
export const androidProvider: InboxProvider = {
  format: {
    matches: (file) => /^\s*<(?:[?!]|smses|calls|html)/i.test(decodeHeader(file)),
    async read(file, aggregator) {
      const { readAndroidBackup } = await import('../android-backup.ts')
      await readAndroidBackup(file.path, getBomEncoding(file), aggregator)
    },
  },
}
