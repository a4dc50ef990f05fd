import { createHash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import { z } from 'zod'
import { writePrivateFile } from '../platform/files.ts'
import { JsonStore } from '../platform/store.ts'

/** Maps each template file's relative path to the hash of the version last processed for this brain directory. */
const templateHashesSchema = z.object({ files: z.record(z.string(), z.string()).default({}) })

const computeHash = (content: Buffer): string => createHash('sha256').update(content).digest('hex').slice(0, 16)

/** Returns true if `path` has never been installed, or its content still matches `templateHash`. */
function canOverwrite(path: string, templateHash: string | undefined): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  // A deletion is a user edit, so a file that was installed before is not restored.
  if (!stats) return templateHash === undefined
  return stats.isFile() && computeHash(readFileSync(path)) === templateHash
}

/**
 * Copies new and updated files from `templateDirectory` to `brainDirectory`. Files that the user changed or deleted are
 * skipped.
 */
export function initializeBrainDirectory(templateDirectory: string, brainDirectory: string): void {
  const store = new JsonStore(join(brainDirectory, '.bori', 'offered.json'), 1, templateHashesSchema)
  const { files } = store.read()
  let hasChanges = false
  for (const file of readdirSync(templateDirectory, { recursive: true, encoding: 'utf8' })) {
    if (!statSync(join(templateDirectory, file)).isFile()) continue
    const name = file.replaceAll(sep, '/')
    const content = readFileSync(join(templateDirectory, file))
    const hash = computeHash(content)
    if (files[name] === hash) continue
    if (canOverwrite(join(brainDirectory, file), files[name])) writePrivateFile(join(brainDirectory, file), content)
    files[name] = hash
    hasChanges = true
  }
  if (hasChanges) store.write({ files })
}
