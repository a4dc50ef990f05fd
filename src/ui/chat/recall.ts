/**
 * Returns the text that ↑ (`step` -1) or ↓ (`step` 1) puts in the message input, and its index in `sentTexts`. Returns
 * undefined if the key should move the caret: the input holds neither nothing nor the unedited text at `index`.
 */
export function recallMessage(
  sentTexts: string[],
  index: number | undefined,
  input: string,
  step: -1 | 1,
): { index: number | undefined; text: string } | undefined {
  const isRecalled = index !== undefined && sentTexts[index] === input
  if (!isRecalled && (input !== '' || step > 0)) return undefined
  const nextIndex = (isRecalled ? index : sentTexts.length) + step
  if (nextIndex < 0) return undefined
  const text = sentTexts[nextIndex]
  return text === undefined ? { index: undefined, text: '' } : { index: nextIndex, text }
}
