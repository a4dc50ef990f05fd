import { css, html, nothing } from 'lit'
import { formMessages, getFieldHint } from '../../common/form-messages.ts'
import { getFieldError, parseFieldInput } from '../../common/form-values.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import type { FormContent, FormField, FormValue } from '../../protocol/elicitation.ts'
import type { FormPrompt } from '../../protocol/permissions.ts'
import { renderEscapedText } from '../common/escaped-text.ts'
import { renderOption } from './forms.ts'
import { messages } from './messages.ts'

export const elicitationStyles = css`
  .message { white-space: pre-wrap; }
  .field { display: flex; flex-direction: column; gap: 3px; }
  .field label, .field legend { margin: 0; font-weight: 600; }
  .field legend { margin-bottom: 3px; }
  .field label.option, .field .muted { font-weight: 400; }
  .field [aria-invalid='true'] { border-color: var(--bad); }
  .error { color: var(--bad); }
  .url { overflow-wrap: anywhere; color: var(--muted); }
  .url strong { color: var(--ink); }
`

const INPUT_TYPES: Record<string, string> = { date: 'date', 'date-time': 'datetime-local' }
const INPUT_MODES: Record<string, string> = { email: 'email', uri: 'url' }

/** Controls are named by index, since a field's own name is untrusted and could shadow a property of the form. */
const getControlName = (index: number): string => `field${index}`

function formatDefault(field: FormField): string {
  if (field.default === undefined) return ''
  if (field.type !== 'string' || field.format !== 'date-time') return String(field.default)
  const date = new Date(String(field.default))
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19)
}

function readValue(field: FormField, name: string, form: HTMLFormElement): FormValue | undefined {
  const inputs = new FormData(form).getAll(name).map(String)
  if (field.type === 'boolean') return inputs.length > 0
  if ('options' in field) {
    const values = field.options.filter((_, index) => inputs.includes(String(index))).map(({ value }) => value)
    if (field.type === 'select') return values[0]
    // Omitted, a cleared list would fall back to the server's default.
    return values.length > 0 || field.required || field.default ? values : undefined
  }
  // A half-filled date control reports an empty value.
  const isIncomplete = form.querySelector<HTMLInputElement>(`#${name}`)?.validity.badInput
  return isIncomplete ? '' : parseFieldInput(field, inputs[0] ?? '')
}

/** Returns the values in `form`, and for each of `fields` its error, if any. */
export function readForm(
  fields: FormField[],
  form: HTMLFormElement,
): { content: FormContent; errors: (string | undefined)[] } {
  const entries = fields.map((field, index) => ({ field, value: readValue(field, getControlName(index), form) }))
  return {
    content: Object.fromEntries(
      entries.flatMap(({ field, value }) => (value === undefined ? [] : [[field.name, value]])),
    ),
    errors: entries.map(({ field, value }) => getFieldError(field, value)),
  }
}

function renderControl(field: FormField, name: string, isInvalid: boolean): unknown {
  if ('options' in field) {
    return html`<select id=${name} name=${name} aria-invalid=${isInvalid} aria-describedby="${name}-help">
      <option value="">${field.required ? messages.choose() : messages.noChoice()}</option>
      ${field.options.map(({ value, label }, index) => html`<option value=${index} ?selected=${value === field.default}>${escapeInvisibleCharacters(label)}</option>`)}
    </select>`
  }
  const format = (field.type === 'string' && field.format) || ''
  return html`<input
    id=${name} name=${name} type=${INPUT_TYPES[format] ?? 'text'} inputmode=${INPUT_MODES[format] ?? nothing}
    value=${formatDefault(field)} autocomplete="off" aria-invalid=${isInvalid} aria-describedby="${name}-help"
  />`
}

function renderField(field: FormField, index: number, error: string | undefined): unknown {
  const name = getControlName(index)
  if (field.type === 'boolean')
    return renderOption({
      type: 'checkbox',
      name,
      value: 'true',
      title: field.label,
      detail: field.description,
      checked: field.default === true,
    })
  const hasPicker = field.type === 'string' && field.format?.startsWith('date')
  const hint = [field.required ? formMessages.required() : formMessages.optional(), !hasPicker && getFieldHint(field)]
    .filter(Boolean)
    .join(' · ')
  const label = html`${renderEscapedText(field.label)} <span class="muted small">${hint}</span>`
  const help = html`<div id="${name}-help" class="small" ?hidden=${!error && !field.description}>
    ${error ? html`<p class="error" role="alert">${error}</p>` : nothing}
    ${field.description ? html`<p class="muted">${renderEscapedText(field.description)}</p>` : nothing}
  </div>`
  if (field.type !== 'multiselect')
    return html`<div class="field"><label for=${name}>${label}</label>${renderControl(field, name, Boolean(error))}${help}</div>`
  const defaults = [field.default].flat()
  return html`<fieldset class="field" aria-describedby="${name}-help">
    <legend>${label}</legend>
    ${field.options.map(({ value, label: title }, optionIndex) =>
      renderOption({ type: 'checkbox', name, value: String(optionIndex), title, checked: defaults.includes(value) }),
    )}
    ${help}
  </fieldset>`
}

/** The whole address as text, never as a link, with its real host in bold. */
function renderUrl(url: string): unknown {
  const { protocol, host, hostname, username, password } = new URL(url)
  const hostIndex = url.indexOf(host, username || password ? url.indexOf('@') : `${protocol}//`.length)
  const isSuspicious = Boolean(username || password) || /(^|\.)xn--/.test(hostname)
  return html`<pre class="url">${url.slice(0, hostIndex)}<strong>${host}</strong>${url.slice(hostIndex + host.length)}</pre>
    <p class="small ${isSuspicious ? 'notice bad' : 'muted'}">${(isSuspicious ? messages.disguisedUrl : messages.opensUrl)({ host })}</p>`
}

export function renderElicitation({ message, body }: FormPrompt, errors: (string | undefined)[]): unknown {
  return html`<p class="message" ?hidden=${!message}>${renderEscapedText(message)}</p>
    ${body.kind === 'fields' ? body.fields.map((field, index) => renderField(field, index, errors[index])) : nothing}
    ${body.kind === 'url' ? renderUrl(body.url) : nothing}
    ${body.kind === 'unsupported' ? html`<p class="notice attention small">${renderEscapedText(body.reason)}</p>` : nothing}`
}
