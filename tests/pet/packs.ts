import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import sharp from 'sharp'

/** Returns a sprite sheet in which each frame is a rectangle whose red channel equals the frame index. */
export function createSpriteSheet(rowCount = 9, format: 'png' | 'webp' = 'png') {
  const squares = Array.from(
    { length: rowCount * 8 },
    (_, frame) =>
      `<rect x="${(frame % 8) * 192 + 48}" y="${Math.floor(frame / 8) * 208 + 100}" width="96" height="108" fill="rgb(${frame},40,220)"/>`,
  )
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="1536" height="${rowCount * 208}">${squares.join('')}</svg>`
  return sharp(Buffer.from(svg)).toFormat(format, { lossless: true, effort: 1 }).toBuffer()
}

export function createSolidImage(width: number, height: number) {
  return sharp({ create: { width, height, channels: 4, background: '#c33' } })
    .png()
    .toBuffer()
}

export function writePack(directory: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true })
    writeFileSync(join(directory, name), content)
  }
  return directory
}
