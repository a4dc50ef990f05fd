import { countChanges } from '../../../common/diff-lines.ts'
import { toSingleLine } from '../../../common/single-line.ts'
import { type InboxItem, isOwnPrompt, type PermissionPrompt, type ToolPrompt } from '../../../protocol/permissions.ts'

const MAX_DETAIL_LENGTH = 120

/** The part of a row that never changes. */
export type PromptSummary = Omit<InboxItem, 'isPostponed' | 'isTerminalFocused' | 'expiresAt'>

function getDetail({ preview, fields }: ToolPrompt): string {
  switch (preview.kind) {
    case 'command':
      return preview.command
    case 'diff':
      return preview.files.map(({ path }) => path.split(/[\\/]/).at(-1)).join(', ')
    case 'questions':
      return preview.questions[0]?.question ?? ''
    case 'plan':
      return /[^\s#].*/.exec(preview.plan)?.[0] ?? ''
    default:
      return fields[0]?.value ?? ''
  }
}

export function summarizePrompt(prompt: PermissionPrompt): PromptSummary {
  const { id, kind } = prompt
  const isOwn = isOwnPrompt(prompt)
  const truncateDetail = (text: string): string => toSingleLine(text, MAX_DETAIL_LENGTH)
  if (kind === 'consent') return { id, kind, isOwn, detail: truncateDetail(prompt.title) }
  const { label, title } = prompt.origin
  if (kind === 'form') return { id, kind, isOwn, label, detail: truncateDetail(prompt.message || prompt.serverName) }
  const { preview, toolName, warnings } = prompt
  return {
    id,
    kind: preview.kind,
    isOwn,
    label,
    title,
    toolName: truncateDetail(toolName),
    detail: truncateDetail(getDetail(prompt)),
    totals: preview.kind === 'diff' ? countChanges(preview.files.flatMap(({ lines }) => lines)) : undefined,
    hasWarnings: warnings.length > 0,
  }
}
