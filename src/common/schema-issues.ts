import { type $ZodRawIssue, config } from 'zod/v4/core'
import type { RequirementCode } from '../protocol/requirement.ts'
import { getMessages, type Messages } from './localization.ts'
import { toSingleLine } from './single-line.ts'

// Each Korean requirement ends in its own subject particle.
const messages = getMessages('common', 'schemaIssues')

const requirementMessages: Messages<RequirementCode> = getMessages('common', 'requirement')

const MAX_VALUE_LENGTH = 60
/** The value of a matching key is never quoted, since the message may reach a log or a model. */
const SECRET_KEY_PATTERN = /password|secret|token|^env$|^headers$|^openai|apiKey/i

/** Formats `value` for a sentence: a scalar is quoted and truncated, a container is named by its type. */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined || value === '') return messages.emptyValue()
  if (typeof value === 'object') return Array.isArray(value) ? messages.listValue() : messages.objectValue()
  return typeof value === 'string' ? `“${toSingleLine(value, MAX_VALUE_LENGTH)}”` : String(value)
}

const isSecret = ({ path = [] }: $ZodRawIssue): boolean => path.some((key) => SECRET_KEY_PATTERN.test(String(key)))

function describeMismatch(requirement: string, issue: $ZodRawIssue): string {
  const { input } = issue
  if (input === undefined) return messages.missing({ requirement })
  return isSecret(issue)
    ? messages.unquoted({ requirement })
    : messages.mismatch({ requirement, value: describeValue(input) })
}

/**
 * Returns the zod error option for a check outside src/protocol. `getRequirement` completes “must be …” in the UI
 * locale.
 */
export function createRequirementOptions(getRequirement: () => string): { error(issue: $ZodRawIssue): string } {
  return { error: (issue) => describeMismatch(getRequirement(), issue) }
}

function listAlternatives(values: readonly unknown[]): string {
  const items = values.map(describeValue)
  const last = items.pop() ?? ''
  return items.length > 0
    ? messages.alternatives({ others: items.join(', '), last })
    : messages.literal({ value: last })
}

function describeBound(issue: $ZodRawIssue & { code: 'too_big' | 'too_small' }): string {
  const isMaximum = issue.code === 'too_big'
  const limit = Number(isMaximum ? issue.maximum : issue.minimum)
  const relation = isMaximum ? 'max' : 'min'
  const { input, origin, exact, inclusive } = issue
  if (typeof input === 'string' || Array.isArray(input)) {
    return messages.size({ relation: exact ? 'exact' : relation, limit, origin, size: input.length })
  }
  const exclusiveRelation = isMaximum ? 'below' : 'above'
  return describeMismatch(messages.bound({ relation: inclusive ? relation : exclusiveRelation, limit }), issue)
}

function describeUnion(issue: $ZodRawIssue & { code: 'invalid_union' }): string {
  const { discriminator, errors } = issue
  const options = issue.options as unknown[] | undefined
  if (discriminator && options) {
    return describeMismatch(listAlternatives(options), { ...issue, input: Object(issue.input)[discriminator] })
  }
  // The first member of a union is its usual form.
  const [first] = errors?.[0] ?? []
  if (first?.code !== 'invalid_type' || first.path.length > 0) return describeInvalidValue(issue)
  return describeMismatch(messages.type({ type: first.expected }), issue)
}

function describeInvalidValue(issue: $ZodRawIssue): string {
  return messages.invalid({ value: isSecret(issue) ? messages.secretValue() : describeValue(issue.input) })
}

/** Returns the predicate of a sentence whose subject is the field; `describeIssues` adds the subject. */
function translateIssue(issue: $ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return describeMismatch(messages.type({ type: issue.expected }), issue)
    case 'invalid_value':
      return describeMismatch(listAlternatives(issue.values), issue)
    case 'invalid_format':
      return describeMismatch(messages.format({ format: issue.format }), issue)
    case 'not_multiple_of':
      return describeMismatch(messages.multiple({ divisor: issue.divisor }), issue)
    case 'too_big':
    case 'too_small':
      return describeBound(issue)
    case 'invalid_union':
      return describeUnion(issue)
    case 'unrecognized_keys':
      return messages.unknownKeys({ keys: issue.keys.slice(0, 5).map(describeValue).join(', ') })
    case 'invalid_key':
    case 'invalid_element':
      return describeInvalidValue(issue)
    case 'custom': {
      const requirement: RequirementCode | undefined = issue.params?.requirement
      return requirement ? describeMismatch(requirementMessages[requirement](), issue) : describeInvalidValue(issue)
    }
  }
}

// Applies to every schema in a process that imports this module.
config({ customError: translateIssue })
