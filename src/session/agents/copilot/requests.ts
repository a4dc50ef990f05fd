import { z } from 'zod'
import type { PermissionRequest } from '../../../protocol/permissions.ts'
import { lenient, objectSchema, omitKeys, optionalStringSchema } from '../shared/fields.ts'

/** Identifiers, and values derived from those that the action represents. Any other field is displayed. */
const UNDISPLAYED_KEYS = [
  ...['kind', 'toolCallId', 'intention', 'canOfferSessionApproval', 'fullCommandText', 'shellType', 'commands'],
  ...['commandSegments', 'possiblePaths', 'possibleUrls', 'resolvedPaths', 'resolvedWorkingDirectory'],
  ...['hasWriteFileRedirection', 'fileName', 'diff', 'newFileContents', 'fileEdits', 'resolvedPath'],
  ...['serverName', 'toolName', 'toolTitle', 'readOnly', 'args'],
]

const requestSchema = z.discriminatedUnion('kind', [
  z.looseObject({ kind: z.literal('shell'), fullCommandText: z.string() }),
  z.looseObject({
    kind: z.literal('write'),
    fileName: z.string(),
    diff: z.string(),
    newFileContents: optionalStringSchema,
    fileEdits: z
      .array(z.object({ after: z.unknown().optional() }))
      .max(1)
      .optional(),
  }),
  z.looseObject({ kind: z.literal('mcp'), serverName: z.string(), toolName: z.string() }),
  z.looseObject({ kind: z.enum(['read', 'url']) }),
])
const payloadSchema = z.object({ request: requestSchema, fromSubagent: lenient(z.boolean()) })

function describeAction(request: z.output<typeof requestSchema>): Pick<PermissionRequest, 'toolName' | 'action'> {
  switch (request.kind) {
    case 'shell': {
      const shell = request.shellType === 'powershell' ? 'powershell' : 'bash'
      return { toolName: shell, action: { kind: 'command', command: request.fullCommandText, shell } }
    }
    case 'write': {
      const { fileName: path, diff, newFileContents: content, fileEdits } = request
      const change =
        fileEdits?.[0] && !fileEdits[0].after
          ? ({ kind: 'delete', path } as const)
          : content === undefined
            ? ({ kind: 'patch', path, diff } as const)
            : ({ kind: 'write', path, content } as const)
      return { toolName: 'edit', action: { kind: 'fileChanges', changes: [change] } }
    }
    case 'mcp':
      return { toolName: request.toolName, action: { kind: 'mcp', server: request.serverName, tool: request.toolName } }
    default:
      return { toolName: request.kind === 'url' ? 'web_fetch' : 'view', action: { kind: 'other' } }
  }
}

/** Returns undefined for any other kind of request, such as an extension's for more privileges. */
export function parseRequest(payload: unknown): PermissionRequest | undefined {
  const { data } = payloadSchema.safeParse(payload)
  if (!data) return undefined
  const { request, fromSubagent } = data
  return {
    ...describeAction(request),
    parameters: { ...objectSchema.parse(request.args), ...omitKeys(request, UNDISPLAYED_KEYS) },
    cwd: optionalStringSchema.parse(request.resolvedWorkingDirectory),
    reason: optionalStringSchema.parse(request.intention),
    offeredAnswers: { acceptsDenyReason: true },
    fromSubagent,
  }
}
