import { crc32, deflateSync } from 'node:zlib'
import sharp from 'sharp'

export const createImage = (width: number, height: number, background = '#e5a95c') =>
  sharp({ create: { width, height, channels: 3, background } })

export function createPdf(pageCount = 1, trailerEntries = ''): Buffer {
  const objects = Array.from(
    { length: pageCount },
    (_, index) => `${index + 3} 0 obj <</Type /Page /Parent 2 0 R>> endobj`,
  )
  const root = '1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj\n2 0 obj <</Type /Pages>> endobj'
  return Buffer.from(`%PDF-1.4\n${root}\n${objects.join('\n')}\ntrailer <</Root 1 0 R ${trailerEntries}>>\n%%EOF\n`)
}

/** Returns a PNG of under 100 bytes whose header declares a width and height of `sidePixels`. */
export function createPixelBomb(sidePixels: number, isInterlaced = false): Buffer {
  const encodeUint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse()
  const createChunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data])
    return Buffer.concat([encodeUint32(data.length), body, encodeUint32(crc32(body))])
  }
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    createChunk(
      'IHDR',
      Buffer.concat([
        encodeUint32(sidePixels),
        encodeUint32(sidePixels),
        Buffer.from([8, 2, 0, 0, Number(isInterlaced)]),
      ]),
    ),
    createChunk('IDAT', deflateSync(Buffer.alloc(1000))),
    createChunk('IEND', Buffer.alloc(0)),
  ])
}
