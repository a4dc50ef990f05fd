import { z } from 'zod'
import { getMessages } from '../../../common/localization.ts'
import type { FileChange, PermissionRequest } from '../../../protocol/permissions.ts'
import { lenient, objectSchema, omitKeys, optionalStringSchema } from '../shared/fields.ts'

const messages = getMessages('agents', 'opencode')

const permissionSchema = z.object({
  permission: z.string(),
  patterns: z.array(z.string()),
  always: z.array(z.string()).catch([]),
  metadata: objectSchema,
})
const questionsSchema = z.object({
  questions: z
    .array(
      z.object({
        question: z.string(),
        header: optionalStringSchema,
        multiple: lenient(z.boolean()),
        options: z.array(z.object({ label: z.string(), description: optionalStringSchema })).min(1),
      }),
    )
    .min(1),
})
const payloadSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('permission.asked'), properties: permissionSchema, fromSubagent: z.boolean() }),
  z.object({ type: z.literal('question.asked'), properties: questionsSchema, fromSubagent: z.boolean() }),
])

const singleFileSchema = z.object({ filepath: z.string(), diff: z.string(), files: z.undefined().optional() })
const filesSchema = z
  .array(z.object({ filePath: z.string(), type: z.string(), patch: z.string(), movePath: optionalStringSchema }))
  .min(1)

function parseFileChanges(metadata: Record<string, unknown>): FileChange[] | undefined {
  const file = singleFileSchema.safeParse(metadata).data
  if (file) return [{ kind: 'patch', path: file.filepath, diff: file.diff }]
  return filesSchema
    .safeParse(metadata.files)
    .data?.map(({ filePath: path, type, patch: diff, movePath }) =>
      type === 'delete' ? { kind: 'delete', path } : { kind: 'patch', path, diff, movePath },
    )
}

function describePermission({ permission, patterns, metadata }: z.output<typeof permissionSchema>) {
  const changes = permission === 'edit' && parseFileChanges(metadata)
  if (changes)
    return {
      action: { kind: 'fileChanges', changes },
      parameters: omitKeys(metadata, ['filepath', 'diff', 'files']),
    } as const
  const { command } = metadata
  if (permission !== 'bash' || typeof command !== 'string')
    return { action: { kind: 'other' }, parameters: { patterns, ...metadata } } as const
  return { action: { kind: 'command', command, shell: 'bash' }, parameters: omitKeys(metadata, ['command']) } as const
}

/** Parses a request event that the plugin relayed. */
export function parseRequest(payload: unknown): PermissionRequest | undefined {
  const { data } = payloadSchema.safeParse(payload)
  if (!data) return undefined
  const { type, properties, fromSubagent } = data
  if (type === 'question.asked') {
    const questions = properties.questions.map(({ multiple, ...question }) => ({ ...question, multiSelect: multiple }))
    return {
      toolName: 'question',
      action: { kind: 'questions', questions },
      parameters: {},
      offeredAnswers: {},
      fromSubagent,
    }
  }
  const rules = properties.always.map((pattern) => `${properties.permission}(${pattern})`)
  const always = rules.length > 0 ? { rules, scope: { label: messages.alwaysScope() } } : undefined
  return {
    toolName: properties.permission,
    ...describePermission(properties),
    offeredAnswers: { always },
    fromSubagent,
  }
}
