import { existsSync, readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

const MAX_SYMLINK_DEPTH = 40

/** Whether `path` is `directory` or lies below it. Both are absolute; symbolic links are not resolved. */
export function isInsideDirectory(directory: string, path: string): boolean {
  const relativePath = relative(directory, path)
  return relativePath !== '..' && !relativePath.startsWith(`..${sep}`) && !isAbsolute(relativePath)
}

/** Returns the nearest of the absolute `directory` and its ancestors that has an entry called `name`. */
export function findAncestorContaining(name: string, directory: string): string | undefined {
  if (existsSync(join(directory, name))) return directory
  return dirname(directory) === directory ? undefined : findAncestorContaining(name, dirname(directory))
}

function readLinkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path)
  } catch {
    return undefined
  }
}

/** Resolves symbolic links, dangling ones too, and letter case in the longest prefix of the absolute `path` that exists. */
export const resolveRealPath = (path: string): string => resolveLinks(path, 0)

function resolveLinks(path: string, linkDepth: number): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    if (dirname(path) === path) return path
    const directory = resolveLinks(dirname(path), linkDepth)
    const mayDangle = (error as NodeJS.ErrnoException).code === 'ENOENT' && linkDepth < MAX_SYMLINK_DEPTH
    const target = mayDangle && readLinkTarget(path)
    return target ? resolveLinks(resolve(directory, target), linkDepth + 1) : join(directory, basename(path))
  }
}
