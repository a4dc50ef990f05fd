// Controls, format characters (zero-width, direction), fillers, variation selectors and spaces that are not U+0020.
const INVISIBLE_CHARACTER_PATTERN = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu

export interface VisibleTextSegment {
  text: string
  /** True if `text` is the `U+XXXX` code of an invisible character. */
  isEscaped: boolean
}

/** Splits `text` into segments, replacing each invisible or bidi control character with its code point. */
export function toVisibleSegments(text: string): VisibleTextSegment[] {
  const segments: VisibleTextSegment[] = []
  let startIndex = 0
  for (const { 0: character, index } of text.matchAll(INVISIBLE_CHARACTER_PATTERN)) {
    if (index > startIndex) segments.push({ text: text.slice(startIndex, index), isEscaped: false })
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')
    segments.push({ text: `U+${code}`, isEscaped: true })
    startIndex = index + character.length
  }
  if (startIndex < text.length) segments.push({ text: text.slice(startIndex), isEscaped: false })
  return segments
}

export function escapeInvisibleCharacters(text: string): string {
  return toVisibleSegments(text)
    .map((segment) => (segment.isEscaped ? `‹${segment.text}›` : segment.text))
    .join('')
}

/** Removes bidi overrides and all control characters except newline and tab, for printing untrusted `text`. */
export function stripControlCharacters(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '')
}
