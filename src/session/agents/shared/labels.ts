import { toSingleLine } from '../../../common/single-line.ts'
import type { ToolLabel } from '../../../protocol/session-status.ts'

export const MAX_TITLE_LENGTH = 100
const MAX_PREVIEW_LENGTH = 200

/** Returns the start of `markdown` as one line, without Markdown syntax. */
export function formatReplyPreview(markdown: string): string {
  const prefix = markdown.slice(0, MAX_PREVIEW_LENGTH * 2)
  const plainText = prefix.replace(/^ *(?:#{1,6} |[>*-] |```.*)|\*\*|`/gm, '').replace(/\[([^[\]]+)\]\([^()]*\)/g, '$1')
  return toSingleLine(plainText, MAX_PREVIEW_LENGTH)
}

const DETAIL_KEYS = ['command', 'file_path', 'notebook_path', 'pattern', 'url', 'query', 'description', 'skill']

export function createToolLabel(name: string, input: Record<string, unknown>): ToolLabel {
  const question: unknown = Array.isArray(input.questions) ? input.questions[0]?.question : undefined
  const detail = [question, ...DETAIL_KEYS.map((key) => input[key])].find((value) => typeof value === 'string')
  return {
    name: toSingleLine(name.replace(/^mcp__(.+?)__/, '$1 · '), MAX_TITLE_LENGTH),
    detail: toSingleLine(detail ?? '', MAX_PREVIEW_LENGTH),
  }
}

/** Makes a path under `cwd` relative, so that truncation does not remove the file name. */
export function relativizeToolLabel({ name, detail }: ToolLabel, cwd: string): ToolLabel {
  const isInsideCwd =
    !/^(?:bash|exec_command|run_shell_command)$/i.test(name) &&
    cwd !== '' &&
    ['/', '\\'].some((separator) => detail.startsWith(cwd.normalize() + separator))
  return { name, detail: isInsideCwd ? detail.slice(cwd.normalize().length + 1) : detail }
}

/** Returns the last segment of `cwd`, which may be a path of any platform. */
export function formatProjectName(cwd: string): string {
  return toSingleLine(cwd.split(/[\\/]/).findLast(Boolean) ?? cwd, MAX_TITLE_LENGTH)
}
