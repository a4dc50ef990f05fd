import { reductionMessages } from '../../../common/attachment-messages.ts'
import type { AttachmentReduction } from '../../../protocol/attachments.ts'
import { getPayload, getReductions } from './budget.ts'
import type { FileInspection } from './inspect.ts'
import { sanitizeFileName } from './validation.ts'

export interface AttachedFile {
  name: string
  path: string
  size: number
  inspection: FileInspection
  /** The modification time of the user's file. Undefined for Bori's copies, which never change. */
  mtimeMs?: number
}

const getFileReductions = (files: AttachedFile[]): (AttachmentReduction | undefined)[] =>
  getReductions(files.map(({ inspection }) => getPayload(inspection)))

/** Returns a message for each of `files` whose reduction differs from the one at its index in `displayedReductions`. */
export function describeReductions(
  files: AttachedFile[],
  displayedReductions: (AttachmentReduction | undefined)[] = [],
): string[] {
  const reductions = getFileReductions(files)
  return files.flatMap(({ name }, index) => {
    const reduction = reductions[index]
    return reduction && reduction !== displayedReductions[index]
      ? reductionMessages[reduction]({ name: sanitizeFileName(name) })
      : []
  })
}

const createTextBlock = (text: string): object => ({ type: 'text', text })

/** `name` and `path` are JSON-encoded, so that they cannot inject other text. */
function formatAttributes({ name, path, size, inspection }: AttachedFile): string {
  return `name=${JSON.stringify(sanitizeFileName(name))} type="${inspection.type}" bytes="${size}" path=${JSON.stringify(path)}`
}

const createPathBlocks = (file: AttachedFile, reason: string): object[] => [
  createTextBlock(`[Attached file ${formatAttributes(file)}: ${reason}]`),
]

function createBinaryBlocks(
  file: AttachedFile,
  type: 'image' | 'document',
  media_type: string,
  bytes: Buffer,
): object[] {
  const block = { type, source: { type: 'base64', media_type, data: bytes.toString('base64') } }
  return [createTextBlock(`[Attached ${type} ${formatAttributes(file)}]`), block]
}

function createInlineTextBlocks(file: AttachedFile, text: string): object[] {
  // The fence is longer than any in `text`, so that the file cannot close it and inject a user message.
  const maxFenceLength = (text.match(/`{3,}/g) ?? []).reduce((max, run) => Math.max(max, run.length), 2)
  const fence = '`'.repeat(maxFenceLength + 1)
  return [
    createTextBlock(
      `[Attached text ${formatAttributes(file)}]\n${fence}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}`,
    ),
  ]
}

/** Returns a turn's content blocks: `files` in order, each inlined while the budget allows, then `text`. */
export function createTurnContent(text: string, files: AttachedFile[], supportsVision: boolean): object[] {
  const reductions = getFileReductions(files)
  const blocks = files.flatMap((file, index) => {
    const { inspection } = file
    if (inspection.kind === 'file') return createPathBlocks(file, 'not included; read it with a tool')
    if (inspection.kind !== 'text' && !supportsVision) {
      return createPathBlocks(file, 'not shown, because the model refused it; opening it with Read would fail too')
    }
    if (reductions[index] === 'overBudget')
      return createPathBlocks(file, 'too large for this message; read it with a tool')
    if (inspection.kind === 'text') return createInlineTextBlocks(file, inspection.text)
    const { type, bytes } = inspection.kind === 'pdf' ? inspection : inspection.encoded
    return createBinaryBlocks(file, inspection.kind === 'pdf' ? 'document' : 'image', type, bytes)
  })
  // Claude Code parses commands and @-mentions in the last block, so that block never contains file content.
  return [...blocks, createTextBlock(text.trim() === '' ? '(See the attached.)' : text)]
}
