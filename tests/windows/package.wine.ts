import { execFile } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, expect, test } from 'vitest'
import { getPackagePath } from '../../src/platform/paths.ts'
import { createWindowsSandbox, startWindowsDesktop } from './kit/sandbox.ts'

const sandbox = await createWindowsSandbox()
afterAll(() => sandbox.close())

test('the packaged app opens without Node on PATH, chats, and quits by its own command', {
  timeout: 900_000,
}, async () => {
  const args = ['scripts/package/main.ts', 'win32-x64', '--test-runtime']
  await promisify(execFile)(process.execPath, args, { cwd: getPackagePath() })
  const directory = join(sandbox.home, '보리 앱')
  cpSync(getPackagePath('out', 'bori-win32-x64'), directory, { recursive: true })
  const variables = { BORI_NW: undefined, WINEPATH: undefined }
  const runCommand = (...commandArgs: string[]) =>
    sandbox.spawnProgram(
      'cmd',
      ['/c', sandbox.toWindowsPath(join(directory, 'bin/bori.cmd')), ...commandArgs],
      variables,
    ).finished

  const desktop = await startWindowsDesktop(
    sandbox,
    () => sandbox.spawnProgram(join(directory, 'Bori.exe'), [], variables),
    join(sandbox.home, 'AppData/Local/bori/User Data'),
  )
  await desktop.waitUntilPetShown()
  expect(await runCommand('ask', '안녕')).toMatchObject({ code: 0, stdout: 'echo: 안녕\n' })
  await runCommand('start')
  await (await desktop.getPage('panel')).getByText('echo: 안녕').waitFor()
  expect(await runCommand('quit')).toMatchObject({ code: 0 })
  await expect.poll(sandbox.listBoriCommands).toEqual([])
})
