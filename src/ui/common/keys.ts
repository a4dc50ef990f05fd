/**
 * Returns true if `event` is part of an IME composition. Safari ends the composition first and only sets `keyCode` 229.
 */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229

/** Returns true for Enter without Shift, outside an IME composition. */
export const isSendKey = (event: KeyboardEvent): boolean =>
  event.key === 'Enter' && !event.shiftKey && !isComposing(event)

/** A `keydown` listener that stops a held Enter or Space from activating a button more than once. */
export function ignoreRepeatedActivation(event: KeyboardEvent): void {
  if (event.repeat && event.target instanceof HTMLButtonElement && ['Enter', ' '].includes(event.key))
    event.preventDefault()
}
