import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { getTextPage } from '../../src/host/core/assistant/pagination.ts'
import { splitNote } from '../../src/host/features/vault/front-matter.ts'
import { applyDraft, createNote, type NoteDraft, toFileName } from '../../src/host/features/vault/note.ts'
import { buildObsidianUrl } from '../../src/host/features/vault/obsidian.ts'
import { Vault } from '../../src/host/features/vault/vault.ts'
import { addWikiLinks, parseNoteUrl } from '../../src/ui/vault/wiki-links.ts'
import { createTemporaryDirectory, getMarchTime } from '../history/fixtures.ts'
import { openSearch } from './fixtures.ts'

function openVault() {
  const directory = createTemporaryDirectory()
  const vault = new Vault(
    () => ({ directory, isBuiltIn: true }),
    () => getMarchTime(4),
  )
  return { directory, vault, findNotes: openSearch(directory).findNotes }
}

const createDraft = (title: string, body: string, overrides: Partial<NoteDraft> = {}): NoteDraft => ({
  title,
  body,
  tags: [],
  sources: [],
  mode: 'create',
  ...overrides,
})

test('a note has front matter, and is found by a substring of a Korean word and by its link', async () => {
  const { vault, findNotes } = openVault()
  const note = await vault.save(
    createDraft('부산: 여행', '기차표를 샀어요. [[숙소]]', { tags: ['#night train', '2026'] }),
  )
  expect(note.link).toBe('부산 여행')
  expect((await vault.read('[[부산 여행#일정|여행]]')).content).toBe(
    '---\ntitle: "부산: 여행"\ncreated: 2026-03-04\nupdated: 2026-03-04\ntags:\n  - night-train\n---\n\n기차표를 샀어요. [[숙소]]\n',
  )
  expect((await findNotes('차표 부산'.normalize('NFD'))).matches).toMatchObject([{ link: '부산 여행' }])
  expect(await findNotes('서울')).toEqual({ matches: [], totalCount: 0, skipped: [] })
  const url = new URL(buildObsidianUrl(note, '부산 여행#A&B'))
  expect([url.protocol, url.searchParams.get('path')]).toEqual(['obsidian:', note.path.replace(/\.md$/, '#A&B')])
})

test('existing text is preserved: create is rejected, append keeps it, and replace saves a copy', async () => {
  const { directory, vault } = openVault()
  mkdirSync(join(directory, 'Trips'))
  const path = join(directory, 'Trips', '제주.md'.normalize('NFD'))
  writeFileSync(path, '\ufeff---\r\n# mine\r\nrating: 5\r\ntags: sea\r\n---\r\nMy words.\r\n')
  await expect(vault.save(createDraft('제주', 'x'))).rejects.toThrow(/exists already/)

  await vault.save(createDraft('제주', 'More.', { mode: 'append', tags: ['sea', 'trip'] }))
  const appended = readFileSync(path, 'utf8')
  expect(appended).toMatch(/^\ufeff---\r\n# mine\r\n[\s\S]*My words\.\r\n\r\nMore\.\r\n$/)
  expect(parse(splitNote(appended.slice(1)).frontMatter)).toMatchObject({ rating: 5, tags: ['sea', 'trip'] })

  await vault.save(createDraft('제주', 'New.', { mode: 'replace' }))
  expect(readFileSync(path, 'utf8')).not.toContain('My words')
  const [copy] = readdirSync(join(directory, '.trash'))
  expect(readFileSync(join(directory, '.trash', copy!), 'utf8')).toBe(appended)
})

test.each([
  ['tags:\n  - a # first\n# end\nk: 007\n', 'tags:\n  - a # first\n  - new\n# end\nk: 007\n'],
  ['tags:\n- a\n', 'tags:\n- a\n- new\n'],
  ['tags: [a,b] # c\n', 'tags: [a,b, new] # c\n'],
  ['tags: []\n', 'tags: [new]\n'],
  ['tags: a, b # c\n', 'tags: a, b, new # c\n'],
  ['Tag: "a b"\n', 'Tag: "a b new"\n'],
  ['tags: a # c\n', 'tags:\n  - a # c\n  - new\n'],
  ['tags: # c\nk:\n', 'tags: # c\n  - new\nk:\n'],
  ['tags: null\n', 'tags:\n  - new\n'],
  ['tags: {{tags}}\n', 'tags:\n  - {{tags}}\n  - new\n'],
  ['tags: ["#New"]\n', 'tags: ["#New"]\n'],
  ['  k: [[Link]]\n', '  k: [[Link]]\n  tags:\n    - new\n'],
  ['', 'tags:\n  - new\n'],
])('a tag is spliced into %j', (frontMatter, expected) => {
  const edited = applyDraft(`---\n${frontMatter}---\nOld\n`, createDraft('', 'New', { mode: 'append', tags: ['new'] }))
  expect(edited).toBe(`---\n${expected}---\nOld\n\nNew\n`)
})

test('a source is added beside an unquoted wiki link, and quoted where YAML requires', () => {
  const sources = ['https://example.com/?a=1,2', '007', '[[B]]']
  expect(applyDraft('---\nsources: [[A]]\n---\n', createDraft('', '', { mode: 'append', sources }))).toBe(
    '---\nsources:\n  - [[A]]\n  - "https://example.com/?a=1,2"\n  - "007"\n  - "[[B]]"\n---\n',
  )
})

test('an append only inserts bytes, and keeps the inode, mode, encoding and line endings', async () => {
  const { directory, vault, findNotes } = openVault()
  const path = join(directory, 'Note.md')
  const hardLink = join(createTemporaryDirectory(), 'hard link')
  writeFileSync(path, '')
  chmodSync(path, 0o664)
  linkSync(path, hardLink)
  symlinkSync(path, join(directory, 'Alias.md'))
  const { mode } = statSync(path)
  const properties = fc.shuffledSubarray([
    ...['zip: 00501', 'id: 90071992547409931', 'on: {{time}}', 'up: [[지도]]', '# 주석', '', 'updated: 2020-02-02'],
    ...["quote:   'x'  ", 'text: |\n  tags: no\n\n  end', 'nested:\n    tags: [no]', 'stars: *good*', '<tags>'],
  ])
  const input = fc.record({
    properties: fc.option(properties),
    tagProperty: fc.constantFrom('tags: [a]', 'tags:\n    - a', 'tags: a, b # c', 'tags:'),
    body: fc.array(fc.constantFrom('회의 내용을 적어요', '\n', '\n---\n', '  ', '\t- item')),
    eol: fc.constantFrom('\n', '\r\n', '\r'),
    format: fc.constantFrom(['utf8', false], ['utf8', true], ['utf-16le', true], ['utf-16be', true], ['cp949', false]),
    tags: fc.subarray(['fresh', '새것/하위']),
    sources: fc.subarray(['https://example.com/#a']),
    title: fc.constantFrom('Note', 'Alias'),
  })
  const property = fc.property(input, async ({ properties, tagProperty, body, eol, format, tags, sources, title }) => {
    const [encoding, addBOM] = format
    const header = properties ? `---\n${properties.join('\n').replace('<tags>', tagProperty)}\n---\n` : ''
    const content = `${header}오늘의 메모입니다\n${body.join('')}`.replaceAll('\n', eol)
    const original = iconv.encode(content, encoding, { addBOM })
    writeFileSync(path, original)
    await vault.save(createDraft(title, '덧붙임\n둘째 줄', { mode: 'append', tags, sources }))

    const bytes = readFileSync(hardLink)
    const edited = iconv.decode(bytes, encoding)
    expect(iconv.encode(edited, encoding, { addBOM })).toEqual(bytes)
    expect(edited.replaceAll(eol, '')).not.toMatch(/[\r\n]/)
    expect(edited.endsWith(`${eol}${eol}덧붙임${eol}둘째 줄${eol}`)).toBe(true)
    // Removing exactly what was requested restores the original.
    const restored = edited
      .replaceAll(eol, '\n')
      .replace(/^sources:\n(?= {2}- "?https)|^ +- "?(?:fresh|새것\/하위|https.*)\n|, (?:fresh|새것\/하위)/gm, '')
      .replace(tags.length > 0 && !properties?.includes('<tags>') ? /^tags:\n/m : '', '')
      .replace(properties ? '' : /^---\n---\n/, '')
      .replaceAll('\n', eol)
    expect(restored.slice(0, content.length)).toBe(content)
    expect(restored.slice(content.length).trim()).toBe(`덧붙임${eol}둘째 줄`)
    for (const tag of tags) expect((await findNotes(`#${tag}`)).matches).toHaveLength(2)
  })
  await fc.assert(property, { seed: 12, numRuns: 120 })
  expect([statSync(path).mode, lstatSync(join(directory, 'Alias.md')).isSymbolicLink()]).toEqual([mode, true])
  expect(readdirSync(directory)).toEqual(['Alias.md', 'Note.md'])
})

test('an edit that cannot be exact is rejected with its cause, and changes nothing', async () => {
  const { directory, vault } = openVault()
  const cases = [
    [iconv.encode('오늘의 메모', 'cp949'), /CP949, which has no “😀”/],
    [Buffer.from('오늘의 메모').subarray(0, -1), /damaged or is not text/],
    [Buffer.from('---\na: [\n---\ntext'), /not valid YAML/],
  ] as const
  for (const [bytes, message] of cases) {
    writeFileSync(join(directory, 'Note.md'), bytes)
    await expect(vault.save(createDraft('Note', '😀', { mode: 'replace', tags: ['a'] }))).rejects.toThrow(message)
    expect([readFileSync(join(directory, 'Note.md')), readdirSync(directory)]).toEqual([bytes, ['Note.md']])
  }
  await vault.save(createDraft('Note', 'More', { mode: 'append' }))
  expect((await vault.read('Note')).content).toBe('---\na: [\n---\ntext\n\nMore\n')
})

test('a title with directories is saved in them, matching existing ones by case and normalization', async () => {
  const { directory, vault } = openVault()
  const subdirectory = join(directory, '[1] 일지'.normalize('NFD'), 'Work')
  mkdirSync(subdirectory, { recursive: true })
  writeFileSync(join(directory, '2027-01-07.md'), 'Another note')
  const note = await vault.save(createDraft('Daily/2027-01-07', 'a', { mode: 'append' }))
  expect(note).toEqual({ link: 'Daily/2027-01-07', path: join(directory, 'Daily', '2027-01-07.md') })
  await vault.save(createDraft('daily\\2027-01-07.md', 'b', { mode: 'append' }))
  expect((await vault.read('[[Daily/2027-01-07]]')).body).toBe('\na\n\nb\n')
  expect((await vault.save(createDraft('[1] 일지/work/Plan: B', 'c'))).path).toBe(join(subdirectory, 'Plan B.md'))
})

test('#tag matches every form of tag and the tags nested under it, and no mere prefix or word', async () => {
  const { directory, findNotes } = openVault()
  const matching = [
    ...['tags: [x, farm]', 'tags:\n- x\n\n- farm/hens', 'tags: x, Farm # c', 'tags: x farm', 'tag: farm'],
    ...['Tags: "#farm"', 'tags: [\n  x,\n  farm\n]', 'bad: a: b\ntags:\n  - farm', 'tags:\r\n  - farm\r'],
  ].map((frontMatter) => `---\n${frontMatter}\n---\n`)
  matching.push('Fed the #farm/hens today.')
  const others = ['---\ntags: [farming, x/farm]\nkind: farm\n---\n', 'farm #farmer a.com/#farm']
  for (const [index, content] of [...matching, ...others].entries())
    writeFileSync(join(directory, `${index}.md`), content)
  const findIndexes = async (query: string) => (await findNotes(query)).matches.map(({ link }) => +link).sort()
  expect(await findIndexes('#farm')).toEqual([...matching.keys()])
  expect(await findIndexes('tag:#FARM/hens')).toEqual([1, 9])
  expect(await findIndexes('#farm/hens fed')).toEqual([9])
})

test('a long note is searched to its end, and one over the size limit is reported', async () => {
  const { directory, findNotes } = openVault()
  writeFileSync(join(directory, 'Long.md'), `${'filler '.repeat(400_000)}needle`)
  writeFileSync(join(directory, 'Huge.md'), '')
  truncateSync(join(directory, 'Huge.md'), 21 * 2 ** 20)
  expect(await findNotes('needle')).toMatchObject({
    matches: [{ link: 'Long' }],
    skipped: [{ link: 'Huge', cause: 'over 20 MB' }],
  })
})

test('no character is lost between the pages that Claude reads', () => {
  const content = `a${'😀'.repeat(9000)}`
  expect([1, 2].map((page) => getTextPage(content, page).split('\n')[0]).join('')).toBe(content)
})

test('no title or link reaches outside the vault, or creates a Claude Code instruction file', async () => {
  const { directory, vault } = openVault()
  const outside = createTemporaryDirectory()
  writeFileSync(join(outside, 'Private.md'), 'private')
  symlinkSync(join(outside, 'Private.md'), join(directory, 'Link.md'))
  symlinkSync(join(outside, 'Missing.md'), join(directory, 'Dangling.md'))
  symlinkSync(outside, join(directory, 'Out'))
  expect((await vault.save(createDraft('/.claude/x', 'a'))).path).toBe(join(directory, 'claude', 'x.md'))
  expect((await vault.save(createDraft('CLAUDE.md', 'a'))).link).toBe('_CLAUDE')
  for (const title of ['Link', 'Dangling', 'Out/New', 'Out/Private', '../x', 'a\\..\\..\\x']) {
    await expect(vault.save(createDraft(title, 'a', { mode: 'replace' }))).rejects.toThrow(/leads outside/)
  }
  for (const link of ['Link', 'Out/Private', join(outside, 'Private')]) {
    await expect(vault.read(link)).rejects.toThrow(/no note named/)
  }
  expect(readdirSync(outside)).toEqual(['Private.md'])
})

test('a missing user vault is reported, not created', async () => {
  const vault = new Vault(() => ({ directory: join(createTemporaryDirectory(), 'unplugged'), isBuiltIn: false }))
  await expect(vault.save(createDraft('A', 'b'))).rejects.toThrow(/is not there/)
})

test('any title yields a portable file name, and round-trips through the front matter', async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' })), (title) => {
      const name = toFileName(title)
      expect(name).not.toMatch(/^[. ]|[\\/:*?"<>|#^[\]]|[. ]$/)
      expect(Buffer.byteLength(name)).toBeLessThan(250)
      const { frontMatter, body } = splitNote(
        applyDraft(createNote(title, '2026-03-04'), createDraft(title, '---\nbody')),
      )
      expect([parse(frontMatter).title, body]).toEqual([title, '\n---\nbody\n'])
    }),
    { seed: 6, numRuns: 200 },
  )
})

test('wiki links in a reply become links, but not in code or a shell test', () => {
  const markdown = new MarkdownIt()
  addWikiLinks(markdown)
  const extractLinks = (text: string) =>
    [...markdown.render(text).matchAll(/href="([^"]*)">(.*?)<\/a>/g)].map(([, href, label]) => [
      parseNoteUrl(href!),
      label,
    ])
  expect(extractLinks('See [[부산 100%#일정|the <b>plan]] and **[[A & "B"]]**.')).toEqual([
    ['부산 100%#일정', 'the &lt;b&gt;plan'],
    ['A & "B"', 'A &amp; &quot;B&quot;'],
  ])
  expect(extractLinks('`[[code]]`, [[ -f x ]] and [[1]](https://example.com)')).toEqual([[null, '[1]']])
})
