import { existsSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { getErrorCode, type UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { AdAggregator } from '../aggregator.ts'
import { createScanError, toScanError } from '../errors.ts'
import { type DeviceInboxProvider, hasSignature, type InboxFile, inspectFile } from '../provider.ts'

const messages = getMessages('phone', 'providers')

const getDatabasePath = (): string => join(homedir(), 'Library', 'Messages', 'chat.db')

const isDatabase = (file: InboxFile): boolean => hasSignature(file, 'SQLite format 3\0')

const toDeviceError = (error: unknown, path: string): UserError =>
  getErrorCode(error) === 'ENOENT' ? createScanError('no_source') : toScanError(error, path)

async function readDatabase({ path }: InboxFile, aggregator: AdAggregator): Promise<void> {
  const { readMessagesDatabase } = await import('../messages-db.ts')
  readMessagesDatabase(path, aggregator)
}

/** Reads the Messages database of macOS or iOS, from the default location or from a copy. */
export const messagesProvider: DeviceInboxProvider = {
  format: { matches: isDatabase, read: readDatabase },
  device: {
    name: 'chat.db',
    // macOS hides the database until Full Disk Access is granted; a scan then reports that error.
    isAvailable: () => process.platform === 'darwin' || existsSync(getDatabasePath()),
    async runCheck() {
      const path = getDatabasePath()
      try {
        await (await open(path)).close()
        return { name: 'messages', ok: true, detail: path, fix: '' }
      } catch (error) {
        return { name: 'messages', ok: false, detail: messages.unavailable(), fix: toDeviceError(error, path).message }
      }
    },
    async read(aggregator) {
      const path = getDatabasePath()
      try {
        const file = await inspectFile(path)
        if (!isDatabase(file)) throw createScanError('wrong_file', { path })
        await readDatabase(file, aggregator)
        return path
      } catch (error) {
        throw toDeviceError(error, path)
      }
    },
  },
}
