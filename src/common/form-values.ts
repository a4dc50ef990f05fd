import { z } from 'zod'
import { type FormContent, type FormField, type FormValue, MAX_ANSWER_LENGTH } from '../protocol/elicitation.ts'
import { getMessages } from './localization.ts'

const errorMessages = getMessages('permissions', 'values')

function getValueSchema(field: FormField): z.ZodType {
  switch (field.type) {
    case 'string':
      if (field.format === 'email') return z.email({ pattern: z.regexes.html5Email })
      if (field.format === 'uri') return z.url().regex(/^\S+$/)
      if (field.format === 'date') return z.iso.date()
      return field.format === 'date-time' ? z.iso.datetime({ offset: true }) : z.string()
    case 'number':
      return z.number()
    case 'integer':
      return z.int()
    case 'boolean':
      return z.boolean()
    case 'select':
      return z.enum(field.options.map(({ value }) => value))
    case 'multiselect':
      return z
        .array(z.enum(field.options.map(({ value }) => value)))
        .refine((values) => new Set(values).size === values.length)
  }
}

/** Returns a message for the user if `value` is not valid for `field`. `undefined` is an omitted value. */
export function getFieldError(field: FormField, value: FormValue | undefined): string | undefined {
  if (value === undefined) return field.required ? errorMessages.required() : undefined
  if (!getValueSchema(field).safeParse(value).success)
    return errorMessages[(field.type === 'string' && field.format) || field.type]()
  if (typeof value === 'boolean' || field.type === 'select') return undefined
  const { min = -Infinity, max = Infinity } = field
  const [size, unit, upperBound] =
    typeof value === 'number'
      ? [value, 'Value' as const, max]
      : typeof value === 'string'
        ? [[...value].length, 'Length' as const, Math.min(max, MAX_ANSWER_LENGTH)]
        : [value.length, 'Count' as const, max]
  if (size < min) return errorMessages[`min${unit}`]({ limit: min })
  return size > upperBound ? errorMessages[`max${unit}`]({ limit: upperBound }) : undefined
}

export function getFormValue(content: FormContent | undefined, { name }: FormField): FormValue | undefined {
  return content && Object.hasOwn(content, name) ? content[name] : undefined
}

/** Converts typed `input` to the type of `field`. Input that does not convert stays a string, for `getFieldError`. */
export function parseFieldInput(field: FormField, input: string): FormValue | undefined {
  const trimmed = input.trim()
  if (!trimmed) return undefined
  if (field.type === 'number' || field.type === 'integer') {
    const digits = trimmed.normalize('NFKC')
    return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(digits) ? Number(digits) : trimmed
  }
  if (field.type !== 'string' || !field.format) return input
  const localTime = trimmed.replace(' ', 'T')
  const isLocalTime =
    field.format === 'date-time' &&
    !/z$/i.test(localTime) &&
    z.iso.datetime({ local: true }).safeParse(localTime).success
  return isLocalTime ? new Date(localTime).toISOString() : trimmed
}
