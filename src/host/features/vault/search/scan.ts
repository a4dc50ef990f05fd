import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { dispose } from '../../../../common/disposable.ts'
import { getErrorCode, getErrorMessage } from '../../../../common/errors.ts'
import type { IndexDatabase } from '../../../../platform/index-database.ts'
import { isSkipped, isVaultFile, NOTE_EXTENSION, normalizeName, toLink } from '../vault-files.ts'
import type { VaultWatcher } from './watcher.ts'

/** FAT stores times in steps of 2 s. A second write within one step would leave the stamp unchanged. */
const TIMESTAMP_RESOLUTION_MS = 2_000

export interface NoteFile {
  /** Relative to the vault. */
  directory: string
  name: string
  /** Changes with the file. Empty if it might not, so that the next scan reads the file again. */
  fileStamp: string
  size: number
  modifiedAt: number
}

/** A note of which only the name is searched, or a directory that cannot be listed. */
export interface SkippedNote {
  link: string
  cause: string
}

export interface IndexChanges {
  removedKeys: number[]
  addedFiles: NoteFile[]
  skippedDirectories: SkippedNote[]
}

export const getSkipCause = (error: unknown): string => getErrorCode(error) ?? getErrorMessage(error)

function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path)
  } catch {
    // Reading the note reports the cause.
    return undefined
  }
}

function getFileStamp(stats: Stats | undefined): string {
  if (!stats || Math.abs(Date.now() - stats.ctimeMs) < TIMESTAMP_RESOLUTION_MS) return ''
  return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
}

/** Compares `index` with the files: with all of them if `watcher` is new, else with those that it reports. */
export function scanVault(index: IndexDatabase, watcher: VaultWatcher): IndexChanges {
  const { root } = watcher
  const changes: IndexChanges = { removedKeys: [], addedFiles: [], skippedDirectories: [] }

  function listEntries(path: string): Dirent[] {
    try {
      return readdirSync(path, { withFileTypes: true })
    } catch (error) {
      if (getErrorCode(error) !== 'ENOENT')
        changes.skippedDirectories.push({ link: `${toLink(root, path)}/`, cause: getSkipCause(error) })
      dispose(watcher)
      return []
    }
  }

  /** Returns undefined if `entry` is not a note. */
  function statNote(directory: string, entry: Dirent): NoteFile | undefined {
    const path = `${entry.parentPath}${sep}${entry.name}`
    const stats = isVaultFile(root, entry) ? tryStat(path) : undefined
    // A write to the target of a link has no event under the link's name, so every search checks the link.
    if (entry.isSymbolicLink() || (stats?.nlink ?? 1) > 1) watcher.markChanged(path)
    if (!(stats ?? entry).isFile()) return undefined
    const { size = 0, mtimeMs = 0 } = stats ?? {}
    return { directory, name: entry.name, fileStamp: getFileStamp(stats), size, modifiedAt: mtimeMs }
  }

  /** With `changedNames`, an indexed note of any other name is not checked. */
  function scanDirectory(path: string, changedNames?: Set<string>): void {
    if (!watcher.hasDirectory(path)) watcher.addDirectory(path)
    const directory = relative(root, path)
    const select = 'SELECT name, key, file_stamp FROM notes WHERE directory = ?'
    const rows = index.selectArray<[string, number, string]>('json_array(name, key, file_stamp)', select, directory)
    const staleRows = new Map(rows.map((row) => [row[0], row]))
    for (const entry of listEntries(path)) {
      const { name } = entry
      if (isSkipped(name)) continue
      if (entry.isDirectory()) {
        if (!watcher.hasDirectory(join(path, name))) scanDirectory(join(path, name))
        continue
      }
      if (changedNames && !changedNames.has(normalizeName(name)) && staleRows.delete(name)) continue
      const file = NOTE_EXTENSION.test(name) && statNote(directory, entry)
      if (!file) continue
      if (file.fileStamp && file.fileStamp === staleRows.get(name)?.[2]) staleRows.delete(name)
      else changes.addedFiles.push(file)
    }
    for (const [, key] of staleRows.values()) changes.removedKeys.push(key)
  }

  if (watcher.hasDirectory(root)) {
    for (const [path, changedNames] of watcher.takeChanges()) scanDirectory(path, changedNames)
    return changes
  }
  scanDirectory(root)
  for (const directory of index.selectArray<string>('directory', 'SELECT DISTINCT directory FROM notes')) {
    if (watcher.hasDirectory(join(root, directory))) continue
    for (const key of index.selectArray<number>('key', 'SELECT key FROM notes WHERE directory = ?', directory))
      changes.removedKeys.push(key)
  }
  return changes
}
