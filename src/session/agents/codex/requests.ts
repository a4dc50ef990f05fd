import { z } from 'zod'
import type { FileChange, PermissionAnswer, PermissionRequest } from '../../../protocol/permissions.ts'
import { lenient, omitKeys, optionalStringSchema } from '../shared/fields.ts'

/** Identifiers, and values that the request's other fields represent. Any other parameter is displayed. */
const UNDISPLAYED_KEYS = [
  ...['threadId', 'turnId', 'itemId', 'approvalId', 'startedAtMs', 'environmentId', 'kind', 'reason', 'cwd', 'command'],
  ...['commandActions', 'availableDecisions', 'proposedExecpolicyAmendment', 'proposedNetworkPolicyAmendments'],
]
/** A system shell and one quoted script. The model can name any shell, so another stays visible. */
const SHELL_WRAPPER = /^(?:\/usr)?\/bin\/(?:ba|z)?sh -l?c (?:'([^']*)'|"([^"\\$`]*)"|([\w./-]+))$/

const amendmentSchema = z.object({
  acceptWithExecpolicyAmendment: z.object({ execpolicy_amendment: z.array(z.string()) }),
})
const commandSchema = z.object({
  kind: z.literal('command').optional(),
  environmentId: z.literal('local').nullish(),
  command: z.string(),
  cwd: optionalStringSchema,
  reason: optionalStringSchema,
  availableDecisions: z.array(z.unknown()).nullish(),
})
const fileChangeItemSchema = z.object({
  changes: z
    .array(
      z.object({
        path: z.string(),
        pathUri: z.string().startsWith('env://local/').nullish(),
        diff: z.string(),
        kind: z.object({ type: z.enum(['add', 'delete', 'update']), move_path: optionalStringSchema }),
      }),
    )
    .min(1),
})
const questionsSchema = z.object({
  questions: z
    .array(
      z.object({
        id: z.string(),
        question: z.string(),
        header: optionalStringSchema,
        isSecret: z.literal(false).optional(),
        options: z.array(z.object({ label: z.string(), description: lenient(z.string()) })).min(1),
      }),
    )
    .min(1),
})

export interface CodexRequest {
  request: PermissionRequest
  toResult(answer: PermissionAnswer): object
}

function toDecision(answer: PermissionAnswer, alwaysDecision: unknown): object {
  if (answer.choice === 'deny') return { decision: answer.stopsTurn ? 'cancel' : 'decline' }
  return { decision: answer.choice === 'always' ? alwaysDecision : 'accept' }
}

function parseCommand(params: Record<string, unknown>): CodexRequest | undefined {
  const { data } = commandSchema.safeParse(params)
  if (!data || data.availableDecisions?.includes('accept') === false) return undefined
  const [, ...scripts] = SHELL_WRAPPER.exec(data.command) ?? []
  const command = scripts.find((script) => script !== undefined) ?? data.command
  const amendment = data.availableDecisions?.find((decision) => amendmentSchema.safeParse(decision).success)
  const prefix = amendmentSchema.safeParse(amendment).data?.acceptWithExecpolicyAmendment.execpolicy_amendment
  return {
    request: {
      toolName: 'exec_command',
      action: { kind: 'command', command, shell: process.platform === 'win32' ? 'powershell' : 'bash' },
      parameters: omitKeys(params, UNDISPLAYED_KEYS),
      cwd: data.cwd,
      reason: data.reason,
      offeredAnswers: { canStop: true, always: prefix && { rules: [`${prefix.join(' ')} *`], scope: 'user' } },
    },
    toResult: (answer) => toDecision(answer, amendment),
  }
}

function parseFileChange(params: Record<string, unknown>, item: unknown): CodexRequest | undefined {
  const changes = fileChangeItemSchema.safeParse(item).data?.changes.map(({ path, diff, kind }): FileChange => {
    if (kind.type === 'add') return { kind: 'write', path, content: diff }
    if (kind.type === 'delete') return { kind: 'delete', path }
    return { kind: 'patch', path, diff: diff.replace(/\n\nMoved to: .*$/, ''), movePath: kind.move_path }
  })
  if (!changes) return undefined
  const paths = changes.flatMap((change) => [
    change.path,
    ...(change.kind === 'patch' && change.movePath ? [change.movePath] : []),
  ])
  return {
    request: {
      toolName: 'apply_patch',
      action: { kind: 'fileChanges', changes },
      parameters: omitKeys(params, UNDISPLAYED_KEYS),
      reason: optionalStringSchema.parse(params.reason),
      offeredAnswers: { canStop: true, always: { rules: paths, scope: 'session' } },
    },
    toResult: (answer) => toDecision(answer, 'acceptForSession'),
  }
}

function parseQuestions(params: Record<string, unknown>): CodexRequest | undefined {
  const questions = questionsSchema.safeParse(params).data?.questions
  if (!questions) return undefined
  const displayedQuestions = questions.map(({ question, header, options }) => ({ question, header, options }))
  return {
    request: {
      toolName: 'request_user_input',
      action: { kind: 'questions', questions: displayedQuestions },
      parameters: {},
      offeredAnswers: {},
    },
    toResult(answer) {
      const entries = questions.flatMap(({ id, question }) => {
        const text = answer.choice === 'allow' ? answer.answers?.[question] : undefined
        return text === undefined ? [] : [[id, { answers: [text] }]]
      })
      return { answers: Object.fromEntries(entries) }
    },
  }
}

/** Returns undefined for a request that Bori cannot display in full. `item` is the thread item that it concerns. */
export function parseRequest(method: string, params: Record<string, unknown>, item: unknown): CodexRequest | undefined {
  if (method === 'item/commandExecution/requestApproval') return parseCommand(params)
  if (method === 'item/fileChange/requestApproval') return parseFileChange(params, item)
  return method === 'item/tool/requestUserInput' ? parseQuestions(params) : undefined
}
