import { z } from 'zod'
import type { DiffHunk } from '../../../../common/diff-lines.ts'
import { diffLines } from '../../../merge-edits.ts'
import type { RecordedEdit } from '../../../revert-edits.ts'
import type { ToolUse } from '../transcripts/lines.ts'

export interface FileEdit extends RecordedEdit {
  path: string
  /** The edit replaced content that the transcript does not record, so `hunks` is empty. */
  isUnrecorded?: boolean
}

/** Without a `limit`, Read returns at most this many lines. */
const DEFAULT_READ_LINE_COUNT = 2000

const patchLineSchema = z.string().transform((line) => line.replace(/\r$|(?<=^.)\uFEFF/g, ''))
const patchSchema = z.array(z.object({ oldStart: z.int(), newStart: z.int(), lines: z.array(patchLineSchema) })).min(1)
const replacementSchema = z.object({
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
})

export function splitLines(text: unknown): string[] {
  return typeof text === 'string' && text !== '' ? text.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/) : []
}

/** Claude Code's patches have two spaces for each leading tab, so other text is converted to match them. */
export function expandTabs(lines: string[]): string[] {
  return lines.map((line) => line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)))
}

const diffTexts = (oldText: unknown, newText: unknown): DiffHunk[] =>
  diffLines(expandTabs(splitLines(oldText)), expandTabs(splitLines(newText)))

const diffFragments = (oldText: unknown, newText: unknown): DiffHunk[] =>
  diffTexts(oldText, newText).map(({ lines }) => ({ lines }))

/** Returns the file's content if `resultText`, the numbered output of a Read with `input`, has all of it. */
function parseReadOutput(input: ToolUse['input'], resultText: string): string | undefined {
  const [output = ''] = /^(?: *\d+[\t→][^\n]*(?:\n|$))+/.exec(resultText) ?? []
  const lines = splitLines(output).map((line) => line.replace(/^ *\d+./, ''))
  const isPartial = Boolean(input.offset ?? input.limit) || /truncated|partial/i.test(resultText.slice(output.length))
  return output && !isPartial && lines.length < DEFAULT_READ_LINE_COUNT ? lines.join('\n') : undefined
}

/** Converts successful tool calls to edits. */
export class EditParser {
  /** Some subagents' results have only text. This holds each file as such a subagent last read or wrote it. */
  readonly #contents = new Map<string, string | undefined>()

  /** Returns the edit that `tool` made, if any. `result` is empty if the transcript of `agentId` omits it. */
  parseCall(
    { name, input }: ToolUse,
    result: Record<string, unknown>,
    resultText: string,
    agentId: unknown,
  ): FileEdit | undefined {
    const path = input.file_path ?? input.notebook_path
    if (typeof path !== 'string') return undefined
    const contentKey = JSON.stringify([agentId, path])
    const oldContent = typeof result.originalFile === 'string' ? result.originalFile : this.#contents.get(contentKey)
    const setContent = (content: unknown): void => {
      if (Object.keys(result).length === 0 && typeof content === 'string') this.#contents.set(contentKey, content)
      else this.#contents.delete(contentKey)
    }
    const createEdit = (getHunks: () => DiffHunk[]): FileEdit => ({
      path,
      isCreation: false,
      hunks: patchSchema.safeParse(result.structuredPatch).data ?? getHunks(),
    })
    switch (name) {
      case 'Read': {
        // A repeated Read only refers to the earlier one.
        if (/^ *\d/.test(resultText)) setContent(result.type ? undefined : parseReadOutput(input, resultText))
        return undefined
      }
      case 'Write': {
        const content = result.content ?? input.content
        setContent(content)
        if (result.type === 'create' || resultText.startsWith('File created')) {
          const lines = expandTabs(splitLines(content)).map((line) => `+${line}`)
          return { path, isCreation: true, hunks: [{ oldStart: 1, newStart: 1, lines }] }
        }
        const edit = createEdit(() => (oldContent === undefined ? [] : diffTexts(oldContent, content)))
        return { ...edit, isUnrecorded: oldContent === undefined && edit.hunks.length === 0 }
      }
      case 'Edit':
      case 'MultiEdit': {
        const replacements = z.array(replacementSchema).safeParse(input.edits ?? [input]).data ?? []
        let content = oldContent
        for (const { old_string: oldText, new_string: newText, replace_all: isGlobal } of replacements)
          content = content?.includes(oldText)
            ? content[isGlobal ? 'replaceAll' : 'replace'](oldText, () => newText)
            : undefined
        setContent(content)
        return createEdit(() =>
          content === undefined
            ? replacements.flatMap((replacement) => diffFragments(replacement.old_string, replacement.new_string))
            : diffTexts(oldContent, content),
        )
      }
      case 'NotebookEdit':
        return createEdit(() =>
          typeof result.original_file === 'string' && typeof result.updated_file === 'string'
            ? diffTexts(result.original_file, result.updated_file)
            : diffFragments(result.old_source, input.new_source),
        )
      default:
        return undefined
    }
  }
}
