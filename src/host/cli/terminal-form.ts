import { formMessages, getFieldHint } from '../../common/form-messages.ts'
import { getFieldError, parseFieldInput } from '../../common/form-values.ts'
import { getMessages } from '../../common/localization.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import type { FormField, FormOption, FormValue } from '../../protocol/elicitation.ts'
import type { FormPrompt, PromptResponse } from '../../protocol/permissions.ts'
import { hasTerminal, isYes, printStderr, promptUser } from './output.ts'

const terminalMessages = getMessages('host', 'terminalForm')

/** Prefixes each line of untrusted `text`, so that it cannot be mistaken for Bori's own output. */
export const quoteText = (text: string): string => escapeInvisibleCharacters(text).replace(/^/gm, '  │ ')

/** Maps 1-based numbers in `input` to distinct `items`. Returns undefined unless every token is such a number. */
export function parseSelection<Item>(input: string, items: Item[]): Item[] | undefined {
  const tokens = input
    .normalize('NFKC')
    .split(/[\s,]+/)
    .filter(Boolean)
  const selected = tokens.flatMap((token) => (/^\d+$/.test(token) ? (items[Number(token) - 1] ?? []) : []))
  return tokens.length > 0 && selected.length === tokens.length ? [...new Set(selected)] : undefined
}

const isNo = (input: string): boolean => /^(n|no|아니요|아니오|아니|ㄴ|ㅜ)$/i.test(input.trim())

function parseTerminalInput(field: FormField, input: string): FormValue | undefined {
  if (field.type === 'boolean') return isYes(input) || (isNo(input) ? false : input)
  if (!('options' in field)) return parseFieldInput(field, input)
  const values = parseSelection<FormOption>(input, field.options)?.map(({ value }) => value)
  // An empty array is valid for no `select`, and a string for no `multiselect`.
  if (field.type === 'multiselect') return values ?? input
  return values?.length === 1 ? values[0] : []
}

function formatValue(field: FormField, value: FormValue): string {
  if (typeof value === 'boolean') return value ? formMessages.yes() : formMessages.no()
  if (!('options' in field)) return String(value)
  return field.options
    .filter((option) => [value].flat().includes(option.value))
    .map(({ label }) => label)
    .join(', ')
}

/** Asks until the input is valid; empty input keeps `initialValue`. Resolves with undefined at end of input or abort. */
async function promptForField(
  field: FormField,
  initialValue: FormValue | undefined,
  signal: AbortSignal,
): Promise<{ value?: FormValue } | undefined> {
  const options = 'options' in field ? field.options.map(({ label }, index) => `${index + 1}. ${label}`) : []
  printStderr(quoteText([field.label, field.description, ...options].filter(Boolean).join('\n')))
  const canClear = !field.required && initialValue !== undefined
  const hints = [
    'options' in field && terminalMessages[field.type](),
    field.type === 'boolean' && 'y/n',
    getFieldHint(field),
    field.required ? formMessages.required() : formMessages.optional(),
    canClear && terminalMessages.clear(),
  ]
  const initialText = initialValue === undefined ? '' : ` [${formatValue(field, initialValue)}]`
  for (;;) {
    const input = await promptUser(
      escapeInvisibleCharacters(`${hints.filter(Boolean).join(' · ')}${initialText}:`),
      signal,
    )
    if (input === undefined) return undefined
    if (canClear && input.trim() === '-') return {}
    const value = input.trim() ? parseTerminalInput(field, input) : initialValue
    const error = getFieldError(field, value)
    if (!error) return { value }
    printStderr(error)
  }
}

async function promptForFields(server: string, fields: FormField[], signal: AbortSignal): Promise<PromptResponse> {
  const values = new Map(fields.map((field) => [field, field.default]))
  for (;;) {
    for (const field of fields) {
      const result = await promptForField(field, values.get(field), signal)
      if (!result) return { choice: 'cancel' }
      values.set(field, result.value)
    }
    const entries = [...values].flatMap(([field, value]) => (value === undefined ? [] : [{ field, value }]))
    printStderr(
      `\n${quoteText(entries.map(({ field, value }) => `${field.label}: ${formatValue(field, value)}`).join('\n'))}`,
    )
    const input = await promptUser(escapeInvisibleCharacters(terminalMessages.send({ server })), signal)
    if (isYes(input))
      return { choice: 'allow', content: Object.fromEntries(entries.map(({ field, value }) => [field.name, value])) }
    if (!/^(e|edit|ㄷ)$/i.test(input?.trim() ?? '')) return toPromptResponse(input)
  }
}

function toPromptResponse(input: string | undefined): PromptResponse {
  if (input === undefined) return { choice: 'cancel' }
  return { choice: isYes(input) ? 'allow' : 'deny' }
}

/** Shows an MCP server's form on the terminal. Never opens a URL, since the terminal may be on another machine. */
export async function promptForForm(
  { serverName, message, body }: FormPrompt,
  signal: AbortSignal,
): Promise<PromptResponse> {
  printStderr(`${escapeInvisibleCharacters(formMessages.title({ server: serverName }))}\n${quoteText(message)}`)
  if (body.kind === 'unsupported') {
    printStderr(`${escapeInvisibleCharacters(body.reason)}\n${terminalMessages.declined()}`)
    return { choice: 'deny' }
  }
  if (body.kind === 'url') printStderr(quoteText(body.url))
  if (!hasTerminal()) {
    printStderr(terminalMessages.noTerminal())
    return { choice: 'cancel' }
  }
  if (body.kind === 'url')
    return toPromptResponse(await promptUser(terminalMessages.open({ host: new URL(body.url).host }), signal))
  if (body.fields.length === 0) return toPromptResponse(await promptUser(terminalMessages.accept(), signal))
  const input = await promptUser(terminalMessages.start(), signal)
  return isYes(input) ? promptForFields(serverName, body.fields, signal) : toPromptResponse(input)
}
