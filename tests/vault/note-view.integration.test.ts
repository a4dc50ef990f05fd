import { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { getDirectoryError, getObsidianConfigPaths, listKnownVaults } from '../../src/host/features/vault/setup.ts'
import { applyTaskEdit, computeRevision } from '../../src/host/features/vault/tasks.ts'
import { Vault } from '../../src/host/features/vault/vault.ts'
import { addNoteSyntax } from '../../src/ui/vault/note-syntax.ts'
import { addWikiLinks } from '../../src/ui/vault/wiki-links.ts'
import { createTemporaryDirectory } from '../history/fixtures.ts'

const markdown = new MarkdownIt().use(addWikiLinks).use(addNoteSyntax)

function createVault(files: Record<string, string | Buffer>) {
  const directory = join(createTemporaryDirectory(), 'vault')
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true })
    writeFileSync(join(directory, name), content)
  }
  return { directory, vault: new Vault(() => ({ directory, isBuiltIn: false })) }
}

const listTaskLines = (body: string) =>
  Array.from(markdown.render(body).matchAll(/<li data-line="(\d+)"/g), ([, line]) => Number(line))

const TASK_NOTE =
  '---\ntags: [여행]\n---\n부산에 가기 전에 할 일이에요.\n\n```\n- [ ] 코드\n```\n- [ ] 표 예매\n- [ ] 표 예매'

test.each([
  ['UTF-8', Buffer.from(TASK_NOTE)],
  ['BOM and CRLF', Buffer.from(`\ufeff${TASK_NOTE.replaceAll('\n', '\r\n')}`)],
  ['CR and NFD', Buffer.from(TASK_NOTE.replaceAll('\n', '\r').normalize('NFD'))],
  ['UTF-16', Buffer.from(`\ufeff${TASK_NOTE}`, 'utf16le')],
  ['CP949', iconv.encode(TASK_NOTE, 'cp949')],
])('checking a task changes one byte in %s', async (_, original) => {
  const { directory, vault } = createVault({ 'Trip.md': original })
  const { body, revision } = await vault.readView('Trip')
  expect(listTaskLines(body)).toEqual([5, 6])
  await vault.setTaskDone('Trip', { revision, lineIndex: 6, isDone: true })
  const expected = Buffer.from(original)
  expected.write('x', original.indexOf(' ', original.lastIndexOf('[')))
  expect(readFileSync(join(directory, 'Trip.md'))).toEqual(expected)
  await vault.setTaskDone('Trip', { revision, lineIndex: 6, isDone: false })
  expect(readFileSync(join(directory, 'Trip.md'))).toEqual(original)
})

test('a task edit is rejected after another edit, or on a line without a task', () => {
  const edit = { revision: computeRevision('- [ ] a\n'), lineIndex: 0, isDone: true }
  expect(() => applyTaskEdit('- [ ] b\n- [ ] a\n', edit)).toThrow('has changed')
  expect(() => applyTaskEdit('- [ ] a\n', { ...edit, lineIndex: 1 })).toThrow('has changed')
})

test('every rendered checkbox edits its own task', async () => {
  const prefix = fc.constantFrom('', '- ', '  * ', '\t+ ', '1. ', '> - ', '> ', '- - ', '-\n  ', '    ')
  const text = fc.constantFrom('[ ] a [ ] b', '[ ]', '[ ]\t#t ^id', '[!tip]- t', '```', '', '# h', '![[a.png]]', '===')
  const line = fc.tuple(prefix, text, fc.constantFrom('\n', '\r\n', '\r')).map((parts) => parts.join(''))
  const property = fc.property(fc.array(line), (lines) => {
    const body = lines.join('')
    for (const lineIndex of listTaskLines(body)) {
      const edited = applyTaskEdit(body, { revision: computeRevision(body), lineIndex, isDone: true })
      expect(edited.replace('[x]', '[ ]')).toBe(body)
      expect(markdown.render(edited)).toContain(`data-line="${lineIndex}" data-done="true"`)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test.each([
  ['> [!WARNING]\n> text', '<section class="callout attention">\n<p class="callout-title">Warning</p>'],
  ['> [!tip]- *Title*\n> text', '<summary class="callout-title"><em>Title</em></summary>'],
  ['> [!faq]+\n> > quote', '</blockquote>\n</details>'],
  ['![[a 50%.png|120]]', '<span data-image="a 50%.png" data-width="120">'],
  ['![map](img/a%20b.png)', '<span data-image="img/a b.png" data-width="">map</span>'],
  ['![map](https://example.com/a.png)', '<a href="https://example.com/a.png">map</a>'],
  ['![["><b>.png]]', 'data-image="&quot;&gt;&lt;b&gt;.png"'],
  ['![[Other]]', '<p><a href="bori:note/?link=Other">Other</a></p>'],
  ['[a](../My%20note.md#top)', 'link=..%2FMy+note.md%23top'],
  ['#여행 C#x #12 `#a`', '>#여행</a> C#x #12 <code>#a</code>'],
  ['text ^a1', '<p data-block="^a1">text</p>'],
])('renders %j', (source, expected) => {
  expect(markdown.render(source)).toContain(expected)
})

test('tags, sources and relative links are read', async () => {
  const { vault } = createVault({
    'a/One.md': '---\ntags: x, y, x\nsources:\n  - https://example.com\n  - [[Two]]\n---\n',
    'a/Two.md': '',
    'Two.md': '',
  })
  expect(await vault.readView('One')).toMatchObject({ tags: ['x', 'y'], sources: ['https://example.com', '[[Two]]'] })
  expect(await vault.resolveLink('Two#Top', 'a/One')).toBe('a/Two#Top')
  expect(await vault.resolveLink('../Two.md', 'a/One')).toBe('Two')
})

test('an image is read only from inside the vault', async () => {
  const { directory, vault } = createVault({
    'a/near.png': 'near',
    'near.png': 'root',
    [`files/${'지도.PNG'.normalize('NFD')}`]: 'map',
    '.trash/hidden.png': '',
    '../outside.png': '',
    'text.md': '',
    'large.png': '',
  })
  const outsidePath = join(directory, '..', 'outside.png')
  symlinkSync(outsidePath, join(directory, 'link.png'))
  truncateSync(join(directory, 'large.png'), 11 * 2 ** 20)
  for (const [target, content] of Object.entries({ 'near.png': 'near', '../near.png': 'root', '지도.png': 'map' }))
    expect(await vault.readImage(target, 'a/Note')).toBe(`data:image/png;base64,${btoa(content)}`)
  for (const target of ['../../outside.png', outsidePath, 'link.png', '.trash/hidden.png', 'text.md'])
    await expect(vault.readImage(target, 'a/Note')).rejects.toThrow('has no image')
  await expect(vault.readImage('large.png', 'a/Note')).rejects.toThrow('over 10 MB')
})

test.each([
  ['darwin', {}, 'Library/Application Support'],
  ['win32', { APPDATA: '/home/Roaming' }, 'Roaming'],
  ['linux', {}, '.config'],
  ['linux', { XDG_CONFIG_HOME: '/home/xdg' }, 'xdg'],
  ['linux', {}, '.var/app/md.obsidian.Obsidian/config'],
  ['linux', {}, 'snap/obsidian/current/.config'],
] as const)('obsidian.json is found on %s with %j in %s', (platform, environment, directory) => {
  expect(getObsidianConfigPaths(platform, environment, '/home')).toContain(
    join('/home', directory, 'obsidian', 'obsidian.json'),
  )
})

test('known vaults are listed once, newest first, and an unusable path names its cause', async () => {
  const { directory } = createVault({ 'old/a.md': '', 'new/.obsidian/app.json': '', 'broken.json': '{' })
  const getPath = (name: string) => join(directory, name)
  const vaults = [{ path: getPath('old'), ts: 1 }, { path: getPath('new'), ts: 2 }, { path: getPath('deleted') }, 7]
  writeFileSync(getPath('obsidian.json'), JSON.stringify({ vaults: { ...vaults } }))
  const known = await listKnownVaults(['missing.json', 'broken.json', 'obsidian.json', 'obsidian.json'].map(getPath))
  expect(known.map(({ name }) => name)).toEqual(['new', 'old'])
  expect(await getDirectoryError(getPath('deleted'))).toContain('There is no folder')
  expect(await getDirectoryError(getPath('old/a.md'))).toContain('is a file')
  expect(await getDirectoryError(getPath('new/.obsidian'))).toContain('the folder above it')
})
