// Renders poses side by side on light and dark backgrounds, for visual review.
// Usage: node sprites/contact-sheet.ts PET OUT.png [SCALE] [ROW...]
import sharp from 'sharp'
import { BUILT_IN_CHARACTERS } from './source/characters.ts'
import { CODEX_ROWS, EXTRA_ROWS } from './source/keyframes.ts'
import { drawFrame, FRAME_GRID } from './source/pose.ts'
import { applyTransform, createSvgDocument } from './source/svg.ts'

const [id, outputPath, zoom = '1', ...requestedRows] = process.argv.slice(2)
const character = BUILT_IN_CHARACTERS.find((candidate) => candidate.id === id)
if (!character || !outputPath) throw new Error('Usage: contact-sheet.ts PET OUT.png [SCALE] [ROW...]')

const scale = Number(zoom)
const columns = Math.floor(10 / scale)
const poses = Object.entries({ ...CODEX_ROWS, ...EXTRA_ROWS })
  .filter(([name]) => requestedRows.length === 0 || requestedRows.includes(name))
  .flatMap(([, rowPoses]) => rowPoses)
const cells = poses.map((pose, index) => {
  const [column, row] = [index % columns, Math.floor(index / columns)]
  const background = `<rect width="${FRAME_GRID.width}" height="${FRAME_GRID.height}" fill="${(column + row) % 2 ? '#22252e' : '#f4f2ee'}"/>`
  return applyTransform(
    { x: column * FRAME_GRID.width, y: row * FRAME_GRID.height },
    background,
    drawFrame(character, pose),
  )
})
const height = Math.ceil(poses.length / columns) * FRAME_GRID.height * scale
await sharp(
  Buffer.from(createSvgDocument(columns * FRAME_GRID.width * scale, height, applyTransform({ scale }, ...cells))),
).toFile(outputPath)
