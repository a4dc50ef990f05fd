import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describeCause, getErrorCode, UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { createPrivateDirectory } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'

const messages = getMessages('host', 'home')

/** Creates `paths.home` and `paths.run` and writes a probe file in each. Returns the first error, if any. */
export function getHomeWriteError(paths: Paths): { detail: string; fix: string } | undefined {
  for (const directory of [paths.home, paths.run]) {
    const probePath = join(directory, `probe-${process.pid}`)
    try {
      createPrivateDirectory(directory)
      try {
        writeFileSync(probePath, ' ', { mode: 0o600 })
      } finally {
        rmSync(probePath, { force: true })
      }
    } catch (error) {
      const isFull = ['ENOSPC', 'EDQUOT'].includes(getErrorCode(error) ?? '')
      const detail = messages.unwritable({ directory, cause: isFull ? messages.diskFull() : describeCause(error) })
      return { detail, fix: isFull ? messages.freeSpace() : messages.makeWritable() }
    }
  }
  return undefined
}

export function assertWritableHome(paths: Paths): void {
  const writeError = getHomeWriteError(paths)
  if (writeError) throw new UserError(`${writeError.detail} ${writeError.fix}`)
}
