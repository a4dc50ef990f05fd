import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { UserError } from '../../src/common/errors.ts'
import { inspectFile } from '../../src/host/features/attachments/inspect.ts'
import { loadPack } from '../../src/host/features/pet/pack.ts'
import { createZipReader } from '../../src/host/features/pet/pack-files.ts'
import { scanInbox } from '../../src/phone/inbox/scan.ts'
import { createImage } from '../attachments/files.ts'
import { createTemporaryDirectory, openTestHistory } from '../history/fixtures.ts'
import { createSolidImage } from '../pet/packs.ts'
import { createBackupXml, createMmsXml, createSmsXml, writeMessagesDatabase } from '../phone/inbox-fixtures.ts'
import { createMutationArbitrary } from './hostile.ts'

const RUN_OPTIONS = { seed: 7, numRuns: 60 }
const ad = { text: '(광고) 세일 무료수신거부 080-123-4567', time: Date.UTC(2026, 2, 14) }

/** Overwrites a few used bytes of `original`, and may truncate it. `read` must resolve or reject with a UserError. */
async function assertHandlesCorruption(original: Uint8Array, read: (bytes: Buffer) => Promise<unknown>) {
  await read(Buffer.from(original))
  const usedOffsets = [...original.keys()].filter((at) => original[at] || original[at + 1])
  const offsetArbitrary = fc.noBias(fc.nat(usedOffsets.length - 1)).map((index) => usedOffsets[index]!)
  const edits = fc.array(fc.tuple(offsetArbitrary, fc.nat(255)), { maxLength: 4 })
  const property = fc.property(
    edits,
    fc.oneof(fc.constant(original.length), offsetArbitrary),
    async (changes, length) => {
      const bytes = Buffer.from(original)
      for (const [at, value] of changes) bytes[at] = value
      await read(bytes.subarray(0, length)).catch((error) => expect(error).toBeInstanceOf(UserError))
    },
  )
  await fc.assert(property, RUN_OPTIONS)
}

test.each(['chat.db', 'sms.xml'])('a corrupt %s is scanned or rejected with a UserError', async (name) => {
  const file = join(createTemporaryDirectory(), name)
  if (name === 'chat.db') writeMessagesDatabase(file, [ad, ad])
  else writeFileSync(file, createBackupXml([createSmsXml(ad), createMmsXml(ad)]))
  await assertHandlesCorruption(readFileSync(file), (bytes) => {
    writeFileSync(file, bytes)
    return scanInbox({ file }, Date.now())
  })
})

test('a corrupt pack is loaded or rejected with a UserError', async () => {
  const manifest = { frame: { width: 16, height: 16, columns: 1, rows: 1 }, animations: { idle: { frames: [0] } } }
  const files = { 'pet.json': strToU8(JSON.stringify(manifest)), 'spritesheet.png': await createSolidImage(16, 16) }
  await assertHandlesCorruption(zipSync(files, { level: 0, mtime: '2026-03-14' }), async (bytes) =>
    loadPack(await createZipReader(bytes), 'pet'),
  )
})

test.each(['png', 'jpeg', 'gif', 'webp'] as const)(
  'a corrupt %s is attached or rejected with a UserError',
  async (format) => {
    await assertHandlesCorruption(await createImage(8, 8).toFormat(format).toBuffer(), (bytes) =>
      inspectFile('picture', bytes),
    )
  },
)

test('corrupt transcript lines do not hide the turn that follows them', async () => {
  const { history, createSession, findIds } = openTestHistory()
  const { lines, path, appendTurn } = createSession('a')
  const at = Date.UTC(2026, 2, 14)
  appendTurn('first', 'answer', at)
  const validLines = [
    lines.prompt('hi', at),
    lines.reply('ho', at),
    lines.toolUse('t', 'Bash', {}, at),
    lines.title('a'),
  ]
  const corruptLines = await fc.sample(createMutationArbitrary(validLines.map((line) => JSON.stringify(line))), {
    ...RUN_OPTIONS,
    numRuns: RUN_OPTIONS.numRuns * 20,
  })
  const deeplyNestedLine = JSON.stringify(validLines[2]).replace(
    '{}',
    `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
  )
  const extremeDateLines = [8.64e15, -8.64e15].map((time) => JSON.stringify(lines.prompt('far', time)))
  writeFileSync(path, `${[...corruptLines, deeplyNestedLine, ...extremeDateLines].join('\n')}\n`, { flag: 'a' })
  appendTurn('needle', 'found', at + 5000)
  await history.refresh()
  expect(findIds('needle')).toBe('a')
})
