import { hash } from 'node:crypto'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { TASK_MARKER } from '../../../common/note-syntax.ts'
import { splitNote } from './front-matter.ts'

const messages = getMessages('vault', 'vault')

/** Only indentation, quote markers and list markers precede a checkbox. */
const TASK_LINE = new RegExp(String.raw`^([\s>*+\d.)\-]*)${TASK_MARKER}`)

export interface TaskEdit {
  revision: string
  lineIndex: number
  isDone: boolean
}

/** Hashes `body` without its task statuses, so that consecutive edits of tasks need no reload in between. */
export const computeRevision = (body: string): string =>
  hash('sha256', body.replace(new RegExp(TASK_MARKER, 'g'), '[ ]'))

/** Returns `content` with one character changed. Throws if `revision` is stale or `lineIndex` has no task. */
export function applyTaskEdit(content: string, { revision, lineIndex, isDone }: TaskEdit): string {
  const { body } = splitNote(content)
  const lines = body.split(/(?<=\n|\r(?!\n))/, lineIndex + 1)
  const [, prefix = '', status] = TASK_LINE.exec(lines[lineIndex] ?? '') ?? []
  if (!status || revision !== computeRevision(body)) throw new UserError(messages.noteChanged())
  if ((status !== ' ') === isDone) return content
  const offset = content.length - body.length + lines.slice(0, lineIndex).join('').length + prefix.length + 1
  return content.slice(0, offset) + (isDone ? 'x' : ' ') + content.slice(offset + 1)
}
