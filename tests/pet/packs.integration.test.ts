import { mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { strToU8, zipSync } from 'fflate'
import sharp from 'sharp'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { UserError } from '../../src/common/errors.ts'
import { PackLibrary } from '../../src/host/features/pet/library.ts'
import { loadPack } from '../../src/host/features/pet/pack.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import { getCurrentStep, listClipFrames } from '../../src/ui/pet/clips.ts'
import { createSolidImage, createSpriteSheet, writePack } from './packs.ts'

const [version1Sheet, version2Sheet] = await Promise.all([createSpriteSheet(9, 'webp'), createSpriteSheet(11)])
const createZip = (files: Record<string, string | Uint8Array>) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, data]) => [name, typeof data === 'string' ? strToU8(data) : data]),
      ),
      { level: 1 },
    ),
  )
const createPackFiles = (manifest: unknown) => ({
  'pet.json': JSON.stringify(manifest),
  'spritesheet.webp': version1Sheet,
})

let root: string
let library: PackLibrary
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'bori-packs-'))
  library = new PackLibrary({
    'built-in': getPackagePath('sprites', 'packs'),
    added: join(root, 'added'),
    codex: join(root, 'codex'),
  })
})
afterEach(() => rmSync(root, { recursive: true }))

describe('loading', () => {
  test('a version 1 pack with an empty manifest gets Codex’s rows and timing', async () => {
    writePack(join(root, 'codex', 'mochi'), createPackFiles({}))
    const pack = await library.get('codex/mochi')
    expect(pack).toMatchObject({ displayName: 'mochi', firstGazeFrame: undefined, grid: { columns: 8, rows: 9 } })
    expect(pack.clips.idle.loop.map((step) => step.durationMs)).toEqual([1680, 660, 660, 840, 840, 1920])
    expect(listClipFrames(pack.clips.waving)).toEqual([24, 25, 26, 27])
    expect(listClipFrames(pack.clips['walk-left'])).toEqual([16, 17, 18, 19, 20, 21, 22, 23])
    expect(getCurrentStep(pack.clips.sleep, 5000)).toEqual({ frame: 0, durationMs: Number.POSITIVE_INFINITY })
  })

  test('a version 2 pack has gaze poses, in a PNG too', async () => {
    writePack(join(root, 'codex', 'two'), { 'pet.json': '{"spriteVersionNumber":2}', 'spritesheet.png': version2Sheet })
    expect(await library.get('codex/two')).toMatchObject({ firstGazeFrame: 72, grid: { rows: 11 } })
  })

  test('a pack’s own grid, aliases, fps and fallback are applied', async () => {
    const animations = {
      idle: { frames: [0, 0, 1] },
      wave: { frames: [2, 3], fps: 10, loop: false, fallback: 'sad' },
      sad: { frames: [5] },
    }
    const manifest = {
      spritesheetPath: '.\\art\\s.png',
      frame: { width: 16, height: 16, columns: 3, rows: 2 },
      animations,
    }
    writePack(join(root, 'codex', 'tiny'), {
      'pet.json': JSON.stringify(manifest),
      'art/s.png': await createSolidImage(48, 32),
    })
    const { clips } = await library.get('codex/tiny')
    expect(clips.idle.loop).toEqual([
      { frame: 0, durationMs: 250 },
      { frame: 1, durationMs: 125 },
    ])
    expect([0, 100, 200, 9000].map((ms) => getCurrentStep(clips.waving, ms).frame)).toEqual([2, 3, 5, 5])
  })

  test('a manifest saved by Notepad, with nulls and hidden characters, reads as a clean one', async () => {
    const json = '\uFEFF{\r\n"displayName": "모\u202E찌\\n", "description": null, "frame": null\r\n}'
    writePack(join(root, 'codex', 'a'), { 'pet.json': json, 'spritesheet.webp': version1Sheet })
    expect(await library.get('codex/a')).toMatchObject({ displayName: '모 찌', description: '' })
  })

  test('an invalid pack is listed with its error message among the valid ones', async () => {
    writePack(join(root, 'codex', 'bad'), { 'pet.json': '{}' })
    writePack(join(root, 'codex', 'good'), createPackFiles({}))
    expect(await library.list()).toMatchObject([
      { key: 'built-in/bori' },
      { key: 'built-in/jebi' },
      { key: 'codex/bad', errorMessage: expect.stringContaining('no spritesheet.webp') },
      { key: 'codex/good', displayName: 'good' },
    ])
  })

  test('any manifest either loads with playable clips or is rejected with a UserError', async () => {
    const animation = fc.record({
      frames: fc.array(fc.integer({ min: 0, max: 74 })),
      fps: fc.double({ min: 0, max: 61 }),
      loop: fc.boolean(),
      fallback: fc.constantFrom('idle', 'wave', 'nothing'),
    })
    const animations = fc.dictionary(fc.constantFrom('idle', 'wave', 'sleep', '__proto__', 'constructor'), animation, {
      maxKeys: 2,
    })
    const property = fc.property(fc.oneof(fc.jsonValue(), fc.record({ animations })), async (manifest) => {
      const files = async (file: string) =>
        file === 'pet.json' ? Buffer.from(JSON.stringify(manifest)) : version1Sheet
      const result = await loadPack(files, 'pet').catch((error) => error)
      if (result instanceof Error) return void expect(result).toBeInstanceOf(UserError)
      for (const clip of Object.values<any>(result.pack.clips)) {
        const step = getCurrentStep(clip, 12_345)
        expect(step.frame).toBeLessThan(72)
        expect(step.durationMs).toBeGreaterThan(0)
      }
    })
    await fc.assert(property, { seed: 7, numRuns: 200 })
  })
})

describe('adding', () => {
  test.each([
    { frame: { width: 192, height: 208 }, animations: { idle: { row: 0, frames: 4 }, spin: { row: 6, frames: 3 } } },
    { frame: { width: 192, height: 208, columns: 8, rows: 9 }, animations: { waving: { row: 3, frames: [0, 1, 2] } } },
    { frame: '192x208', animations: ['idle', 'waving'], states: { idle: 0 } },
    { animations: { idle: { frames: ['idle-0.png'] }, waving: { frames: [1], loop: 'pingpong' }, count: 9 } },
    { id: 7, description: { en: 'A stone' }, korean: true, spriteVersionNumber: '1.0', animations: 'standard' },
  ])('a standard sheet with author-defined metadata uses the standard grid: %j', async (manifest) => {
    writePack(join(root, 'codex', 'standard'), createPackFiles({}))
    const { grid, clips } = await library.get('codex/standard')
    const { key } = await library.addPath(writePack(join(root, 'stone'), createPackFiles(manifest)))
    expect(await library.get(key)).toMatchObject({ displayName: 'stone', grid, clips })
  })

  test('a directory, its pet.json and a Finder zip of it install the same pack, independent of the source', async () => {
    const files = createPackFiles({ id: 'mochi' })
    const directory = writePack(join(root, 'download'), files)
    const archive = createZip({
      '모찌/pet.json': files['pet.json'],
      '모찌/spritesheet.webp': version1Sheet,
      '__MACOSX/모찌/._pet.json': 'x',
    })
    const added = [
      await library.addPath(directory),
      await library.addPath(join(directory, 'pet.json')),
      await library.addZip(archive, 'm.zip'),
    ]
    rmSync(directory, { recursive: true })
    expect(new Set(added.map((pack) => pack.key)).size).toBe(1)
    expect((await library.load(added[0]!.key)).sheet.bytes.equals(version1Sheet)).toBe(true)
    await library.remove(added[0]!.key)
    expect(readdirSync(join(root, 'added'))).toEqual([])
  })

  test('a newer version replaces its pack under the same key, and a different pack does not', async () => {
    const addPack = (manifest) => library.addZip(createZip(createPackFiles(manifest)), 'pet.zip')
    const first = await addPack({ id: 'mochi', displayName: '모찌', description: 'one' })
    const second = await addPack({ id: 'mochi', displayName: '모찌', description: 'two' })
    expect(second).toMatchObject({ key: first.key, description: 'two' })
    for (const manifest of [{ id: 'mochi', displayName: '떡' }, { description: 'a' }, { description: 'b' }])
      await addPack(manifest)
    expect(readdirSync(join(root, 'added'))).toHaveLength(4)
  })

  test.each<[string, () => Promise<Buffer> | Buffer, RegExp]>([
    ['no manifest', () => createZip({ 'spritesheet.webp': version1Sheet }), /no pet\.json/],
    ['bad JSON', () => createZip({ 'pet.json': '{"id":' }), /pet\.json is not valid/],
    [
      'an invalid field',
      () => createZip(createPackFiles({ animations: { idle: { frames: [0], fps: 61 } } })),
      /animations\.idle\.fps/,
    ],
    [
      'a frame index out of range',
      () => createZip(createPackFiles({ animations: { idle: { frames: [72] } } })),
      /"idle" uses frame 72/,
    ],
    [
      'a malformed animation on a custom grid',
      () =>
        createZip(
          createPackFiles({
            frame: { width: 384, height: 208, columns: 4, rows: 9 },
            animations: { idle: { frames: 4 } },
          }),
        ),
      /animations\.idle\.frames/,
    ],
    ['a newer version', () => createZip(createPackFiles({ spriteVersionNumber: 3 })), /version 3/],
    ['a parent path', () => createZip(createPackFiles({ spritesheetPath: '../x.png' })), /outside the pack/],
    ['an absolute path', () => createZip(createPackFiles({ spritesheetPath: 'C:\\x.png' })), /outside the pack/],
    ['a path traversal entry', () => createZip({ ...createPackFiles({}), '../x': 'x' }), /points outside the pack/],
    [
      'an SVG with a .png extension',
      () => createZip({ 'pet.json': '{}', 'spritesheet.png': '<svg/>' }),
      /not a WebP or PNG/,
    ],
    [
      'a truncated image',
      () => createZip({ 'pet.json': '{}', 'spritesheet.png': version2Sheet.subarray(0, version2Sheet.length / 2) }),
      /damaged or cut short/,
    ],
    [
      'the wrong size',
      async () => createZip({ 'pet.json': '{}', 'spritesheet.png': await createSolidImage(100, 50) }),
      /100×50, not 1536×1872/,
    ],
    [
      'a grid that does not fit',
      () => createZip(createPackFiles({ frame: { width: 9, height: 9, columns: 1, rows: 1 } })),
      /covers 9×9/,
    ],
    [
      'too many frames',
      () => createZip(createPackFiles({ frame: { width: 48, height: 52, columns: 32, rows: 36 } })),
      /1152 frames/,
    ],
    [
      'an oversized image',
      () => {
        const oversizedImage = Buffer.from(version2Sheet)
        oversizedImage.writeUInt32BE(60_000, 16)
        return createZip({ 'pet.json': '{}', 'spritesheet.png': oversizedImage })
      },
      /megapixels/,
    ],
    ['an oversized entry', () => createZip({ 'pet.json': new Uint8Array(2 ** 21) }), /larger than 1 MB/],
    [
      'an entry larger than its declared size',
      () => {
        const archive = createZip({ 'pet.json': new Uint8Array(2 ** 21) })
        archive.writeUInt32LE(10, archive.lastIndexOf('PK\x01\x02') + 24)
        return archive
      },
      /larger than it claims/,
    ],
    ['two pets', () => createZip({ 'a/pet.json': '{}', 'b/pet.json': '{}' }), /2 pets/],
    ['no zip signature', () => Buffer.from('hello'), /not a zip/],
  ])('a zip with %s is rejected with the cause, and nothing is installed', async (_, createArchive, expectedError) => {
    await expect(library.addZip(await createArchive(), 'pet.zip')).rejects.toThrow(expectedError)
    expect(readdirSync(root)).toEqual([])
  })

  test('a sheet that is a symlink out of the pack directory is not read', async () => {
    const directory = writePack(join(root, 'linked'), { 'pet.json': '{}' })
    writeFileSync(join(root, 'private.png'), version2Sheet)
    symlinkSync(join(root, 'private.png'), join(directory, 'spritesheet.png'))
    await expect(library.addPath(directory)).rejects.toThrow(/outside the pack/)
  })

  test('only added pets can be removed, and a key cannot escape its directory', async () => {
    writePack(join(root, 'codex', 'mochi'), createPackFiles({}))
    await expect(library.remove('codex/mochi')).rejects.toThrow(/Only a pet that you added/)
    for (const key of ['added/..', 'added/../codex', 'added/'])
      await expect(library.remove(key)).rejects.toThrow(/no pet called/)
    expect(await library.readSvgRow('codex/mochi', 0)).toBeUndefined()
  })
})

test.each(['bori', 'jebi'])('%s defines every animation, and no frame is empty or clipped', async (name) => {
  const { pack, manifest, sheet } = await library.load(`built-in/${name}`)
  expect(Object.keys(manifest.animations).sort()).toEqual(Object.keys(pack.clips).sort())
  const alpha = await sharp(sheet.bytes).extractChannel('alpha').raw().toBuffer()
  for (const frame of new Set(Object.values(pack.clips).flatMap(listClipFrames))) {
    const getAlpha = (x: number, y: number) => alpha[(Math.floor(frame / 8) * 208 + y) * 1536 + (frame % 8) * 192 + x]!
    const borderAlphas = Array.from({ length: 208 }, (_, offset) =>
      Math.max(getAlpha(0, offset), getAlpha(191, offset), getAlpha(offset % 192, 0), getAlpha(offset % 192, 207)),
    )
    expect([frame, getAlpha(96, 150), Math.max(...borderAlphas) < 16]).toEqual([frame, 255, true])
  }
})
