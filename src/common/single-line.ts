/** Collapses untrusted `text` to one line of at most `maxLength` code units, without control or bidi characters. */
export function toSingleLine(text: string, maxLength: number): string {
  const normalized = text
    .trimStart()
    .slice(0, maxLength * 3)
    .replace(/[\s\p{Cc}\p{Bidi_Control}\p{Cs}]{2,}|(?! )[\s\p{Cc}\p{Bidi_Control}\p{Cs}]/gu, ' ')
    .trim()
    .normalize()
  const line =
    normalized.length <= maxLength
      ? normalized
      : `${normalized.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`
  // Copies the string, since a V8 slice would retain all of a 10 MB reply.
  return text.length > maxLength ? JSON.parse(JSON.stringify(line)) : line
}
