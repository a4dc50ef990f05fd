import { relative, resolve } from 'node:path'
import { z } from 'zod'
import { formatByteCount } from '../../../common/byte-count.ts'
import { GAP_LINE } from '../../../common/diff-lines.ts'
import { getMessages } from '../../../common/localization.ts'
import { resolveRealPath } from '../../../platform/containment.ts'
import type { DiffLine, FileDiff } from '../../../protocol/diff.ts'
import type { FileChange, RequestWarning, TextReplacement } from '../../../protocol/permissions.ts'
import { applyEdits, diffExcerpts, diffLines, parseUnifiedDiff } from './edit-diff.ts'
import { type FileState, readFileState } from './file-state.ts'
import { canFitInBubble, MAX_REQUEST_CHARACTERS } from './limits.ts'

interface ChangePreview extends Omit<FileDiff, 'path'> {
  warning?: string
  /** The diff shows the replacements alone, not applied to the file. */
  isPartial?: boolean
}

const warningMessages = getMessages('permissions', 'filePreview')

const notebookSchema = z.object({
  cells: z.array(
    z.object({
      id: z.string().optional(),
      source: z.union([z.string(), z.array(z.string())]),
      outputs: z.array(z.unknown()).optional(),
    }),
  ),
})

/** Stands for content that is lost but cannot be displayed. */
const ELIDED_LINE: DiffLine = { change: 'removed', text: '…' }

type CellChange = Extract<FileChange, { kind: 'notebookCell' }>

const isDisplayable = (lines: DiffLine[]): boolean =>
  canFitInBubble({ preview: { kind: 'diff', files: [{ path: '', operation: 'edit', lines }] }, fields: [] })

function previewWrite(file: FileState, content: string): ChangePreview {
  if (file.kind === 'missing') return { operation: 'create', lines: diffLines('', content) }
  const lines = file.kind === 'text' && diffLines(file.text, content)
  if (lines && isDisplayable(lines)) return { operation: 'overwrite', lines }
  if (file.kind === 'remote')
    return {
      operation: 'overwrite',
      lines: diffLines('', content),
      warning: warningMessages.remote({ host: file.host }),
    }
  const warning =
    file.kind === 'unreadable'
      ? warningMessages.unreadable()
      : warningMessages[file.kind === 'binary' ? 'binary' : 'large']({ size: formatByteCount(file.byteCount) })
  return { operation: 'overwrite', lines: [ELIDED_LINE, ...diffLines('', content)], warning }
}

function previewDeletion(file: FileState): ChangePreview {
  const lines = file.kind === 'text' && diffLines(file.text, '')
  if (lines && isDisplayable(lines)) return { operation: 'delete', lines }
  return { operation: 'delete', lines: [ELIDED_LINE], warning: warningMessages.deletion() }
}

function previewEdits(file: FileState, edits: TextReplacement[]): ChangePreview {
  // `search` matches with CRLF read as LF.
  const before = file.kind === 'text' ? file.text.replaceAll('\r\n', '\n') : file.kind === 'missing' ? '' : undefined
  const after = before === undefined ? undefined : applyEdits(before, edits, MAX_REQUEST_CHARACTERS)
  const lines = before !== undefined && after !== undefined && diffLines(before, after)
  if (lines && isDisplayable(lines)) return { operation: file.kind === 'missing' ? 'create' : 'edit', lines }
  return {
    operation: 'edit',
    lines: edits.flatMap((edit, index) => [
      ...(index > 0 ? [GAP_LINE] : []),
      ...diffExcerpts(edit.search, edit.replacement),
    ]),
    warning: before === undefined || lines ? warningMessages.editOnly() : warningMessages.noMatch(),
    isPartial: true,
  }
}

function findCell(file: FileState, change: CellChange): z.output<typeof notebookSchema>['cells'][number] | undefined {
  if (file.kind !== 'text') return undefined
  try {
    const { cells } = notebookSchema.parse(JSON.parse(file.text))
    return cells.find(({ id }) => id === change.cellId) ?? cells[change.cellIndex ?? -1]
  } catch {
    return undefined
  }
}

function previewCellChange(file: FileState, change: CellChange): ChangePreview {
  const operation = 'edit'
  const source = change.mode === 'delete' ? '' : change.source
  if (change.mode === 'insert') return { operation, lines: diffLines('', source) }
  const cell = findCell(file, change)
  if (!cell)
    return { operation, lines: [ELIDED_LINE, ...diffLines('', source)], warning: warningMessages.unknownCell() }
  const lines = diffLines([cell.source].flat().join(''), source)
  return { operation, lines, warning: cell.outputs?.length ? warningMessages.cellOutput() : undefined }
}

function previewChange(change: FileChange, file: FileState): ChangePreview {
  switch (change.kind) {
    case 'write':
      return previewWrite(file, change.content)
    case 'edit':
      return previewEdits(file, change.replacements)
    case 'notebookCell':
      return previewCellChange(file, change)
    case 'patch':
      return { operation: change.operation ?? 'edit', lines: parseUnifiedDiff(change.diff) }
    case 'delete':
      return previewDeletion(file)
  }
}

/** Links in `cwd` itself are not reported: the user chose that directory. */
function getSymlinkWarnings(path: string, cwd: string): RequestWarning[] {
  const realPath = resolveRealPath(path)
  const isDirect = relative(path, realPath) === '' || relative(cwd, path) === relative(resolveRealPath(cwd), realPath)
  return isDirect ? [] : [{ message: warningMessages.symlink(), excerpt: realPath }]
}

/**
 * Diffs each of `changes` against the file on disk. With `host` set, the files are on that computer and no path is
 * looked up. `isPartial`: some edit is shown without its file.
 */
export async function previewFileChanges(
  changes: FileChange[],
  cwd: string,
  host?: string | null,
): Promise<{ files: FileDiff[]; warnings: RequestWarning[]; isPartial: boolean }> {
  const files: FileDiff[] = []
  const warnings: RequestWarning[] = []
  let isPartial = false
  for (const change of changes) {
    const file: FileState = host ? { kind: 'remote', host } : await readFileState(resolve(cwd, change.path))
    const preview = previewChange(change, file)
    files.push({ path: change.path, operation: preview.operation, lines: preview.lines })
    if (preview.warning) warnings.push({ message: preview.warning })
    const movePath = change.kind === 'patch' ? change.movePath : undefined
    if (movePath) warnings.push({ message: warningMessages.move(), excerpt: movePath })
    if (!host) warnings.push(...getSymlinkWarnings(resolve(cwd, movePath ?? change.path), resolve(cwd)))
    isPartial ||= preview.isPartial === true
  }
  return { files, warnings, isPartial }
}
