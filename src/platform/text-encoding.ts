import { isUtf8 } from 'node:buffer'
import { createRequire } from 'node:module'
import { getEntryPath } from './paths.ts'
import type * as TextDetector from './text-detector.entry.ts'

/** Decodes a user's text file. Returns undefined if `bytes` are binary, or invalid in the detected encoding. */
export function decodeText(bytes: Buffer): TextDetector.DecodedText | undefined {
  if (!isUtf8(bytes) || bytes.includes(0)) {
    // The detector's models take 0.1 s to load. `require` defers that and keeps callers synchronous.
    const detector: typeof TextDetector = createRequire(import.meta.url)(getEntryPath('text-detector'))
    return detector.detectAndDecode(bytes)
  }
  const content = bytes.toString()
  const bom = content.startsWith('\ufeff') ? '\ufeff' : ''
  return { text: content.slice(bom.length), encoding: 'utf-8', encode: (text) => Buffer.from(bom + text) }
}

/** Decodes `bytes` for reading only. In a damaged file, each invalid byte becomes U+FFFD. */
export const decodeForDisplay = (bytes: Buffer): string => decodeText(bytes)?.text ?? new TextDecoder().decode(bytes)
