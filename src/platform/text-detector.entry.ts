import iconv from 'iconv-lite'
import { chardet } from 'jschardet'

export interface DecodedText {
  /** Without a byte order mark. */
  text: string
  encoding: string
  /** Encodes `text` as the input was, byte order mark included. Returns undefined if `encoding` lacks a character. */
  encode(text: string): Buffer | undefined
}

const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp949', 'cp932', 'gb18030', 'big5hkscs']
const SAMPLE_WORD_COUNT = 2_000

/**
 * Returns the words of `bytes` that are not ASCII, as Latin-1. Given all of it, the detector scores source code with a
 * Korean comment as English, and "MZ세대" as an executable. Input that may be UTF-16 is returned whole.
 */
function selectSample(bytes: Buffer): string {
  const content = bytes.toString('latin1')
  if (/^[\xfe\xff]|\0/.test(content)) return content
  const words = content.matchAll(/[A-Za-z]{0,16}[\x80-\xff][0-~\x80-\xff]*/g).take(SAMPLE_WORD_COUNT)
  return words.reduce((sample, [word]) => `${sample} ${word}`, '')
}

function decodeWithEncoding(bytes: Buffer, encoding: string): DecodedText | undefined {
  try {
    const content = iconv.decode(bytes, encoding, { fatal: true, stripBOM: false })
    const bom = content.startsWith('\ufeff') ? '\ufeff' : ''
    const encodeText = (text: string): Buffer | undefined => {
      const encoded = iconv.encode(bom + text, encoding)
      return iconv.decode(encoded, encoding, { stripBOM: false }) === bom + text ? Buffer.from(encoded) : undefined
    }
    return { text: content.slice(bom.length), encoding, encode: encodeText }
  } catch {
    return undefined
  }
}

/** The part of `decodeText` for input that is not UTF-8. */
export function detectAndDecode(bytes: Buffer): DecodedText | undefined {
  const sample = selectSample(bytes)
  // The Windows code pages of Bori's two languages. No Western word has four non-ASCII letters in a row.
  const preferred = /[\x80-\xff]{4}/.test(sample) ? ['cp949'] : ['cp949', 'cp1252']
  const matches = chardet.detectAll(Buffer.from(sample, 'latin1'), {
    includeEncodings: [...ENCODINGS, ...preferred],
    noMatchEncoding: 'utf-8',
    compatNames: false,
    ignoreThreshold: true,
  })
  const [best] = matches
  if (!best?.encoding) return undefined
  const ranked = matches.flatMap(({ encoding }) => encoding ?? [])
  // Short text fits several encodings. The detector also omits CP949 for "ㅋㅋㅋㅋㅋㅋㅋㅋ", and for a syllable such as
  // "햏" that Node's EUC-KR decoder lacks. So below its threshold, a preferred encoding that decodes comes first.
  const candidates =
    best.confidence >= chardet.MINIMUM_THRESHOLD
      ? [best.encoding]
      : [...ranked.filter((encoding) => preferred.includes(encoding)), ...preferred, best.encoding]
  for (const encoding of new Set(candidates)) {
    // `encode` needs the byte order, which the name "utf-16" leaves to the byte order mark.
    const decoded = decodeWithEncoding(
      bytes,
      encoding === 'utf-16' ? `utf-16-${bytes[0] === 0xff ? 'le' : 'be'}` : encoding,
    )
    if (decoded) return decoded
  }
  return undefined
}
