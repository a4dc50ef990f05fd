import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { basename, dirname, join, posix } from 'node:path'
import { getErrorCode, UserError } from '../../../common/errors.ts'
import { formatLocalDate } from '../../../common/local-time.ts'
import { getMessages } from '../../../common/localization.ts'
import { getImageMediaType } from '../../../common/note-syntax.ts'
import { editTextFile } from '../../../platform/edit-file.ts'
import { writePrivateFile } from '../../../platform/files.ts'
import { decodeForDisplay } from '../../../platform/text-encoding.ts'
import { MAX_NOTE_LENGTH, type NoteView } from '../../../protocol/vault.ts'
import { readSources, readTags, splitNote } from './front-matter.ts'
import { getVaultRoot, type VaultLocation } from './location.ts'
import { applyDraft, createNote, type NoteDraft, toEntryName, toFileName } from './note.ts'
import { applyTaskEdit, computeRevision, type TaskEdit } from './tasks.ts'
import {
  findAttachment,
  findExactNote,
  findNote,
  isTooLarge,
  listNotes,
  MAX_NOTE_MEGABYTES,
  resolveNote,
  splitTitle,
  type VaultNote,
} from './vault-files.ts'

const messages = getMessages('vault', 'vault')

const MAX_IMAGE_MEGABYTES = 10

function validateSize(path: string): void {
  if (isTooLarge(statSync(path).size)) throw new UserError(messages.tooLarge({ path, megabytes: MAX_NOTE_MEGABYTES }))
}

/** A directory of Obsidian notes. Nothing outside it is read or written, even through a symbolic link. */
export class Vault {
  readonly #getLocation: () => VaultLocation
  readonly #now: () => number

  constructor(getLocation: () => VaultLocation, now: () => number = Date.now) {
    this.#getLocation = getLocation
    this.#now = now
  }

  /** Returns the note that `link` names, in the form `[[Directory/Name#Heading|label]]` or `Name.md`. */
  async find(link: string): Promise<VaultNote> {
    const name = link.replace(/^\[\[|\]\]$/g, '').trim()
    const [target = ''] = name.split(/[#|]/)
    const toPath = (title: string): string => splitTitle(title).map(toEntryName).join('/')
    const candidates = [name, toPath(name), target, toPath(target), toFileName(name), toFileName(target)]
    const notes = await listNotes(getVaultRoot(this.#getLocation()), candidates)
    for (const candidate of candidates) {
      const note = findNote(notes, candidate)
      if (note) return note
    }
    throw new UserError(messages.noteNotFound({ name: target }), 'unknown_note')
  }

  async read(link: string): Promise<{ note: VaultNote; content: string; body: string }> {
    const note = await this.find(link)
    validateSize(note.path)
    const content = decodeForDisplay(await readFile(note.path))
    return { note, content, body: splitNote(content).body }
  }

  async readView(link: string): Promise<Omit<NoteView, 'vault' | 'opensInObsidian'>> {
    const { note, content, body } = await this.read(link)
    const { frontMatter } = splitNote(content)
    return {
      link: note.link,
      title: basename(note.link),
      body: body.slice(0, MAX_NOTE_LENGTH),
      isTruncated: body.length > MAX_NOTE_LENGTH,
      tags: [...new Set(readTags(frontMatter))],
      sources: readSources(frontMatter),
      revision: computeRevision(body),
    }
  }

  /** Returns `link` relative to the root if it names a note relative to the note `sourceLink`, else unchanged. */
  async resolveLink(link: string, sourceLink: string): Promise<string> {
    const [target = ''] = link.split('#')
    const name = posix.join(posix.dirname(sourceLink), target)
    const note = findExactNote(await listNotes(getVaultRoot(this.#getLocation()), [name]), name)
    return note ? note.link + link.slice(target.length) : link
  }

  /** Returns a `data:` URL of the image `target`, which the note `sourceLink` embeds. */
  async readImage(target: string, sourceLink: string): Promise<string> {
    const mediaType = getImageMediaType(target)
    const path = mediaType && (await findAttachment(getVaultRoot(this.#getLocation()), target, sourceLink))
    const stats = path ? await stat(path) : undefined
    if (!path || !stats?.isFile()) throw new UserError(messages.imageNotFound({ name: target }))
    if (stats.size > MAX_IMAGE_MEGABYTES * 2 ** 20)
      throw new UserError(messages.imageTooLarge({ name: target, megabytes: MAX_IMAGE_MEGABYTES }))
    return `data:${mediaType};base64,${await readFile(path, 'base64')}`
  }

  async setTaskDone(link: string, edit: TaskEdit): Promise<void> {
    const { path } = await this.find(link)
    validateSize(path)
    editTextFile(path, (content) => applyTaskEdit(content, edit))
  }

  /** A title with directories is relative to the root. A bare title names a note in any directory, if one exists. */
  async save(draft: NoteDraft): Promise<VaultNote> {
    const root = getVaultRoot(this.#getLocation())
    const notes = /[\\/]/.test(draft.title) ? [] : await listNotes(root, [draft.title, toFileName(draft.title)])
    // Nothing is awaited from here on, so two saves cannot interleave.
    const note =
      findNote(notes, draft.title) ?? findNote(notes, toFileName(draft.title)) ?? resolveNote(root, draft.title)
    if (!existsSync(note.path)) {
      this.#create(note, draft)
      return note
    }
    if (draft.mode === 'create') throw new UserError(messages.noteExists({ name: note.link }))
    validateSize(note.path)
    const copyToTrash = (original: Buffer): void =>
      writePrivateFile(join(root, '.trash', `${basename(note.link)} ${this.#now()}.md`), original)
    editTextFile(note.path, (content) => applyDraft(content, draft), draft.mode === 'replace' ? copyToTrash : undefined)
    return note
  }

  #create({ path }: VaultNote, draft: NoteDraft): void {
    const content = applyDraft(createNote(splitTitle(draft.title).at(-1) ?? '', formatLocalDate(this.#now())), draft)
    if (this.#getLocation().isBuiltIn) {
      writePrivateFile(path, content)
      return
    }
    // In the user's vault, the umask sets the modes, as it does for their other notes.
    mkdirSync(dirname(path), { recursive: true })
    try {
      writeFileSync(path, content, { flag: 'wx', flush: true })
    } catch (error) {
      if (getErrorCode(error) !== 'EEXIST') rmSync(path, { force: true })
      throw error
    }
  }
}
