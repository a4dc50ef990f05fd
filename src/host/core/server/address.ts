import { existsSync, type FSWatcher, rmSync, watch } from 'node:fs'
import { join } from 'node:path'
import { toDisposable } from '../../../common/disposable.ts'
import { readStoredText, writePrivateFile } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { ProcessIdentity } from '../../../platform/processes.ts'

/** The connection details of the running host. The file is left stale if the host is killed. */
export interface HostAddress extends ProcessIdentity {
  version: 1
  port: number
  clientKey: string
  hostKey: string
  isTemporary?: boolean
}

const REPUBLISH_DELAY_MS = 100

export const getAddressPath = (paths: Paths): string => join(paths.run, 'host.json')

function writeAddress(paths: Paths, address: HostAddress): void {
  const path = getAddressPath(paths)
  // The rename of an atomic write cannot replace a directory.
  rmSync(path, { force: true, recursive: true })
  writePrivateFile(path, JSON.stringify(address))
}

/** Writes `address`, and again whenever the file is deleted or damaged, until disposal removes it. */
export function publishAddress(paths: Paths, address: HostAddress): Disposable {
  writeAddress(paths, address)
  let timer: NodeJS.Timeout | undefined
  const republishIfLost = (): void => {
    try {
      if (existsSync(paths.run) && !readAddress(paths)) writeAddress(paths, address)
    } catch {
      // A failed write triggers the watcher itself, which would retry indefinitely.
      watcher?.close()
    }
  }
  let watcher: FSWatcher | undefined
  try {
    watcher = watch(paths.run, { persistent: false }, () => {
      clearTimeout(timer)
      timer = setTimeout(republishIfLost, REPUBLISH_DELAY_MS).unref()
    }).on('error', () => {})
  } catch {
    // The system's watcher limit is reached. Republishing is optional, so the host continues.
  }
  return toDisposable(() => {
    watcher?.close()
    clearTimeout(timer)
    rmSync(getAddressPath(paths), { force: true })
  })
}

/** Returns undefined when the file is missing or damaged. */
export function readAddress(paths: Paths): HostAddress | undefined {
  try {
    const address: HostAddress = JSON.parse(readStoredText(getAddressPath(paths), 1))
    const { pid, port, clientKey, hostKey } = address
    const hasNumbers = Number.isInteger(pid) && pid > 0 && Number.isInteger(port) && port > 0 && port < 2 ** 16
    return hasNumbers && [clientKey, hostKey].every((key) => /^[\w-]+$/.test(key ?? '')) ? address : undefined
  } catch {
    return undefined
  }
}
