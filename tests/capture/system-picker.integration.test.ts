import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { runSystemPicker } from '../../src/host/features/capture/system-picker.ts'
import { createTestSandbox } from '../chat/harness.ts'

/** Stubs the macOS and Wayland programs, which cannot run here. Each records its arguments. */
async function createStubs() {
  const sandbox = await createTestSandbox()
  const directory = sandbox.createDirectory('stubs')
  vi.stubEnv('PATH', directory)
  onTestFinished(() => void vi.unstubAllEnvs())
  const log = join(directory, 'arguments')
  const stub = (name, script) =>
    writeFileSync(join(directory, name), `#!/bin/sh\nfor last; do :; done\necho "$*" > '${log}'\n${script}\n`, {
      mode: 0o755,
    })
  return { stub, readArguments: () => readFileSync(log, 'utf8').trim().split(' ') }
}

test('on macOS a missing permission is explained, a cancelled pick gives nothing, and no file is left', async () => {
  const { stub, readArguments } = await createStubs()
  stub('osascript', 'echo false')
  await expect(runSystemPicker('darwin')).rejects.toMatchObject({
    code: 'screen_permission',
    message: expect.stringContaining('Screen Recording'),
  })
  stub('osascript', 'echo true')
  stub('screencapture', 'exit 1')
  expect(await runSystemPicker('darwin')).toBeUndefined()
  stub('screencapture', 'printf PNG > "$last"')
  expect(String(await runSystemPicker('darwin'))).toBe('PNG')
  expect(readArguments()[0]).toBe('-i')
  expect(existsSync(dirname(readArguments().at(-1)!))).toBe(false)
})

test('under Wayland the first installed picker is used, and the message names them if there is none', async () => {
  const { stub } = await createStubs()
  await expect(runSystemPicker('linux')).rejects.toThrow(/spectacle, gnome-screenshot or grimshot/)
  stub('gnome-screenshot', 'printf PNG > "$last"')
  expect(String(await runSystemPicker('linux'))).toBe('PNG')
})
