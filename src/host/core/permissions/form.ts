import { z } from 'zod'
import { getFieldError, getFormValue } from '../../../common/form-values.ts'
import { getMessages } from '../../../common/localization.ts'
import {
  type FormBody,
  type FormField,
  type FormRequest,
  type FormResult,
  formValueSchema,
  STRING_FORMATS,
} from '../../../protocol/elicitation.ts'
import type { FormPrompt, PromptResponse, RequestOrigin } from '../../../protocol/permissions.ts'

const MAX_FORM_CHARACTERS = 50_000
const MAX_URL_LENGTH = 8192

const formMessages = getMessages('permissions', 'hostForm')

const boundSchema = z.number().optional()
const titledOptionsSchema = z
  .array(z.object({ const: z.string(), title: z.string() }))
  .min(1)
  .transform((options) => options.map((option) => ({ value: option.const, label: option.title })))
const enumOptionsSchema = z
  .object({ enum: z.array(z.string()).min(1), enumNames: z.array(z.string()).optional() })
  .transform(({ enum: values, enumNames }) =>
    values.map((value, index) => ({ value, label: enumNames?.[index] ?? value })),
  )
const optionsSchema = z.union([
  enumOptionsSchema,
  z.object({ oneOf: titledOptionsSchema }).transform(({ oneOf }) => oneOf),
  z.object({ anyOf: titledOptionsSchema }).transform(({ anyOf }) => anyOf),
])
const absentSchema = z.never().optional()

/** MCP's `PrimitiveSchemaDefinition`, mapped to the type-specific part of a `FormField`. */
const constraintsSchema = z.union([
  z
    .object({
      type: z.literal('string'),
      format: z.enum(STRING_FORMATS).optional(),
      minLength: boundSchema,
      maxLength: boundSchema,
      enum: absentSchema,
      oneOf: absentSchema,
      anyOf: absentSchema,
    })
    .transform(({ type, format, minLength, maxLength }) => ({ type, format, min: minLength, max: maxLength })),
  z
    .looseObject({ type: z.literal('string') })
    .transform((property): unknown => property)
    .pipe(optionsSchema)
    .transform((options) => ({ type: 'select' as const, options })),
  z
    .object({ type: z.enum(['number', 'integer']), minimum: boundSchema, maximum: boundSchema, enum: absentSchema })
    .transform(({ type, minimum, maximum }) => ({ type, min: minimum, max: maximum })),
  z.object({ type: z.literal('boolean') }),
  z
    .object({ type: z.literal('array'), items: optionsSchema, minItems: boundSchema, maxItems: boundSchema })
    .transform(({ items, minItems, maxItems }) => ({
      type: 'multiselect' as const,
      options: items,
      min: minItems,
      max: maxItems,
    })),
])
const annotationsSchema = z.object({
  title: z.string().optional(),
  description: z.string().optional(),
  default: formValueSchema.optional().catch(undefined),
})
const objectSchema = z.object({
  type: z.literal('object').optional(),
  properties: z.record(z.string(), z.unknown()).default({}),
  required: z.array(z.string()).default([]),
})

function parseField(name: string, property: unknown, required: boolean): FormField | undefined {
  const constraints = constraintsSchema.safeParse(property).data
  const annotations = annotationsSchema.safeParse(property).data
  if (!constraints || !annotations) return undefined
  const field: FormField = {
    name,
    label: annotations.title || name,
    description: annotations.description,
    required,
    ...constraints,
  }
  if ((field.min ?? -Infinity) > (field.max ?? Infinity)) return undefined
  // An invalid default could be sent without being displayed, such as a value that is not among the options.
  return getFieldError(field, annotations.default) ? field : { ...field, default: annotations.default }
}

function parseFormBody({ mode, url = '', requestedSchema = {} }: FormRequest): FormBody {
  if (mode === 'url') {
    const parsedUrl = URL.parse(url)
    return parsedUrl && /^https?:$/.test(parsedUrl.protocol) && parsedUrl.href.length <= MAX_URL_LENGTH
      ? { kind: 'url', url: parsedUrl.href }
      : { kind: 'unsupported', reason: formMessages.invalidUrl({ url }) }
  }
  const schema = objectSchema.safeParse(requestedSchema).data
  if (!schema) return { kind: 'unsupported', reason: formMessages.invalidSchema() }
  const fields: FormField[] = []
  for (const name of new Set([...Object.keys(schema.properties), ...schema.required])) {
    const field = parseField(name, schema.properties[name], schema.required.includes(name))
    if (!field) return { kind: 'unsupported', reason: formMessages.unsupportedField({ name }) }
    fields.push(field)
  }
  return { kind: 'fields', fields }
}

/** Never throws: a `request` that cannot be displayed gets an `unsupported` body. */
export function describeForm(request: FormRequest, origin: RequestOrigin): FormPrompt {
  const { serverName, message } = request
  if (JSON.stringify(request).length <= MAX_FORM_CHARACTERS)
    return { kind: 'form', origin, serverName, message, body: parseFormBody(request) }
  const reason = formMessages.tooLarge({ limit: MAX_FORM_CHARACTERS })
  return { kind: 'form', origin, serverName, message: '', body: { kind: 'unsupported', reason } }
}

/** Returns only the fields of the prompt, and only if all are valid. An undefined `response` is a withdrawn request. */
export function toFormResult({ body }: FormPrompt, response: PromptResponse | undefined): FormResult {
  if (!response) return { action: 'cancel' }
  if (response.choice === 'deny' || body.kind === 'unsupported') return { action: 'decline' }
  if (response.choice !== 'allow') return { action: 'cancel' }
  if (body.kind === 'url') return { action: 'accept' }
  if (body.fields.some((field) => getFieldError(field, getFormValue(response.content, field))))
    return { action: 'cancel' }
  const entries = body.fields.flatMap((field) => {
    const value = getFormValue(response.content, field)
    return value === undefined ? [] : [[field.name, value] as const]
  })
  return { action: 'accept', content: Object.fromEntries(entries) }
}
