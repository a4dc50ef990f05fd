import { z } from 'zod'

const scopeSchema = z.enum(['all-ads', 'ad-texts', 'ads', 'some-ads', 'unstated', 'other'])
/** The scopes that include ad texts, in order of preference. */
export const AD_SCOPES: LabelScope[] = ['all-ads', 'ad-texts', 'ads', 'unstated']
const quoteSchema = z.string().min(1)

const optionSchema = z.object({
  key: z.string().regex(/^[\d*#]{1,4}$/),
  intent: z.enum(['stop', 'confirm', 'other-number', 'navigate', 'has-code', 'no-code', 'opt-in', 'other']),
  object: scopeSchema.default('unstated'),
  quote: quoteSchema,
})

const requestSchema = z.object({
  input: z.enum(['phone', 'phone-last-4', 'phone-without-010', 'code', 'private', 'other']),
  purpose: z.enum(['opt-out', 'unstated', 'other']),
  end: z.enum(['#', '*']).nullish(),
  quote: quoteSchema,
})

const resultSchema = z.object({
  status: z.enum(['done', 'already', 'pending', 'undone', 'failed', 'invalid', 'hold', 'person']),
  scope: scopeSchema.default('unstated'),
  quote: quoteSchema,
})

/** The labels of one prompt. `LABELLER_SYSTEM_PROMPT` defines each value. */
export const promptLabelsSchema = z.object({
  options: z.array(optionSchema).max(30).default([]),
  request: requestSchema.nullish(),
  result: resultSchema.nullish(),
})

export type PromptLabels = z.output<typeof promptLabelsSchema>
export type OptionLabel = z.output<typeof optionSchema>
export type RequestLabel = z.output<typeof requestSchema>
export type ResultLabel = z.output<typeof resultSchema>
export type LabelScope = z.output<typeof scopeSchema>
