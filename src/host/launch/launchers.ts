import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { readStoredText, writePrivateFile } from '../../platform/files.ts'
import type { Paths } from '../../platform/paths.ts'
import { identifyProcess, isRunning, type ProcessIdentity } from '../../platform/processes.ts'

// A launcher is a process that replaces a dead host: `bori start`, or NW.js when it was opened as an app.

const RECORD_NAME = /^launcher-\d+\.json$/

function readRecord(path: string): ProcessIdentity | undefined {
  try {
    const record = JSON.parse(readStoredText(path, 1))
    return Number.isInteger(record.pid) && record.pid > 0 && record.seenAt && isRunning(record) ? record : undefined
  } catch {
    return undefined
  }
}

function listRecordPaths(paths: Paths): string[] {
  try {
    return readdirSync(paths.run).flatMap((name) => (RECORD_NAME.test(name) ? join(paths.run, name) : []))
  } catch {
    return []
  }
}

/** Returns the running launchers, other than this process. */
export function listLaunchers(paths: Paths): ProcessIdentity[] {
  return listRecordPaths(paths)
    .flatMap((path) => readRecord(path) ?? [])
    .filter(({ pid }) => pid !== process.pid)
}

/** Records `pid` for `bori quit`, and deletes the records of launchers that have exited. */
export function registerLauncher(paths: Paths, pid: number): void {
  for (const path of listRecordPaths(paths)) if (!readRecord(path)) rmSync(path, { force: true })
  const record = { version: 1, ...identifyProcess(pid) }
  writePrivateFile(join(paths.run, `launcher-${pid}.json`), JSON.stringify(record))
}
