/** In an archived NSAttributedString, the first `+` type code introduces the body: a length, then UTF-8. */
const BODY_TAG = Buffer.from([0x84, 0x01, 0x2b])
const TWO_BYTE_LENGTH = 0x81
const FOUR_BYTE_LENGTH = 0x82
const END_OF_OBJECT = 0x86

/**
 * Returns the text of a Messages `attributedBody` without decoding the attributes that follow it. Returns undefined if
 * `blob` is truncated or corrupt, since partial text could end in a partial phone number.
 */
export function decodeAttributedBody(blob: Uint8Array): string | undefined {
  const bytes = Buffer.from(blob.buffer, blob.byteOffset, blob.byteLength)
  const tagOffset = bytes.indexOf(BODY_TAG)
  if (tagOffset < 0) return undefined
  const lengthOffset = tagOffset + BODY_TAG.length
  const lengthBytes = bytes[lengthOffset] === TWO_BYTE_LENGTH ? 2 : bytes[lengthOffset] === FOUR_BYTE_LENGTH ? 4 : 0
  const start = lengthOffset + 1 + lengthBytes
  if (start > bytes.length) return undefined
  const end =
    start + (lengthBytes === 0 ? bytes.readUInt8(lengthOffset) : bytes.readUIntLE(lengthOffset + 1, lengthBytes))
  return bytes[end] === END_OF_OBJECT ? bytes.toString('utf8', start, end) : undefined
}
