// Generates the built-in packs and the app icons from sprites/source. Usage: node sprites/draw.ts
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { BUILT_IN_CHARACTERS } from './source/characters.ts'
import { drawAppIcon, drawTrayIcon, drawTrayTemplate } from './source/icons.ts'
import { CODEX_ROWS, EXTRA_ROWS } from './source/keyframes.ts'
import { drawFrame, FRAME_GRID, type Pose, type SpriteCharacter } from './source/pose.ts'
import { applyTransform, createSvgDocument } from './source/svg.ts'
import { ANIMATION_TIMINGS } from './source/timing.ts'

const { width, height, columns } = FRAME_GRID

/** Assigns poses to sheet cells. Each entry of `CODEX_ROWS` starts a new row; `EXTRA_ROWS` follow without padding. */
function layOutCells(): { cells: (Partial<Pose> | undefined)[]; startIndexes: Map<string, number> } {
  const cells: (Partial<Pose> | undefined)[] = []
  const startIndexes = new Map<string, number>()
  for (const [name, poses] of Object.entries({ ...CODEX_ROWS, ...EXTRA_ROWS })) {
    startIndexes.set(name, cells.length)
    cells.push(...poses)
    if (name in CODEX_ROWS) cells.length = Math.ceil(cells.length / columns) * columns
  }
  return { cells, startIndexes }
}

async function writePack(character: SpriteCharacter): Promise<void> {
  const { draw: _, ...labels } = character
  const { cells, startIndexes } = layOutCells()
  const directory = join(import.meta.dirname, 'packs', character.id)
  rmSync(directory, { recursive: true, force: true })
  mkdirSync(join(directory, 'rows'), { recursive: true })

  const rows = Array.from({ length: Math.ceil(cells.length / columns) }, (_, row) =>
    cells
      .slice(row * columns, (row + 1) * columns)
      .map((pose, column) => (pose ? applyTransform({ x: column * width }, drawFrame(character, pose)) : ''))
      .join(''),
  )
  for (const [index, row] of rows.entries()) {
    writeFileSync(join(directory, 'rows', `${index}.svg`), createSvgDocument(width * columns, height, row))
  }
  const sheet = createSvgDocument(
    width * columns,
    height * rows.length,
    rows.map((row, index) => applyTransform({ y: index * height }, row)).join(''),
  )
  await sharp(Buffer.from(sheet)).webp({ quality: 82 }).toFile(join(directory, 'spritesheet.webp'))

  const animations = Object.entries(ANIMATION_TIMINGS).map(([name, { steps, ...rest }]) => {
    const frames = steps.flatMap(([row, frame, ticks]) =>
      Array<number>(ticks).fill((startIndexes.get(row) ?? 0) + frame),
    )
    return [name, { frames, ...rest }]
  })
  const manifest = {
    ...labels,
    spritesheetPath: 'spritesheet.webp',
    spriteVersionNumber: 2,
    frame: { ...FRAME_GRID, rows: rows.length },
    animations: Object.fromEntries(animations),
  }
  writeFileSync(join(directory, 'pet.json'), `${JSON.stringify(manifest)}\n`)
}

for (const character of BUILT_IN_CHARACTERS) await writePack(character)

const icons = {
  'icon.png': drawAppIcon(512),
  'tray.png': drawTrayIcon(64),
  'trayTemplate.png': drawTrayTemplate(18),
  'trayTemplate@2x.png': drawTrayTemplate(36),
}
for (const [name, icon] of Object.entries(icons)) {
  await sharp(Buffer.from(icon)).toFile(join(import.meta.dirname, '..', 'app', 'static', name))
}
