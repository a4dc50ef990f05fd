import { stripVTControlCharacters } from 'node:util'
import type { PermissionRequest, RequestOrigin, ToolPrompt } from '../../../protocol/permissions.ts'
import { previewFileChanges } from './file-preview.ts'

type ActionPreview = Pick<ToolPrompt, 'preview' | 'warnings'> & { isPartial?: boolean }

const loadWarnings = () => import('./destructive/warnings.ts')

async function previewAction(
  { action, parameters }: PermissionRequest,
  { cwd = '', session }: RequestOrigin,
): Promise<ActionPreview> {
  switch (action.kind) {
    case 'command':
      return { preview: action, warnings: (await loadWarnings()).getCommandWarnings(action.command, action.shell) }
    case 'mcp':
      return { preview: action, warnings: (await loadWarnings()).getQueryWarnings(action.tool, parameters) }
    case 'fileChanges': {
      const { files, warnings, isPartial } = await previewFileChanges(action.changes, cwd, session?.host)
      return { preview: { kind: 'diff', files }, warnings, isPartial }
    }
    default:
      return { preview: action, warnings: [] }
  }
}

/** Builds the prompt for `request`. Every parameter becomes a field, so the prompt omits nothing. */
export async function describeRequest(request: PermissionRequest, origin: RequestOrigin): Promise<ToolPrompt> {
  const { preview, warnings, isPartial } = await previewAction(request, origin)
  const { toolName, parameters, fallbackParameters, offeredAnswers, reason, fromSubagent, blockedPath, defaultToNo } =
    request
  const fields = Object.entries({ ...(isPartial && fallbackParameters), ...parameters }).map(([name, value]) => ({
    name,
    value: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  }))
  return {
    kind: 'tool',
    toolName,
    origin,
    preview,
    fields,
    warnings,
    reason: reason && stripVTControlCharacters(reason),
    fromSubagent,
    blockedPath,
    defaultToNo,
    userPrompt: request.userPrompt,
    ...offeredAnswers,
  }
}
