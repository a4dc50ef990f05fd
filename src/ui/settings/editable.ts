import { html, nothing } from 'lit'
import { AsyncDirective, directive } from 'lit/async-directive.js'
import { getErrorMessage, UserError } from '../../common/errors.ts'

/** Saves `value`, which the user entered in the control that is the target of `event`. */
export type CommitHandler<Value> = (value: Value, event: Event) => void

interface FieldBinding<Value> {
  /** Identifies the setting, since Lit reuses a directive when another field is rendered at its position. */
  label: string
  /** The currently saved value. */
  value: Value
  saveValue(value: Value): unknown
  renderControl(commit: CommitHandler<Value>): unknown
}

function describeRejection(error: unknown): string {
  return error instanceof UserError && error.code === 'usage' && typeof error.details === 'string'
    ? error.details
    : getErrorMessage(error)
}

/** Renders a control, and the reason why its last change was rejected. */
class EditableDirective extends AsyncDirective {
  #binding?: FieldBinding<unknown>
  #reason?: string

  render(binding: FieldBinding<unknown>): unknown {
    if (binding.label !== this.#binding?.label || binding.value !== this.#binding.value) this.#reason = undefined
    this.#binding = binding
    const reason = this.#reason ? html`<span class="error small" role="alert">${this.#reason}</span>` : nothing
    return html`${binding.renderControl(this.#commit)}${reason}`
  }

  readonly #commit: CommitHandler<unknown> = async (value, event) => {
    const control = event.target as HTMLInputElement
    const enteredText = control.value
    let reason: string | undefined
    try {
      await this.#binding?.saveValue(value)
    } catch (error) {
      reason = describeRejection(error)
    }
    // The host sends a changed state right after its reply, and the element renders in a microtask after that.
    await new Promise((resolve) => setTimeout(resolve))
    if (!this.#binding || !this.isConnected) return
    this.#reason = reason
    this.setValue(this.render(this.#binding))
    // Lit does not update an input while its bound value is unchanged. Text typed during the save is kept.
    const isTextBox = control instanceof HTMLInputElement && control.type !== 'checkbox'
    if (isTextBox && control.value === enteredText) control.value = String(this.#binding.value)
  }
}

export const renderEditable = directive(EditableDirective) as <Value>(binding: FieldBinding<Value>) => unknown
