import { css, html, nothing, type TemplateResult } from 'lit'
import { live } from 'lit/directives/live.js'
import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { isUsableHotkey } from '../../protocol/hotkey.ts'
import type { SettingPath } from '../../protocol/settings.ts'
import { desktopClient } from '../common/host.ts'
import { type CommitHandler, renderEditable } from './editable.ts'
import { setSetting } from './service.ts'

const messages = getMessages('settings', 'fields')

/** Styles for the fields. The settings page includes them; any other element that renders fields must add them. */
export const fieldStyles = css`
  .field { display: flex; align-items: center; gap: 6px var(--space-3); min-height: 48px; padding: var(--space-2) 0; }
  .field + .field { border-top: 1px solid var(--line); }
  .field.wide { flex-direction: column; align-items: stretch; }
  .field .small { display: block; }
  .field .error { color: var(--bad); }
  .field:has(> .error):not(.wide) { flex-wrap: wrap; }
  .field:not(.wide) > .error { flex-basis: 100%; }
  .field > .error { overflow-wrap: anywhere; }
  .field select { flex: none; max-width: 55%; }
  .field input[type='number'] { width: 80px; }
  .field input.hotkey { width: 164px; padding-inline: 4px; text-overflow: ellipsis; text-align: center; caret-color: transparent; cursor: pointer; font-size: 13px; }
  .field input[role='switch'] { width: 38px; height: 22px; padding: 2px; border: 0; border-radius: 11px; appearance: none; background: var(--line-strong); cursor: pointer; }
  .field input[role='switch']::before { content: ''; display: block; width: 18px; height: 18px; border-radius: 50%; background: #fff; transition: translate 0.12s; }
  .field input[role='switch']:checked { background: light-dark(#d9922a, #e0a23f); }
  .field input[role='switch']:checked::before { translate: 16px; }
`

/** A setting path, or a function that saves the new value and rejects on failure. */
type SaveTarget<Value> = SettingPath | ((value: Value) => unknown)

interface HintOptions {
  hint?: string | TemplateResult
}

interface FieldOptions extends HintOptions {
  isWide?: boolean
}

const saveToTarget = <Value>(target: SaveTarget<Value>, value: Value): unknown =>
  typeof target === 'string' ? setSetting(target, value) : target(value)
const getInputElement = (event: Event): HTMLInputElement => event.target as HTMLInputElement

/** Renders a row with `label` and `control`. */
export function renderField(label: string, control: unknown, { hint, isWide = false }: FieldOptions = {}): unknown {
  return html`<label class="field ${isWide ? 'wide' : ''}">
    <span class="grow">${label} ${hint ? html`<span class="muted small">${hint}</span>` : nothing}</span>${control}
  </label>`
}

/**
 * Renders a labelled row whose control saves to `target`. After each save the control shows `value`, the saved value.
 * If the save is rejected, the error is shown next to it.
 */
export function renderEditableField<Value>(
  target: SaveTarget<Value>,
  value: Value,
  label: string,
  renderControl: (commit: CommitHandler<Value>) => unknown,
  options?: FieldOptions,
): unknown {
  const saveValue = (next: Value): unknown => saveToTarget(target, next)
  return renderField(label, renderEditable({ label, value, saveValue, renderControl }), options)
}

export function renderToggleField(
  target: SaveTarget<boolean>,
  value: boolean,
  label: string,
  options?: HintOptions,
): unknown {
  const renderControl = (commit: CommitHandler<boolean>): unknown =>
    html`<input type="checkbox" role="switch" .checked=${live(value)} @change=${(event: Event) => commit(getInputElement(event).checked, event)} />`
  return renderEditableField(target, value, label, renderControl, options)
}

/** Renders a `<select>`. `choices` maps each value to its label. */
export function renderSelectField(
  target: SaveTarget<string>,
  value: string,
  label: string,
  choices: Record<string, string>,
  options?: HintOptions,
): unknown {
  const renderControl = (commit: CommitHandler<string>): unknown =>
    html`<select @change=${(event: Event) => commit(getInputElement(event).value, event)}>
      ${Object.entries(choices).map(([key, name]) => html`<option value=${key} .selected=${live(key === value)}>${name}</option>`)}
    </select>`
  return renderEditableField(target, value, label, renderControl, options)
}

export function renderTextField(
  target: SaveTarget<string>,
  value: string,
  label: string,
  options: HintOptions & { placeholder?: string; isSecret?: boolean } = {},
): unknown {
  const renderControl = (commit: CommitHandler<string>): unknown => html`<input
    type=${options.isSecret ? 'password' : 'text'}
    spellcheck="false"
    autocomplete="off"
    placeholder=${options.placeholder ?? nothing}
    .value=${value}
    @change=${(event: Event) => commit(getInputElement(event).value.trim(), event)}
  />`
  return renderEditableField(target, value, label, renderControl, { ...options, isWide: true })
}

export function renderNumberField(
  target: SaveTarget<number>,
  value: number,
  label: string,
  options: HintOptions & { min?: number; max?: number } = {},
): unknown {
  const renderControl = (commit: CommitHandler<number>): unknown => html`<input
    type="number"
    min=${options.min ?? nothing}
    max=${options.max ?? nothing}
    .value=${String(value)}
    @change=${(event: Event) => commit(getInputElement(event).valueAsNumber, event)}
  />`
  return renderEditableField(target, value, label, renderControl, options)
}

/** Keys that move the focus or close the window, and modifier keys pressed alone. */
const IGNORED_KEY_PATTERN = /^(?:Tab|Escape|Enter|Control|Alt|AltGraph|Shift|Meta)$/

let conflictingHotkeys: string[] = []
desktopClient.watch((state) => {
  conflictingHotkeys = state.rejectedHotkeys
})

export function renderHotkeyField(
  target: SaveTarget<string>,
  value: string,
  label: string,
  options?: HintOptions,
): unknown {
  const saveKeys = (keys: string): unknown => {
    if (keys && !isUsableHotkey(keys)) throw new UserError(messages.invalidHotkey({ keys }))
    return saveToTarget(target, keys)
  }
  const recordKeys = (commit: CommitHandler<string>, event: KeyboardEvent): void => {
    if (IGNORED_KEY_PATTERN.test(event.key)) return
    const modifiers = { Ctrl: event.ctrlKey, Alt: event.altKey, Shift: event.shiftKey, Command: event.metaKey }
    // `event.code` is the physical key, which is the same with a Korean layout.
    const keys = [
      ...Object.entries(modifiers).flatMap(([name, isPressed]) => (isPressed ? [name] : [])),
      event.code.replace(/^(Key|Digit)/, ''),
    ].join('+')
    event.preventDefault()
    commit(keys === 'Backspace' ? '' : keys, event)
  }
  const renderControl = (commit: CommitHandler<string>): unknown =>
    html`<input class="hotkey" readonly title=${messages.hotkeyHint()} placeholder=${messages.off()} .value=${value} @keydown=${(event: KeyboardEvent) => recordKeys(commit, event)} />`
  const conflictHint = { hint: html`<span class="error" role="alert">${messages.hotkeyConflict()}</span>` }
  return renderEditableField(
    saveKeys,
    value,
    label,
    renderControl,
    conflictingHotkeys.includes(value) ? conflictHint : options,
  )
}
