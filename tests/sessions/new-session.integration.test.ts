import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { openInTerminal } from '../../src/session/open-terminal.ts'
import { selectRecentProjects } from '../../src/session/recent-projects.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

function createProgram(name: string, script: string) {
  const path = join(sandbox.createDirectory('bin'), name)
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return path
}

/** Resolves once the agent has run in the project directory. */
async function launchAgent(platform: NodeJS.Platform, variables = {}) {
  const directory = sandbox.createDirectory(`내 가게 '$(exit)"`)
  const environment = { PATH: `${sandbox.createDirectory('bin')}:/bin`, ...variables }
  const program = createProgram('my agent', ': >started')
  await openInTerminal({ program, directory, environment, platform, scriptDirectory: sandbox.createDirectory('run') })
  await expect.poll(() => existsSync(join(directory, 'started'))).toBe(true)
}

test('$TERMINAL runs the agent in the project, even from another working directory', async () => {
  createProgram('my-terminal', '[ "$1" = -e ] && shift && cd / && exec "$@"')
  await launchAgent('linux', { TERMINAL: 'my-terminal' })
})

test('on macOS a script that deletes itself is opened', async () => {
  createProgram('open', 'cd / && exec "$1"')
  await launchAgent('darwin')
  expect(readdirSync(join(sandbox.root, 'run'))).toEqual([])
})

test('on Windows the program reaches PowerShell as a variable', async () => {
  createProgram('powershell.exe', `echo "$4" >'${sandbox.root}/script'; exec "$BORI_PROGRAM"`)
  await launchAgent('win32')
  expect(readFileSync(join(sandbox.root, 'script'), 'utf8')).not.toContain('my agent')
})

test('a terminal that fails or is missing is reported', async () => {
  createProgram('my-terminal', 'exit 3')
  await expect(launchAgent('linux', { TERMINAL: 'my-terminal' })).rejects.toThrow(/my-terminal .*exit 3/)
  await expect(launchAgent('linux', { PATH: sandbox.root })).rejects.toThrow('no terminal program')
})

test('recent projects are existing directories, each once and newest first', async () => {
  const [shop, blog] = [sandbox.createDirectory('shop'), sandbox.createDirectory('blog')]
  const candidates = [shop, blog, join(sandbox.root, 'deleted'), shop].map((directory, activeAt) => ({
    directory,
    activeAt,
  }))
  expect(await selectRecentProjects(candidates)).toEqual([candidates[3], candidates[1]])
})
