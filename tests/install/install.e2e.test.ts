import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, globSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { getPackagePath } from '../../src/platform/paths.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'
import { getRuntimePackages } from '../../src/voice/runtime/packages.ts'
import { runBori } from '../kit/bori.ts'
import { testCacheDirectory } from '../kit/cache.ts'
import { startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { installTestModels } from '../voice/models.ts'

const execFileAsync = promisify(execFile)

// npm gets the user's own configuration, without what `npm test` adds for this project.
const npmEnvironment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name)))
const runNpm = (cwd: string, ...args: string[]) =>
  execFileAsync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env: npmEnvironment })

let sandbox: Sandbox
let prefix: string
let program: string
let desktop: TestDesktop
const runInstalledBori = (...args: string[]) => runBori(sandbox, args, { program })

beforeAll(async () => {
  sandbox = await createSandbox()
  prefix = sandbox.createDirectory('installed 보리')
  program = join(prefix, 'node_modules', '.bin', 'bori')
  // npm installs a git address by cloning, building and packing it, and then installing that tarball. Doing the two
  // halves separately covers both a git address and a tarball with one build.
  const { stdout: commit } = await execFileAsync('git', ['rev-parse', 'HEAD'], { cwd: getPackagePath() })
  const packDirectory = sandbox.createDirectory('packed')
  await runNpm(packDirectory, 'pack', `git+${pathToFileURL(getPackagePath()).href.replace(/\/$/, '')}#${commit.trim()}`)
  writeFileSync(join(prefix, 'package.json'), '{}')
  await runNpm(prefix, 'install', join(packDirectory, readdirSync(packDirectory)[0]!))
  sandbox.writeSettings({ startAtLogin: true })
  await execFileAsync(program, ['connect'], { env: sandbox.env, cwd: sandbox.root })
  desktop = await startDesktop(sandbox, { program })
}, 600_000)

afterAll(() => sandbox.close())

/** Starts a loopback npm registry that serves the real runtime tarballs and requires the token in `~/.npmrc`. */
async function startRegistry() {
  const directory = join(testCacheDirectory, 'tarballs')
  mkdirSync(directory, { recursive: true })
  for (const { name, version } of [...getRuntimePackages('onnxruntime-node'), ...getRuntimePackages('phonemizer')]) {
    if (!existsSync(join(directory, `${name}-${version}.tgz`))) await runNpm(directory, 'pack', `${name}@${version}`)
  }
  const registry = { isCorrupt: false }
  const server = createServer(({ url = '', headers }, response) => {
    if (headers.authorization !== 'Bearer registry-token') return response.writeHead(401).end()
    const tarball = readFileSync(join(directory, basename(url)))
    return response.end(registry.isCorrupt ? tarball.reverse() : tarball)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  sandbox.onClose(() => server.close())
  const address = `//127.0.0.1:${(server.address() as AddressInfo).port}/npm/`
  writeFileSync(join(sandbox.env.HOME!, '.npmrc'), `registry=http:${address}\n${address}:_authToken=registry-token\n`)
  return registry
}

test('the last commit installs in under 100 MB without NW.js, runs the pet and chats', async () => {
  const { stdout } = await execFileAsync('du', ['-sk', '--exclude=nwjs*', 'node_modules'], { cwd: prefix })
  expect(Number.parseInt(stdout, 10) * 1024).toBeLessThan(100e6)
  await desktop.waitUntilPetShown()
  expect((await runInstalledBori('ask', 'hello')).stdout).toBe('echo: hello\n')
  await (await desktop.openPanel()).getByText('echo: hello').waitFor()
})

test('models from the release work after the runtime download, from the page or the command', {
  timeout: 900_000,
}, async () => {
  const registry = await startRegistry()
  const needsSetup = { code: 1, stderr: expect.stringMatching(/speech engine .*`bori setup audio`/) }
  await installTestModels(sandbox.paths.cache, 'whisper-base')
  writeFileSync(join(sandbox.root, 'speech.wav'), encodeWav({ samples: new Float32Array(800), sampleRate: 8000 }))
  expect(await runInstalledBori('transcribe', 'speech.wav')).toMatchObject(needsSetup)
  const panel = await desktop.openPanel()
  await panel.getByRole('button', { name: 'Talk', exact: true }).click()
  await panel.getByRole('button', { name: 'Download: Speech engine' }).click()
  await panel.getByText('In use').waitFor({ timeout: 120_000 })
  const runtimeRoot = join(sandbox.paths.cache, 'runtimes')
  expect(globSync('**/*.node', { cwd: runtimeRoot })).toEqual([
    expect.stringContaining(`/${process.platform}/${process.arch}/`),
  ])

  // espeak-ng is on PATH, and must not silently replace the installed voice.
  await installTestModels(sandbox.paths.cache, 'piper-ljspeech')
  const runSay = () => runInstalledBori('say', 'Please open the window.', '--out', 'speech.wav')
  expect(await runSay()).toMatchObject(needsSetup)
  expect(JSON.parse((await runInstalledBori('doctor', '--json')).stdout)).toContainEqual(
    expect.objectContaining({ name: 'text-to-speech-en', ok: false, fix: expect.stringContaining('bori setup audio') }),
  )
  registry.isCorrupt = true
  expect(await runInstalledBori('setup', 'audio')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('checksum'),
  })
  registry.isCorrupt = false
  expect(await runInstalledBori('setup', 'audio')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Speech engine: \d+%/),
  })
  expect(await runSay()).toMatchObject({ code: 0 })
  expect((await runInstalledBori('transcribe', 'speech.wav')).stdout).toMatch(/the window/)
  expect(readdirSync(runtimeRoot)).toHaveLength(2)
})

test('it uninstalls completely', async () => {
  const loginItem = join(sandbox.env.HOME!, '.config', 'autostart', 'bori.desktop')
  await expect.poll(() => existsSync(loginItem)).toBe(true)
  expect(await runInstalledBori('uninstall')).toMatchObject({ code: 0 })
  expect(await desktop.bori.finished).toMatchObject({ code: 0 })
  expect(existsSync(loginItem)).toBe(false)
  expect(readdirSync(sandbox.paths.claudeConfig, { recursive: true }).join()).not.toContain('hooks.json')
})
