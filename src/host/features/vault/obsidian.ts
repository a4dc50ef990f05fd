import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'

/**
 * Returns true if `directory` or an ancestor contains `.obsidian`. Obsidian opens notes only in such a registered
 * vault.
 */
export function isInObsidianVault(directory: string): boolean {
  return (
    existsSync(join(directory, '.obsidian')) ||
    (dirname(directory) !== directory && isInObsidianVault(dirname(directory)))
  )
}

/** Returns the `obsidian://` URL that opens the note at `path`, at the heading in `link` if it has one. */
export function buildObsidianUrl({ path }: { path: string }, link: string): string {
  const heading = /#[^|\]]+/.exec(link)?.[0]
  return `obsidian://open?path=${encodeURIComponent(heading ? `${path.slice(0, -'.md'.length)}${heading}` : path)}`
}
