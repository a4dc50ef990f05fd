/** Replaces the selection of `textarea` with `text`, after a space if a word precedes it, and focuses `textarea`. */
export function insertAtCaret(textarea: HTMLTextAreaElement, text: string): void {
  const { selectionStart, selectionEnd, value } = textarea
  const separator = /\S/.test(value.charAt(selectionStart - 1)) ? ' ' : ''
  textarea.setRangeText(separator + text, selectionStart, selectionEnd, 'end')
  textarea.focus()
}
