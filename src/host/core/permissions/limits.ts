import { toVisibleSegments } from '../../../common/visible-text.ts'
import type { PermissionAnswer, PermissionRequest, RequestPreview, ToolPrompt } from '../../../protocol/permissions.ts'

// A request is displayed in full or not at all. Rendering more than this would stall the page.
export const MAX_REQUEST_CHARACTERS = 1_000_000
const MAX_REQUEST_LINES = 20_000
const MAX_HIDDEN_CHARACTERS = 20_000
const MAX_DEPTH = 50

export const TOO_LARGE_DENIAL: PermissionAnswer = {
  choice: 'deny',
  reason: 'This is too large to show to the user, so it was denied. Do it in smaller steps.',
}

function isWithinDepth(value: unknown, maxDepth: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return maxDepth > 0 && Object.values(value).every((child) => isWithinDepth(child, maxDepth - 1))
}

/** Must be checked before `describeRequest`, since indenting a parameter multiplies its size by its depth. */
export function isDescribable(request: PermissionRequest): boolean {
  const { action, parameters, fallbackParameters = {} } = request
  const isWithinLimit = (value: object): boolean => JSON.stringify(value).length <= MAX_REQUEST_CHARACTERS
  return isWithinDepth(request, MAX_DEPTH) && isWithinLimit([action, parameters]) && isWithinLimit(fallbackParameters)
}

function getPreviewStrings(preview: RequestPreview): string[] {
  if (preview.kind === 'diff')
    return preview.files.flatMap(({ path, lines }) => [path, ...lines.map((line) => line.text)])
  if (preview.kind === 'command') return [preview.command]
  if (preview.kind !== 'questions') return Object.values(preview)
  return preview.questions.flatMap(({ question, options }) => [
    question,
    ...options.map(({ label, description = '', preview = '' }) => label + description + preview),
  ])
}

/** A diff includes the file's current content, so a small request can exceed the limits. */
export function canFitInBubble({ preview, fields }: Pick<ToolPrompt, 'preview' | 'fields'>): boolean {
  const content = [...getPreviewStrings(preview), ...fields.map(({ name, value }) => name + value)].join('\n')
  return (
    content.length <= MAX_REQUEST_CHARACTERS &&
    content.split('\n').length <= MAX_REQUEST_LINES &&
    toVisibleSegments(content).filter((segment) => segment.isEscaped).length <= MAX_HIDDEN_CHARACTERS
  )
}
