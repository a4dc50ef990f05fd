import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import iconv from 'iconv-lite'
import { afterAll, afterEach, describe, expect, test } from 'vitest'
import { getLastGoodPath } from '../../src/host/core/settings/last-good.ts'
import { LiveSettings } from '../../src/host/core/settings/live-settings.ts'
import { applyDraft } from '../../src/host/features/vault/note.ts'
import { Vault } from '../../src/host/features/vault/vault.ts'
import type { chatService } from '../../src/protocol/chat.ts'
import { type PermissionPrompt, permissionsService } from '../../src/protocol/permissions.ts'
import { runBori, startHost } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { writePack } from '../pet/packs.ts'
import { createBackupXml, createMmsXml } from '../phone/inbox-fixtures.ts'
import { isHookListenerReady, sendHook } from '../sessions/hook-command.ts'

const sandbox = await createSandbox()
afterAll(() => sandbox.close())

const env = { NODE_OPTIONS: '--max-old-space-size=128' }
const createNestedJson = (levels: number) => '['.repeat(levels) + ']'.repeat(levels)

function writeSandboxFile(name: string, content: string) {
  writeFileSync(join(sandbox.root, name), content)
  return join(sandbox.root, name)
}

/** Writes a sparse file at `path` that is too large for Node to read into one buffer. */
function writeHugeFile(path: string) {
  writeFileSync(path, 'text '.repeat(1000))
  truncateSync(path, 3 * 2 ** 30)
  return path
}

const practiceArgs = [
  'unsubscribe',
  '0801234567',
  '--my-number',
  '01000001234',
  '--line',
  'practice',
  '--text',
  '--flow',
]
const largeFile = writeHugeFile(join(sandbox.root, 'large.txt'))
const deepJsonFile = writeSandboxFile('deep.json', `{"start":${createNestedJson(200_000)}}`)
const deepPack = writePack(join(sandbox.root, 'pack'), { 'pet.json': `{"id":${createNestedJson(200_000)}}` })

test.each<[string, string[], RegExp]>([
  ['a message file', ['ads', 'scan', largeFile], /1 MB/],
  ['a flow', [...practiceArgs, largeFile], /over 1 MB/],
  ['a deep flow', [...practiceArgs, deepJsonFile], /is not a flow/],
  ['a pack', ['pets', 'add', largeFile], /32 MB/],
  ['a deep manifest', ['pets', 'add', deepPack], /pet.json is not valid/],
  ['an attachment', ['ask', 'hi', '--attach', largeFile], /20 MB/],
  ['a job', ['schedule', 'add', 'a'.repeat(4001)], /4,?000/],
])('%s over its limit is rejected without a stack trace, on a small heap', async (_, args, cause) => {
  const { code, stdout, stderr } = await runBori(sandbox, args, { env })
  expect(stderr).toMatch(cause)
  expect(stderr).not.toMatch(/^\s+at /m)
  expect([stdout, code === 1 || code === 2]).toEqual(['', true])
})

test('a backup is scanned on a heap smaller than the video in it', async () => {
  const video = createMmsXml({ text: '(광고)다라몰 무료거부 080-000-0101' }, 'QUJD'.repeat(40_000_000))
  const { stdout } = await runBori(
    sandbox,
    ['ads', 'scan', '--json', writeSandboxFile('sms.xml', createBackupXml([video]))],
    {
      env,
    },
  )
  expect(JSON.parse(stdout).targets).toMatchObject([{ number: '0800000101' }])
})

describe('settings.json', () => {
  const path = sandbox.paths.settings
  afterEach(() => {
    for (const file of [path, getLastGoodPath(sandbox.paths)]) rmSync(file, { force: true })
  })

  test.each(['utf-16', 'cp949'])('saved as %s is read, and saved in the same encoding', (encoding) => {
    const encodeSettings = (theme: string) => iconv.encode(`{"theme":"${theme}","chat":{"folder":"/문서"}}`, encoding)
    writeFileSync(path, encodeSettings('dark'))
    const settings = new LiveSettings(sandbox.paths)
    expect(settings.current).toMatchObject({ theme: 'dark', chat: { folder: '/문서' } })
    settings.set('theme', 'light')
    expect(readFileSync(path)).toEqual(encodeSettings('light'))
  })

  test('that is not text is reported, and not overwritten', () => {
    const bytes = Buffer.from([0x89, 0, 1, 2, 0xff])
    writeFileSync(path, bytes)
    expect(() => new LiveSettings(sandbox.paths).set('theme', 'light')).toThrow(/not saved as UTF-8/)
    expect(readFileSync(path)).toEqual(bytes)
  })

  test.each(['version', '__proto__.theme'])('rejects a setting named %s', (name) => {
    expect(() => new LiveSettings(sandbox.paths).set(name as never, 9)).toThrow(/no setting named/)
  })

  test('never exceeds the size limit, and reports rejected values in the user’s language', () => {
    writeFileSync(path, '{"language":"ko"}')
    const settings = new LiveSettings(sandbox.paths)
    expect(() => settings.set('theme', 7)).toThrow(/“theme”에는 7 대신/)
    settings.set('language', 'en')
    expect(() => settings.set('audio.stt.command', 'x'.repeat(2 ** 20))).toThrow(/past 1 MB/)
    expect(readFileSync(path, 'utf8').length).toBeLessThan(100)
  })

  test('with a byte order mark reads as a clean one', () => {
    writeFileSync(path, '\ufeff{\r\n"theme":"dark"\r\n}')
    expect(new LiveSettings(sandbox.paths).current.theme).toBe('dark')
  })

  test.each<[string, () => unknown, RegExp]>([
    ['is huge', () => writeHugeFile(path), /over 1 MB/],
    ['is a pipe', () => execFileSync('mkfifo', [path]), /not a file/],
    ['links to itself', () => symlinkSync(path, path), /link leads back/],
  ])('that %s is reported, and the defaults apply', (_, createFile, cause) => {
    createFile()
    const settings = new LiveSettings(sandbox.paths)
    expect([settings.current.theme, settings.state.issues[0]?.message]).toEqual(['auto', expect.stringMatching(cause)])
  })
})

test('a huge note is neither read nor added to', async () => {
  const directory = sandbox.createDirectory('vault')
  writeHugeFile(join(directory, 'Huge.md'))
  const vault = new Vault(() => ({ directory, isBuiltIn: true }))
  const draft = { title: 'Huge', body: 'more', tags: [], sources: [], mode: 'append' as const }
  await expect(vault.read('Huge')).rejects.toThrow(/over 20 MB/)
  await expect(vault.save(draft)).rejects.toThrow(/over 20 MB/)
  expect(() => applyDraft(`---\n${'a: b\n'.repeat(20_000)}---\n`, { ...draft, tags: ['a'] })).toThrow(/over 50,000/)
})

test('a request too large for a bubble is left to its terminal, or denied, and the next is shown', async () => {
  await runBori(sandbox, ['connect'])
  const { page } = await startHost(sandbox, { env })
  const shown: PermissionPrompt[] = []
  const permissions = page.getService<typeof permissionsService>(permissionsService.name)
  await new Promise<void>((resolve) =>
    permissions.watch(({ head }) => {
      if (head) shown.push(head)
      resolve()
    }),
  )
  await waitUntil('the listener', () => isHookListenerReady(sandbox))
  const requestPermission = (tool_name: string, tool_input: object) =>
    sendHook(sandbox, 'PermissionRequest', { session_id: 'a', cwd: sandbox.root, tool_name, tool_input })
  const manyLines = { file_path: join(sandbox.root, 'new.txt'), content: 'a\n'.repeat(20_001) }
  const requests: [string, object][] = [
    ['Bash', { command: 'a'.repeat(1_000_001) }],
    ['Bash', { command: 'a'.repeat(33 * 2 ** 20) }],
    ['Bash', { command: '\u200b'.repeat(20_001) }],
    ['Write', manyLines],
    ['Other', { lists: Array(100).fill(JSON.parse(createNestedJson(2000))) }],
  ]
  for (const request of requests)
    expect(await requestPermission(...request)).toEqual({ code: 0, stdout: '', stderr: '' })

  sandbox.model.script = ({ results }) =>
    results.length > 0 ? 'Done' : { tools: [{ name: 'Write', input: manyLines }] }
  await page.getService<typeof chatService>('chat').call('send', { text: 'write' })
  const result = await waitUntil('the denial', () => sandbox.model.turns.at(-1)?.results[0])
  expect(result).toEqual({ isError: true, text: expect.stringContaining('too large to show') })

  void requestPermission('Bash', { command: 'ls' })
  expect(await waitUntil('a bubble', () => shown[0])).toMatchObject({ preview: { command: 'ls' } })
})
