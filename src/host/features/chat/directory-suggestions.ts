import { readdir } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { expandHome } from '../../../platform/paths.ts'

const MAX_SUGGESTION_COUNT = 50

/** Returns the directories that complete `query`, or none if it is not an absolute path or one that starts with `~`. */
export async function suggestDirectories(query: string): Promise<string[]> {
  const path = expandHome(query)
  if (!isAbsolute(path)) return []
  const isComplete = /(^~|[/\\])$/.test(query)
  const parent = isComplete ? path : dirname(path)
  const prefix = isComplete ? '' : basename(path).normalize().toLowerCase()
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => [])
  return entries
    .filter((entry) => entry.isDirectory() && entry.name.normalize().toLowerCase().startsWith(prefix))
    .filter(({ name }) => prefix !== '' || !name.startsWith('.'))
    .map(({ name }) => join(parent, name))
    .sort()
    .slice(0, MAX_SUGGESTION_COUNT)
}
