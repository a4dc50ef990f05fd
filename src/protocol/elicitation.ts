import { z } from 'zod'

/** An MCP `elicitation/create` request. All of it is untrusted. */
export interface FormRequest {
  serverName: string
  message: string
  mode?: 'form' | 'url'
  url?: string
  requestedSchema?: Record<string, unknown>
}

export const formValueSchema = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])

export type FormValue = z.output<typeof formValueSchema>
export type FormContent = Record<string, FormValue>

/** An MCP `ElicitResult`. */
export interface FormResult {
  action: 'accept' | 'decline' | 'cancel'
  content?: FormContent
}

export interface FormOption {
  value: string
  label: string
}

export const STRING_FORMATS = ['email', 'uri', 'date', 'date-time'] as const

/** `min` and `max` are inclusive, and bound a string's length, a number's value or the count of selected options. */
export type FormField = {
  name: string
  label: string
  description?: string
  required: boolean
  min?: number
  max?: number
  default?: FormValue
} & (
  | { type: 'string'; format?: (typeof STRING_FORMATS)[number] }
  | { type: 'number' | 'integer' | 'boolean' }
  | { type: 'select' | 'multiselect'; options: FormOption[] }
)

export type FormBody =
  | { kind: 'fields'; fields: FormField[] }
  /** `url` is normalized: it is exactly the address that opens. */
  | { kind: 'url'; url: string }
  /** `reason` is a sentence for the user. Such a form can only be declined. */
  | { kind: 'unsupported'; reason: string }

export const MAX_ANSWER_LENGTH = 10_000
