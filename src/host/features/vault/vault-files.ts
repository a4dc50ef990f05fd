import { type Dirent, lstatSync, readdirSync, realpathSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { isAbsolute, join, posix, relative, sep } from 'node:path'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { forEachInSlices } from '../../../platform/time-slices.ts'
import { toEntryName, toFileName } from './note.ts'

const messages = getMessages('vault', 'vaultFiles')

export interface VaultNote {
  /** The path relative to the vault without `.md`, as used in a wiki link. */
  link: string
  path: string
}

export const MAX_NOTE_MEGABYTES = 20
export const NOTE_EXTENSION = /\.md$/i

export const isTooLarge = (size: number): boolean => size > MAX_NOTE_MEGABYTES * 2 ** 20
export const normalizeName = (name: string): string => name.normalize('NFC').toLowerCase()
export const isSkipped = (name: string): boolean => name.startsWith('.') || name === 'node_modules'
const stripExtension = (name: string): string => name.trim().replace(NOTE_EXTENSION, '')

/** Returns false for a dangling symbolic link, or one whose target is outside `root` or in a skipped directory. */
function resolvesInside(root: string, path: string): boolean {
  try {
    const relativePath = relative(realpathSync(root), realpathSync(path))
    return !isAbsolute(relativePath) && !relativePath.split(sep).some(isSkipped)
  } catch {
    return false
  }
}

/** Returns true for a regular file, and for a symbolic link whose target is inside `root`. */
export const isVaultFile = (root: string, entry: Dirent): boolean =>
  entry.isFile() || (entry.isSymbolicLink() && resolvesInside(root, join(entry.parentPath, entry.name)))

/** Converts `path` to a wiki link: relative to `root`, with forward slashes and without `.md`. */
export const toLink = (root: string, path: string): string =>
  relative(root, path).replaceAll(sep, '/').normalize('NFC').replace(NOTE_EXTENSION, '')

/** Lists the files in any directory of `root` that have one of `fileNames`, ignoring case and Unicode normalization. */
async function listFiles(root: string, fileNames: string[]): Promise<VaultNote[]> {
  const expectedNames = new Set(fileNames.map(normalizeName))
  const files: VaultNote[] = []
  const visitDirectory = async (directory: string): Promise<void> => {
    const subdirectories: string[] = []
    await forEachInSlices(await readdir(directory, { withFileTypes: true }).catch(() => []), (entry) => {
      if (isSkipped(entry.name)) return
      if (entry.isDirectory()) subdirectories.push(join(directory, entry.name))
      else if (expectedNames.has(normalizeName(entry.name)) && isVaultFile(root, entry)) {
        const path = join(directory, entry.name)
        files.push({ link: toLink(root, path), path })
      }
    })
    for (const subdirectory of subdirectories) await visitDirectory(subdirectory)
  }
  await visitDirectory(root)
  return files
}

/** Lists the notes in any directory of `root` whose name is the last segment of one of `links`. */
export const listNotes = (root: string, links: string[]): Promise<VaultNote[]> =>
  listFiles(
    root,
    links.map((link) => `${posix.basename(stripExtension(link))}.md`),
  )

/** Returns the note whose link is exactly `name`, ignoring case and Unicode normalization. */
export const findExactNote = (notes: readonly VaultNote[], name: string): VaultNote | undefined =>
  notes.find(({ link }) => normalizeName(link) === normalizeName(stripExtension(name)))

/**
 * Returns the path of the file that the note `sourceLink` embeds as `target`: relative to that note, relative to
 * `root`, or by name in any directory. Returns undefined if there is none inside `root`.
 */
export async function findAttachment(root: string, target: string, sourceLink: string): Promise<string | undefined> {
  const relativeTarget = posix.join(posix.dirname(sourceLink), target)
  const directPath = [join(root, relativeTarget), join(root, target)].find((path) => resolvesInside(root, path))
  if (directPath) return directPath
  const files = await listFiles(root, [posix.basename(target)])
  return (findExactNote(files, relativeTarget) ?? findNote(files, target))?.path
}

/** As in Obsidian, `name` may omit leading directories, and then means the match nearest the root. */
export function findNote(notes: readonly VaultNote[], name: string): VaultNote | undefined {
  const suffix = `/${normalizeName(stripExtension(name))}`
  return notes
    .filter((note) => `/${normalizeName(note.link)}`.endsWith(suffix))
    .sort((a, b) => a.link.length - b.link.length)[0]
}

export const splitTitle = (title: string): string[] =>
  title
    .split(/[\\/]/)
    .map((segment) => segment.trim())
    .filter((segment) => segment !== '' && segment !== '.')

/**
 * Returns the note, existing or not, that `title` names relative to `root`. Each segment matches an existing entry
 * regardless of case and Unicode normalization. Throws if `..` or a symbolic link would lead outside `root`.
 */
export function resolveNote(root: string, title: string): VaultNote {
  const segments = splitTitle(stripExtension(title))
  if (segments.includes('..')) throw new UserError(messages.outsideVault({ name: title }))
  if (segments.length === 0) throw new UserError(messages.noTitle())
  let path = root
  let exists = true
  for (const [index, segment] of segments.entries()) {
    const extension = index === segments.length - 1 ? '.md' : ''
    const entries: string[] = exists ? readdirSync(path).filter((name) => !isSkipped(name)) : []
    const normalizedEntries = entries.map(normalizeName)
    const findEntry = (name: string): string | undefined =>
      entries.includes(name) ? name : entries[normalizedEntries.indexOf(normalizeName(name))]
    const fileName = extension ? toFileName(segment) : toEntryName(segment)
    const entry = findEntry(segment + extension) ?? findEntry(fileName + extension)
    if (!entry && !fileName) throw new UserError(messages.noTitle())
    path = join(path, entry ?? fileName + extension)
    exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined
    if (exists && !resolvesInside(root, path)) throw new UserError(messages.outsideVault({ name: title }))
  }
  return { link: toLink(root, path), path }
}
