import { lstatSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { forEachInSlices } from './time-slices.ts'

/** Returns the total size of the files under `directory`, or 0 if it is missing. Hard links to one file count once. */
export async function getDirectoryBytes(directory: string): Promise<number> {
  const linkedInodes = new Set<bigint>()
  const directories = [directory]
  let byteCount = 0
  for (const parent of directories) {
    await forEachInSlices(await readdir(parent).catch(() => []), (name) => {
      const path = join(parent, name)
      const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false })
      if (stats?.isDirectory()) directories.push(path)
      if (!stats?.isFile() || linkedInodes.has(stats.ino)) return
      if (stats.nlink > 1) linkedInodes.add(stats.ino)
      byteCount += Number(stats.size)
    })
  }
  return byteCount
}
