import { chmodSync, lstatSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { toDisposable } from '../../../common/disposable.ts'
import { getErrorCode, getErrorMessage } from '../../../common/errors.ts'
import { createPrivateDirectory } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'

// Node has no file lock API. SQLite uses the OS lock on every platform, which is released when its process exits. POSIX
// also releases it when the process closes any descriptor of the file, so a possible holder opens the file only through
// SQLite.

export const getLockPath = (paths: Paths): string => join(paths.run, 'host.lock')

const isBusyError = (error: unknown): boolean => /locked|busy/i.test(getErrorMessage(error))

function lockFile(path: string): Disposable | undefined {
  const database = new DatabaseSync(path)
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return toDisposable(() => database.close())
  } catch (error) {
    database.close()
    if (isBusyError(error)) return undefined
    throw error
  }
}

/**
 * Acquires the exclusive lock of `paths.home`, or returns undefined if another process holds it. Repairs a corrupt lock
 * file.
 */
export function acquireHostLock(paths: Paths): Disposable | undefined {
  createPrivateDirectory(paths.run)
  const path = getLockPath(paths)
  if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) rmSync(path, { recursive: true, force: true })
  try {
    // Node's errors, unlike SQLite's, name the path and the cause.
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 })
  } catch (error) {
    if (getErrorCode(error) !== 'EEXIST') throw error
    chmodSync(path, 0o600)
  }
  try {
    return lockFile(path)
  } catch {
    // SQLite reads the file only under a lock, so no process holds this one. Truncating preserves the inode that others
    // lock.
    truncateSync(path)
    return lockFile(path)
  }
}

/** Probes the lock without modifying any file. */
export function getLockState(paths: Paths): 'free' | 'held' | 'damaged' {
  const path = getLockPath(paths)
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false })
    if (!stats) return 'free'
    if (!stats.isFile()) return 'damaged'
    using database = new DatabaseSync(path, { readOnly: true })
    database.exec('SELECT 1 FROM sqlite_schema')
    return 'free'
  } catch (error) {
    return isBusyError(error) ? 'held' : 'damaged'
  }
}
