import { readFile, stat } from 'node:fs/promises'
import { z } from 'zod'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { parseJsonObject } from '../../platform/json.ts'
import { decodeText } from '../../platform/text-encoding.ts'
import { SPEECH_LANGUAGES } from '../../protocol/speech-language.ts'
import '../../common/schema-issues.ts'

const MAX_FILE_BYTES = 1024 * 1024
const MAX_PROMPT_LENGTH = 2000

const messages = getMessages('phone', 'flow')

const stepSchema = z.object({
  say: z.string().max(MAX_PROMPT_LENGTH).default(''),
  keys: z.record(z.string(), z.string()).optional(),
  timeout: z.string().optional(),
  end: z.enum(['registered', 'unchanged', 'resubscribed']).optional(),
})

const flowSchema = z
  .object({
    version: z.literal(1).optional(),
    start: z.string(),
    steps: z.record(z.string(), stepSchema),
    language: z.enum(SPEECH_LANGUAGES).default('ko'),
    music: z.boolean().default(false),
    given: z.object({ myNumber: z.string().optional(), code: z.string().nullish() }).optional(),
    expect: z.object({ outcome: z.unknown().optional(), keys: z.unknown().optional() }).optional(),
  })
  .superRefine(({ start, steps }, context) => {
    const addIssue = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', message, path })
    const validateStepName = (name: string | undefined, ...path: string[]): void => {
      if (name !== undefined && !Object.hasOwn(steps, name)) addIssue(messages.unknownStep({ name }), ...path)
    }
    validateStepName(start, 'start')
    for (const [name, { keys = {}, timeout }] of Object.entries(steps)) {
      validateStepName(timeout, 'steps', name, 'timeout')
      for (const [sequence, next] of Object.entries(keys)) {
        if (!/^[\d*#]+$/.test(sequence)) addIssue(messages.invalidKeys(), 'steps', name, 'keys', sequence)
        validateStepName(next, 'steps', name, 'keys', sequence)
      }
    }
  })

export type PracticeFlow = z.output<typeof flowSchema>
export type FlowStep = z.output<typeof stepSchema>
/** The actual subscription state at the end of a simulated call. */
export type SimulatedOutcome = NonNullable<FlowStep['end']>

/** Throws a UserError that names `path` if `value` is not a valid flow. */
export function parseFlow(value: unknown, path: string): PracticeFlow {
  const parsed = flowSchema.safeParse(value)
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  throw new UserError(
    messages.invalid({ path, field: issue?.path.join('.') || 'JSON', cause: issue?.message ?? '' }),
    'bad_flow',
  )
}

async function readFlowBytes(path: string): Promise<Buffer> {
  const throwReadError = (error: unknown): never => {
    const cause = getErrorMessage(error)
    throw new UserError(
      getErrorCode(error) === 'ENOENT' ? messages.notFound({ path }) : messages.unreadable({ path, cause }),
      'bad_flow',
    )
  }
  const stats = await stat(path).catch(throwReadError)
  if (!stats.isFile()) throw new UserError(messages.notFile({ path }), 'bad_flow')
  if (stats.size > MAX_FILE_BYTES) throw new UserError(messages.tooLarge({ path }), 'bad_flow')
  return readFile(path).catch(throwReadError)
}

export async function readFlow(path: string): Promise<PracticeFlow> {
  const decoded = decodeText(await readFlowBytes(path))
  if (!decoded) throw new UserError(messages.notText({ path }), 'bad_flow')
  let value: unknown
  try {
    value = parseJsonObject(decoded.text)
  } catch (error) {
    throw new UserError(messages.notJson({ path, cause: getErrorMessage(error) }), 'bad_flow')
  }
  return parseFlow(value, path)
}
