const QUOTE = 0x22
const BACKSLASH = 0x5c
const LETTER_U = 0x75

/** Returns the JSON in `chunks` with each string truncated to about `maxStringBytes`. Never buffers the whole input. */
export function truncateJsonStrings(chunks: Iterable<Buffer>, maxStringBytes: number): string {
  const outputChunks: Buffer[] = []
  let inString = false
  let isTruncating = false
  let isEscaped = false
  let remainingHexDigits = 0
  let stringBytes = 0
  for (const chunk of chunks) {
    let startIndex = 0
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] ?? 0
      stringBytes++
      if (!inString) {
        inString = byte === QUOTE
        stringBytes = 0
      } else if (isEscaped) {
        isEscaped = false
        remainingHexDigits = byte === LETTER_U ? 4 : 0
      } else if (remainingHexDigits > 0) {
        remainingHexDigits--
      } else if (byte === QUOTE) {
        if (isTruncating) startIndex = index
        inString = false
        isTruncating = false
      } else {
        isEscaped = byte === BACKSLASH
        // Truncate between characters, never inside an escape or a UTF-8 sequence.
        if (isTruncating || stringBytes <= maxStringBytes || (byte & 0xc0) === 0x80) continue
        outputChunks.push(Buffer.from(chunk.subarray(startIndex, index)))
        isTruncating = true
      }
    }
    if (!isTruncating) outputChunks.push(Buffer.from(chunk.subarray(startIndex)))
  }
  return Buffer.concat(outputChunks).toString()
}
