import * as fs from 'node:fs'
import { dirname, join, relative } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { dispose } from '../../src/common/disposable.ts'
import { createTemporaryDirectory, getMarchTime, listFiles } from '../history/fixtures.ts'
import { openSearch } from './fixtures.ts'

vi.mock('node:fs', async (importOriginal) => {
  const original = await importOriginal<typeof fs>()
  return {
    ...original,
    readFileSync: vi.fn(original.readFileSync),
    statSync: vi.fn(original.statSync),
    watch: vi.fn(original.watch),
  }
})

function createVault() {
  const root = join(createTemporaryDirectory(), 'vault')
  fs.mkdirSync(root)
  const writeNote = (link: string, content: string, modifiedAt?: number) => {
    const path = join(root, `${link}.md`)
    fs.mkdirSync(dirname(path), { recursive: true })
    fs.writeFileSync(path, content)
    if (modifiedAt !== undefined) fs.utimesSync(path, new Date(modifiedAt), new Date(modifiedAt))
    return path
  }
  return { root, writeNote, ...openSearch(root) }
}

/** Makes every file older than the timestamp resolution, so that its stamp is trusted. */
function advanceClock() {
  vi.setSystemTime(Date.now() + 10_000)
  onTestFinished(() => void vi.useRealTimers())
}

test('name matches come first, then the newest, and the count includes those past the limit', async () => {
  const { writeNote, findNotes, findLinks } = createVault()
  writeNote('Old', '부분환불을 받았어요', getMarchTime(2))
  writeNote('환불 규정', 'Rules', getMarchTime(1))
  writeNote('New', '---\ntags: [shop]\n---\n환불 getRefundStatus C++', getMarchTime(3))
  writeNote('Other', '환전 불가', 0)
  expect(await findLinks('환불')).toEqual(['환불 규정', 'New', 'Old'])
  expect(await findLinks('')).toEqual(['New', 'Old', '환불 규정', 'Other'])
  expect(await findNotes('REFUND c++ #shop', 1)).toMatchObject({
    matches: [{ link: 'New', modifiedAt: getMarchTime(3), snippet: '환불 getRefundStatus C++' }],
  })
  expect(await findNotes('환불', 1)).toMatchObject({ matches: [{ link: '환불 규정' }], totalCount: 3 })
  for (const query of ['"', 'OR NOT', '\u200b', '#shop \u200b*']) expect(await findLinks(query)).toEqual([])
})

test('results equal the files after any edits, renames and deletions, with or without a restart', async () => {
  const directory = fc.constantFrom('', 'a', 'a/b', 'c', '일지', '.trash')
  const path = fc
    .tuple(directory, fc.constantFrom('x.md', 'X.md', 'y.md', '메모.MD', 'z.txt'))
    .map((parts) => join(...parts))
  const word = fc.constantFrom('apple', 'melon', '사과즙')
  const step = fc.oneof(
    { arbitrary: fc.tuple(fc.constant('write'), path, word), weight: 4 },
    fc.tuple(fc.constant('rename'), path, path),
    fc.tuple(fc.constant('rename'), directory.filter(Boolean), directory.filter(Boolean)),
    fc.tuple(fc.constant('remove'), fc.oneof(path, directory), fc.constant('')),
    fc.constant(['restart', '', '']),
  )
  const { root, search, findLinks } = createVault()
  const applyStep = ([action, source, operand]: readonly string[]) => {
    if (action === 'restart') dispose(search)
    else if (action === 'remove') fs.rmSync(join(root, source!), { recursive: true, force: true })
    else if (action === 'write') {
      fs.mkdirSync(dirname(join(root, source!)), { recursive: true })
      fs.writeFileSync(join(root, source!), operand!)
    } else if (fs.existsSync(join(root, source!)) && !operand!.startsWith(source!) && !source!.startsWith(operand!)) {
      fs.rmSync(join(root, operand!), { recursive: true, force: true })
      fs.mkdirSync(dirname(join(root, operand!)), { recursive: true })
      fs.renameSync(join(root, source!), join(root, operand!))
    }
    fs.mkdirSync(root, { recursive: true })
  }
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 4 }), async (steps) => {
    for (const item of steps) applyStep(item)
    for (const query of ['apple', '과즙', '']) {
      const expected = listFiles(root)
        .filter(
          (file) => /\.md$/i.test(file) && !file.includes('.trash') && fs.readFileSync(file, 'utf8').includes(query),
        )
        .map((file) => relative(root, file).slice(0, -3))
      expect((await findLinks(query)).sort()).toEqual(expected.sort())
    }
  })
  await fc.assert(property, { seed: 18, numRuns: 300, endOnFailure: true })
})

test('a search reads only what changed, even if an edit kept the size and the modification time', async () => {
  const { writeNote, search, root } = createVault()
  const countMatches = async (query: string) => (await search.findNotes(root, { query, limit: 9 })).totalCount
  const listNoteCalls = (spy: any) =>
    spy.mock.calls.map(([path]: any) => path).filter((path: any) => /\.md$/.test(path))
  const path = writeNote('A', 'apple', getMarchTime(1))
  writeNote('B', 'apple')
  advanceClock()
  expect(await countMatches('apple')).toBe(2)
  const { ctimeMs } = fs.statSync(path)
  while (fs.statSync(path).ctimeMs === ctimeMs) writeNote('A', 'melon', getMarchTime(1))
  dispose(search)
  vi.clearAllMocks()
  expect(await countMatches('apple')).toBe(1)
  expect(listNoteCalls(fs.readFileSync)).toEqual([path])

  writeNote('A', 'apple again')
  vi.clearAllMocks()
  expect([await countMatches('apple'), await countMatches('again')]).toEqual([2, 1])
  expect(listNoteCalls(fs.statSync)).toEqual([path])
})

test('changes are found when their events are lost or were never sent', async () => {
  const { root, writeNote, search, findLinks } = createVault()
  const outsidePath = join(dirname(root), 'outside.md')
  fs.linkSync(writeNote('Hard', 'apple'), outsidePath)
  fs.symlinkSync('deep/Target.md', join(root, 'Alias.md'))
  writeNote('deep/Other', '')
  expect(await findLinks('apple')).toEqual(['Hard'])
  fs.writeFileSync(outsidePath, 'melon')
  writeNote('deep/Target', 'melon')
  expect((await findLinks('melon')).sort()).toEqual(['Alias', 'Hard', 'deep/Target'])

  // Overflows the kernel's queue. Consecutive events for one file would be merged.
  const descriptors = ['.a', '.b'].map((name) => fs.openSync(join(root, name), 'w'))
  for (let index = 0; index < 17_000; index++) fs.writeSync(descriptors[index % 2]!, '.')
  for (const descriptor of descriptors) fs.closeSync(descriptor)
  writeNote('deep/Other', 'grape')
  expect(await findLinks('grape')).toEqual(['deep/Other'])

  dispose(search)
  vi.mocked(fs.watch).mockImplementationOnce(() => {
    throw new Error('ENOSPC')
  })
  await findLinks('')
  writeNote('Late', 'lemon')
  expect(await findLinks('lemon')).toEqual(['Late'])
})

test('an unreadable note is reported, and searched as soon as it can be read', async () => {
  const { writeNote, findNotes } = createVault()
  writeNote('Locked', 'apple')
  advanceClock()
  vi.mocked(fs.readFileSync).mockImplementationOnce(() => {
    throw Object.assign(new Error('busy'), { code: 'EBUSY' })
  })
  expect(await findNotes('apple')).toMatchObject({ totalCount: 0, skipped: [{ link: 'Locked', cause: 'EBUSY' }] })
  expect(await findNotes('apple')).toMatchObject({ totalCount: 1, skipped: [] })
})

test('the index follows a change of vault, and is rebuilt if it is corrupt or of another version', async () => {
  const [first, second] = [createVault(), createVault()]
  first.writeNote('A', 'apple')
  second.writeNote('B', 'apple')
  expect(await first.findLinks('apple')).toEqual(['A'])
  expect((await first.search.findNotes(second.root, { query: 'apple', limit: 9 })).matches).toMatchObject([
    { link: 'B' },
  ])
  dispose(first.search)
  fs.writeFileSync(join(first.indexDirectory, 'index-1.db'), 'not SQLite '.repeat(500))
  expect(await first.findLinks('apple')).toEqual(['A'])
  dispose(first.search)
  fs.renameSync(join(first.indexDirectory, 'index-1.db'), join(first.indexDirectory, 'index-99.db'))
  expect(await first.findLinks('apple')).toEqual(['A'])
  dispose(first.search)
  expect(fs.readdirSync(first.indexDirectory)).toEqual(['index-1.db'])
  expect(fs.statSync(join(first.indexDirectory, 'index-1.db')).mode & 0o777).toBe(0o600)
})
