import { css, html, nothing } from 'lit'
import type { AgentQuestion, ConsentRequest } from '../../protocol/permissions.ts'
import { renderEscapedText } from '../common/escaped-text.ts'
import { messages } from './messages.ts'

export const formStyles = css`
  fieldset { display: flex; flex-direction: column; gap: 5px; min-width: 0; margin: 0; padding: 0; border: 0; }
  legend { margin-bottom: 6px; padding: 0; font-weight: 600; }
  .option { align-items: flex-start; padding: 6px 10px; border: 1px solid var(--line); border-radius: 10px; cursor: pointer; }
  .option input { margin-top: 3px; }
  .option:hover { background: var(--hover); }
  .option:has(:checked), .custom-answer:not(:placeholder-shown) { border-color: var(--accent); background: var(--accent-soft); }
  .option .small { display: block; }
  .option pre { margin: 4px 0 2px; overflow-x: auto; font-size: 11.5px; line-height: 1.35; white-space: pre; }
  .options { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr)); gap: 5px; }
  .row-selector { gap: 2px; }
`

interface OptionControl {
  type: 'checkbox' | 'radio'
  name: string
  value: string
  title: string
  detail?: string
  preview?: string
  checked?: boolean
}

export function renderOption({ type, name, value, title, detail, preview, checked }: OptionControl): unknown {
  return html`<label class="option row">
    <input type=${type} name=${name} value=${value} ?checked=${checked} />
    <span class="grow">${renderEscapedText(title)} ${detail ? html`<span class="muted small">${renderEscapedText(detail)}</span>` : nothing}
      ${preview ? html`<pre tabindex="0">${renderEscapedText(preview)}</pre>` : nothing}
    </span>
  </label>`
}

export function renderQuestions(questions: AgentQuestion[]): unknown {
  return questions.map(
    ({ question, options, multiSelect }, index) => html`<fieldset>
      <legend>${renderEscapedText(question)}</legend>
      <div class="options">${options.map(({ label, description, preview }) => renderOption({ type: multiSelect ? 'checkbox' : 'radio', name: `choice${index}`, value: label, title: label, detail: description, preview }))}</div>
      <input class="custom-answer" name="custom${index}" aria-label=${messages.other()} placeholder=${messages.other()} autocomplete="off" />
    </fieldset>`,
  )
}

/** For a single choice, typing clears the selection and selecting clears the text: only one is ever displayed. */
export function enforceSingleChoice(changedInput: HTMLInputElement): void {
  const inputs = [...(changedInput.closest('fieldset')?.querySelectorAll('input') ?? [])]
  for (const input of inputs) {
    if (changedInput.type === 'radio' && input.type === 'text') input.value = ''
    if (changedInput.type === 'text' && input.type === 'radio') input.checked = false
  }
}

/** Returns the displayed answers by question, or undefined while one is missing. */
export function readAnswers(questions: AgentQuestion[], form: FormData): Record<string, string> | undefined {
  const answers = questions.map(({ question }, index) => {
    const customAnswer = String(form.get(`custom${index}`) ?? '').trim()
    return [question, [...form.getAll(`choice${index}`), customAnswer].filter(Boolean).join(', ')]
  })
  return answers.every(([, answer]) => answer) ? Object.fromEntries(answers) : undefined
}

export function renderConsent({ body, rows = [] }: ConsentRequest): unknown {
  return html`${body.map((paragraph) => html`<p>${renderEscapedText(paragraph)}</p>`)}
    ${rows.map(({ id, title, detail, selected }) => renderOption({ type: 'checkbox', name: 'row', value: id, title, detail, checked: selected }))}`
}

/** Renders the selected count of `rows` in `form`, with buttons that select all or none. Nothing for a single row. */
export function renderRowSelector({ rows = [] }: ConsentRequest, form: HTMLFormElement | null | undefined): unknown {
  if (rows.length < 2) return nothing
  const count = form ? new FormData(form).getAll('row').length : rows.filter((row) => row.selected).length
  const createSelectHandler = (isSelected: boolean) => (event: Event) => {
    const buttonForm = (event.currentTarget as HTMLButtonElement).form
    for (const input of buttonForm?.querySelectorAll<HTMLInputElement>('input[name=row]') ?? [])
      input.checked = isSelected
    buttonForm?.dispatchEvent(new Event('input'))
  }
  return html`<div class="row row-selector">
    <span class="grow muted small" role="status">${messages.selectedCount({ count, total: rows.length })}</span>
    <button type="button" class="quiet small" @click=${createSelectHandler(true)}>${messages.selectAll()}</button>
    <button type="button" class="quiet small" @click=${createSelectHandler(false)}>${messages.selectNone()}</button>
  </div>`
}
