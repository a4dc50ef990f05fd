import { TAG_CHARACTER } from '../../../common/note-syntax.ts'
import { getLineEnding } from '../../../platform/edit-file.ts'
import { addListValues, formatScalar, readTags, splitNote } from './front-matter.ts'

export interface NoteDraft {
  /** The note's name, optionally after directories: `Daily/2027-01-07`. */
  title: string
  body: string
  tags: string[]
  sources: string[]
  mode: 'create' | 'append' | 'replace'
}

/** A file name may have 255 bytes, and Hangul triples in size on a file system that stores it decomposed. */
const MAX_NAME_BYTES = 200
/** Windows device names, and a directory that the vault skips. */
const RESERVED_NAME = /^(?:(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|node_modules)$/i
/** Claude Code would load a note with one of these names as instructions. */
const INSTRUCTION_FILE_NAME = /^(?:claude|claude\.local|agents)$/i
const INLINE_TAG = new RegExp(String.raw`(?<!\S)#(${TAG_CHARACTER}+)`, 'gu')
const TAG_TERM = new RegExp(`^(?:tag:#?|#)(${TAG_CHARACTER}+)$`, 'u')

/** Converts `title` to a directory entry that every system accepts and a wiki link can name. Empty if nothing is left. */
export function toEntryName(title: string): string {
  const characters = [
    ...title
      .normalize('NFC')
      .replace(/\p{Cf}/gu, '')
      .replace(/#(?!\w)/g, '♯')
      .replace(/[\\/:*?"<>|#^[\]\p{Cc}\p{Cs}\s]+/gu, ' '),
  ].slice(0, MAX_NAME_BYTES)
  while (Buffer.byteLength(characters.join('')) > MAX_NAME_BYTES) characters.pop()
  const name = characters.join('').replace(/^[. ]+|(?:\.md|[. ])+$/gi, '')
  return RESERVED_NAME.test(name) ? `_${name}` : name
}

/** Converts `title` to a note's file name, without `.md`. */
export function toFileName(title: string): string {
  const name = toEntryName(title)
  return INSTRUCTION_FILE_NAME.test(name) ? `_${name}` : name
}

/** Converts `topic` to an Obsidian tag, which has no spaces or punctuation. Undefined if only digits are left. */
export function toTag(topic: string): string | undefined {
  const tag =
    topic
      .normalize('NFC')
      .match(new RegExp(`${TAG_CHARACTER}+`, 'gu'))
      ?.join('-') ?? ''
  return /\D/.test(tag) ? tag : undefined
}

/** Returns the tag that the search term `#tag` or `tag:tag` names, or undefined for any other term. */
export function parseTagTerm(term: string): string | undefined {
  return toTag(TAG_TERM.exec(term)?.[1] ?? '')
}

/** Returns the tags in the front matter and the body of `content`, without `#`. */
export function listTags(content: string): string[] {
  const { frontMatter, body } = splitNote(content)
  return [...readTags(frontMatter), ...Array.from(body.matchAll(INLINE_TAG), ([, tag = '']) => tag)]
}

/** Returns the front matter of a new note, to which `applyDraft` adds the rest. */
export function createNote(title: string, today: string): string {
  return `---\ntitle: ${formatScalar(title)}\ncreated: ${today}\nupdated: ${today}\n---\n`
}

/** Returns the line endings that put one blank line between `content` and a paragraph after it. */
function getSeparator(content: string, eol: string): string {
  const tail = content.slice(-4).replace(/\r\n?/g, '\n')
  if (tail === '' || tail.endsWith('\n\n')) return ''
  return tail.endsWith('\n') ? eol : eol + eol
}

/** Inserts the draft's tags, sources and body into `content`. Only mode `replace` removes text: the old body. */
export function applyDraft(content: string, draft: Omit<NoteDraft, 'title'>): string {
  const eol = getLineEnding(content)
  const { opening, frontMatter, closing, body } = splitNote(content)
  const tags = draft.tags.flatMap((topic) => toTag(topic) ?? [])
  const properties = addListValues(
    addListValues(frontMatter, 'tags', tags, eol),
    'sources',
    draft.sources.filter(Boolean),
    eol,
  )
  const header = opening || !properties ? opening + properties + closing : `---${eol}${properties}---${eol}`
  const retainedContent = draft.mode === 'replace' ? header : header + body
  const addition = draft.body
    .trimEnd()
    .replace(/^\s*\n/, '')
    .replace(/\r\n?|\n/g, eol)
  return addition ? retainedContent + getSeparator(retainedContent, eol) + addition + eol : retainedContent
}
