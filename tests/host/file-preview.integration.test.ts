import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { diffLines } from '../../src/host/core/permissions/edit-diff.ts'
import { describeToolCall } from './claude-request.ts'

const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'bori-preview-')))
afterAll(() => rmSync(cwd, { recursive: true }))

function createFile(name, content) {
  writeFileSync(join(cwd, name), content)
  return name
}

async function getPreview(toolName, input, directory = cwd) {
  const { preview, warnings, fields }: any = await describeToolCall({ toolName, input }, directory)
  return {
    creates: preview.files[0].operation === 'create',
    lines: preview.files[0].lines.map(({ change, text }) => `${change} ${text}`),
    warning: warnings.flatMap(({ message, excerpt }) => [message, excerpt ?? []].flat()).join(' '),
    fields: fields.map(({ name }) => name),
  }
}

test.each([
  ['large', 'x'.repeat(2.7 * 2 ** 20), /2\.7 MB is too much to show here, and will be lost/],
  ['many-lines', 'row\n'.repeat(30_000), /117 KB is too much to show/],
  ['binary', Buffer.from([0x89, 0x50, 0, 1]), /4 B is not text, and will be lost/],
])('a Write over a %s file warns about the lost content', async (name, content, expected) => {
  expect(await getPreview('Write', { file_path: createFile(name, content), content: 'new' })).toMatchObject({
    creates: false,
    lines: ['removed …', 'added new'],
    warning: expect.stringMatching(expected),
  })
})

test('only a missing file is shown as created', async () => {
  expect(await getPreview('Write', { file_path: 'new/a.txt', content: 'a' })).toMatchObject({
    creates: true,
    warning: '',
  })
  expect(await getPreview('Edit', { file_path: 'b.txt', old_string: '', new_string: 'b' })).toMatchObject({
    creates: true,
    warning: '',
  })
  expect(await getPreview('Edit', { file_path: 'b.txt', old_string: 'a', new_string: 'b' })).toMatchObject({
    creates: false,
  })
  expect(await getPreview('Write', { file_path: cwd, content: 'a' })).toMatchObject({
    creates: false,
    warning: expect.stringMatching(/cannot read/),
  })
})

test.skipIf(process.platform === 'win32')('a path through a symbolic link names the file that changes', async () => {
  mkdirSync(join(cwd, 'real'))
  createFile('real/target', 'old\n')
  for (const [name, target] of Object.entries({
    link: 'real/target',
    dangling: 'real/absent',
    directory: 'real',
    loop: 'loop',
  }))
    symlinkSync(target, join(cwd, name))
  const previewWrite = (file_path, directory?) => getPreview('Write', { file_path, content: 'new\n' }, directory)
  expect(await previewWrite('link')).toMatchObject({
    lines: ['removed old', 'added new'],
    warning: expect.stringContaining(join(cwd, 'real/target')),
  })
  expect((await previewWrite('dangling')).warning).toContain(join(cwd, 'real/absent'))
  expect((await previewWrite('directory/a/b')).warning).toContain(join(cwd, 'real/a/b'))
  expect(await previewWrite('loop')).toMatchObject({ creates: false, warning: expect.stringMatching(/cannot read/) })
  expect((await previewWrite('target', join(cwd, 'directory'))).warning).toBe('')
})

test('an edit is shown as Claude Code applies it, or warns that it does not apply', async () => {
  const previewEdit = (content, old_string, new_string, replace_all = false) =>
    getPreview('Edit', { file_path: createFile('edited', content), old_string, new_string, replace_all })
  expect((await previewEdit('a\r\nb\r\nc\r\n', 'a\nb', 'x')).lines).toEqual([
    'removed a',
    'removed b',
    'added x',
    'same c',
  ])
  expect((await previewEdit('a\nb\nc\n', 'b', '')).lines).toEqual(['same a', 'removed b', 'same c'])
  expect((await previewEdit(Buffer.from('\ufeffa\nb\n', 'utf16le'), 'a', 'x')).lines).toEqual([
    'removed a',
    'added x',
    'same b',
  ])
  for (const content of ['b\n', 'a\na\n'])
    expect((await previewEdit(content, 'a', 'x')).warning).toMatch(/does not fit/)
  expect(await previewEdit('a'.repeat(2_100_000), 'a', 'x', true)).toMatchObject({
    warning: expect.stringMatching(/replacement alone/),
    fields: ['replace_all'],
  })
})

test('a notebook edit shows the cell that it replaces or deletes', async () => {
  const cells = [{ id: 'first', source: ['x = 1\n', 'y = 2\n'], outputs: [{}] }, { source: 'Notes\n' }]
  const notebook_path = createFile('a.ipynb', JSON.stringify({ cells }))
  const previewEdit = (cell_id, new_source, edit_mode?) =>
    getPreview('NotebookEdit', { notebook_path, cell_id, new_source, ...(edit_mode && { edit_mode }) })
  expect(await previewEdit('first', 'x = 1\n')).toMatchObject({
    lines: ['same x = 1', 'removed y = 2'],
    warning: expect.stringMatching(/output is deleted/),
  })
  expect(await previewEdit('cell-1', 'ignored', 'delete')).toMatchObject({ lines: ['removed Notes'], warning: '' })
  expect(await previewEdit('first', 'z', 'insert')).toMatchObject({ lines: ['added z'], warning: '' })
  expect((await previewEdit('absent', 'z')).warning).toMatch(/cannot show this cell/)
})

test('a diff that times out still omits the unchanged start and end', () => {
  const createText = (prefix) =>
    ['start', ...Array.from({ length: 9000 }, (_, index) => prefix + index), 'end'].join('\n')
  const changed = diffLines(createText('a'), createText('b')).filter(({ change }) => change !== 'same')
  expect(changed.map(({ text }) => text[0]).join('')).toBe('a'.repeat(9000) + 'b'.repeat(9000))
})
