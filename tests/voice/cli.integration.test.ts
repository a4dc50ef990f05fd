import { once } from 'node:events'
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { spawn as spawnTerminal } from 'node-pty'
import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest'
import type { chatService } from '../../src/protocol/chat.ts'
import type { SynthesizedUtterance, voiceService } from '../../src/protocol/voice.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { findCatalogModel } from '../../src/voice/models/catalog.ts'
import { boriScriptPath, runBori, spawnBori, startHost } from '../kit/bori.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { echoScript, type ModelScript } from '../kit/scripted-model.ts'
import { startModelHub } from './hub.ts'
import { ensureTestModel, installTestModels, synthesizeTestSpeech, writeTestSpeeds } from './models.ts'

let sandbox: Sandbox
let script: ModelScript
let requestWav: Buffer

beforeAll(async () => {
  const engine = new SpeechEngine()
  requestWav = encodeWav(await synthesizeTestSpeech(engine, 'Please open the window and water the garden.', 'en'))
  await Promise.all([engine[Symbol.asyncDispose](), ensureTestModel('whisper-base'), ensureTestModel('piper-ljspeech')])
}, 900_000)

beforeEach(async () => {
  script = echoScript
  sandbox = await createSandbox((turn) => script(turn))
  writeFileSync(join(sandbox.root, 'request.wav'), requestWav)
})

afterEach(() => sandbox.close())

const runCli = (...args: string[]) => runBori(sandbox, args)
const readAudioSettings = () => JSON.parse(readFileSync(sandbox.paths.settings, 'utf8')).audio

/**
 * Installs a fake `afplay` that logs each file path, since no audio device is available. Returns a reader for the log.
 */
function installFakePlayer() {
  const logPath = join(sandbox.root, 'played.txt')
  writeFileSync(logPath, '')
  writeFileSync(join(sandbox.createDirectory('bin'), 'afplay'), `#!/bin/sh\necho "$1" >> '${logPath}'\n`, {
    mode: 0o755,
  })
  return () => readFileSync(logPath, 'utf8').split('\n').filter(Boolean)
}

/** Starts a hub that serves the Piper voice and rejects the two higher-ranked voices. */
async function startPiperOnlyHub() {
  const { repository, subdirectory, files } = findCatalogModel('piper-ljspeech')!
  const { directory } = await ensureTestModel('piper-ljspeech')
  const hubFiles = Object.fromEntries(
    files.map((name) => [`${subdirectory}/${name}`, readFileSync(join(directory, name))]),
  )
  const hub = await startModelHub({ [repository]: hubFiles })
  sandbox.onClose(hub.close)
  sandbox.env.HF_ENDPOINT = hub.url
  return hub
}

test('bori transcribe recovers the text of a file written by bori say', async () => {
  await installTestModels(sandbox.paths.cache, 'whisper-base', 'kokoro')
  expect(await runCli('say', 'The garden needs water.', '--out', '말 1.wav')).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  })
  expect(await runCli('transcribe', '말 1.wav')).toEqual({ code: 0, stdout: 'The garden needs water.\n', stderr: '' })
  writeFileSync(join(sandbox.root, 'quiet.wav'), encodeWav({ samples: new Float32Array(8000), sampleRate: 8000 }))
  expect(await runCli('transcribe', 'quiet.wav')).toEqual({ code: 0, stdout: '', stderr: 'No speech was heard.\n' })
})

test('setup times the model, and setup and doctor show each use with its model and figure', async () => {
  await installTestModels(sandbox.paths.cache, 'whisper-base')
  const { speed } = JSON.parse((await runCli('setup', 'audio', '--measure', '--json')).stdout)
  const stored = JSON.parse(readFileSync(join(sandbox.paths.cache, 'speech-speed.json'), 'utf8'))
  expect(stored).toMatchObject({ version: 1, processor: speed.processor })
  expect(speed.calls).toMatchObject({ name: 'Whisper base', realTimeFactor: stored.speeds['whisper-base'].calls })
  expect(speed.dictation.realTimeFactor).toBeGreaterThan(0)

  await installTestModels(sandbox.paths.cache, 'whisper-small')
  writeTestSpeeds(sandbox.paths.cache, { 'whisper-small': 0.4, 'whisper-base': 0.15 })
  sandbox.writeSettings({ audio: { stt: { model: 'whisper-small' } } })
  expect((await runCli('setup', 'audio', '--status')).stdout).toMatch(
    /✓ Dictation: Whisper small takes 0\.40×.*\n✓ Calls: Whisper base takes 0\.15×/,
  )
  writeTestSpeeds(sandbox.paths.cache, { 'whisper-small': 2, 'whisper-base': 0.7 })
  expect(JSON.parse((await runCli('doctor', '--json')).stdout)).toContainEqual({
    name: 'speech-for-calls',
    ok: false,
    detail: expect.stringMatching(/^Whisper base takes 0\.70×.*will not dial/),
    fix: expect.stringContaining('Download Whisper tiny'),
  })
}, 300_000)

test('bori transcribe passes --hint to the provider', async () => {
  const program = '#!/bin/sh\necho "$@" > "$(dirname "$1")/audio.srt"\n'
  writeFileSync(join(sandbox.createDirectory('bin'), 'whisper'), program, { mode: 0o755 })
  sandbox.writeSettings({ audio: { stt: { provider: 'local-whisper' } } })
  const { stdout } = await runCli('transcribe', 'request.wav', '--hint', 'Bori, garden')
  expect(stdout).toContain('--initial_prompt=Bori garden')
})

test('invalid arguments and missing providers produce a one-line error with a remediation', async () => {
  const createFailureMatcher = (code: number, stderrPattern: RegExp) => ({
    code,
    stdout: '',
    stderr: expect.stringMatching(stderrPattern),
  })
  expect(await runCli('transcribe')).toEqual(createFailureMatcher(2, /^Name one sound file/))
  expect(await runCli('transcribe', 'absent.wav')).toEqual(createFailureMatcher(1, /^There is no file at .*absent.wav/))
  expect(await runCli('transcribe', 'request.wav')).toEqual(
    createFailureMatcher(1, /^No model is installed\. .*bori setup audio.*\n$/),
  )
  expect(await runCli('say', 'Hello', '--out', 'a.mp3')).toEqual(createFailureMatcher(2, /writes WAV/))
  expect(await runCli('say', 'Hello', '--out', 'absent/a.wav')).toEqual(
    createFailureMatcher(1, /could not be written \(ENOENT\)/),
  )
  expect(await runCli('setup', 'audio', '--model', 'wisper')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Choose from whisper'),
  })
  expect(await runCli('ask', '/voice')).toEqual(createFailureMatcher(1, /needs Bori’s window/))
  const checks = JSON.parse((await runCli('doctor', '--json')).stdout)
  expect(checks).toContainEqual({
    name: 'speech-to-text',
    ok: false,
    detail: 'No model is installed.',
    fix: expect.stringContaining('bori setup audio'),
  })
})

test("bori say uses an MCP server from Claude Code's configuration", async () => {
  const args = [
    join(import.meta.dirname, 'mcp-voice.js'),
    ...['request.wav', 'call.json'].map((name) => join(sandbox.root, name)),
  ]
  writeFileSync(
    sandbox.paths.claudeState,
    JSON.stringify({ mcpServers: { voices: { command: process.execPath, args } } }),
  )
  sandbox.writeSettings({ audio: { tts: { provider: 'mcp', mcp: { server: 'voices', tool: 'as_audio' } } } })
  expect((await runCli('say', 'Hello', '--out', 'out.wav')).code).toBe(0)
  expect(statSync(join(sandbox.root, 'out.wav')).size).toBe(requestWav.length)
})

test('setup falls back to the next voice when the hub rejects a download, and a second setup attaches to it', async () => {
  const hub = await startPiperOnlyHub()
  const listPlayedFiles = installFakePlayer()
  await installTestModels(sandbox.paths.cache, 'whisper-base')
  await startHost(sandbox)
  let release = () => {}
  const released = new Promise<void>((resolve) => {
    release = resolve
  })
  hub.send = (response, bytes) => released.then(() => response.end(bytes))
  const first = spawnBori(sandbox, ['setup', 'audio', '--yes'])
  await expect.poll(() => hub.requests).toHaveLength(1)
  const second = spawnBori(sandbox, ['setup', 'audio', '--voice', 'piper-ljspeech'])
  await expect.poll(() => second.output.stderr).toContain('already downloading')
  release()

  const { code, stdout, stderr } = await first.finished
  expect(stderr).toMatch(/does not give out Supertonic 3.*Trying Kokoro.*Trying Piper.*Piper LJSpeech: 50%/s)
  expect(stdout).toContain('✓ English voice: Piper LJSpeech')
  expect([code, (await second.finished).code]).toEqual([0, 0])
  expect(hub.requests).toHaveLength(2)
  expect((await runCli('say', 'Hello')).code).toBe(0)
  expect(statSync(listPlayedFiles()[0]!).size).toBeGreaterThan(5000)
})

test('setup prompts on a TTY, and neither echoes the API key nor writes it to the settings', async () => {
  const terminal = spawnTerminal(process.execPath, [boriScriptPath, 'setup', 'audio'], { env: sandbox.env, cols: 200 })
  let screen = ''
  terminal.onData((text) => {
    screen += text
  })
  const exited = new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve(exitCode)))
  const dialogue = [
    [/listen\?.*Number \[1\]/s, '4'],
    [/OpenAI key \(not shown/, 'sk-kept-secret'],
    [/speak\?.*Number \[1\]/s, 'espeak-ng'],
    [/aloud\?/, 'y'],
  ] as const
  for (const [question, answer] of dialogue) {
    await expect.poll(() => screen).toMatch(question)
    terminal.write(`${answer}\r`)
  }
  expect(await exited).toBe(0)
  expect(readAudioSettings()).toEqual({ stt: { provider: 'openai' }, tts: { provider: 'espeak-ng', autoSpeak: true } })
  expect(screen).not.toContain('sk-kept')
  const keysPath = join(sandbox.paths.home, 'audio-keys.json')
  expect(JSON.parse(readFileSync(keysPath, 'utf8'))).toEqual({ version: 1, openai: 'sk-kept-secret' })
  expect(statSync(keysPath).mode & 0o777).toBe(0o600)
})

test('a reply is spoken while it streams, without its code, and a synthesis error does not fail the turn', async () => {
  const listPlayedFiles = installFakePlayer()
  const { page } = await startHost(sandbox)
  const utterances: SynthesizedUtterance[] = []
  page.getService<typeof voiceService>('voice').on('synthesized', (event) => utterances.push(event))
  await page.getService<typeof chatService>('chat').call('send', { text: '/tts' })
  expect(readAudioSettings().tts.autoSpeak).toBe(true)

  const streamGate = new EventTarget()
  script = () => ({
    text: 'Here it is.\n```sh\nrm -rf build\n```\n다 끝났어요. Bye',
    holdUntil: once(streamGate, 'end'),
  })
  const askResult = runCli('ask', 'Clean up')
  await expect.poll(listPlayedFiles).toHaveLength(2)
  streamGate.dispatchEvent(new Event('end'))
  expect((await askResult).code).toBe(0)
  await expect.poll(listPlayedFiles).toHaveLength(3)
  await expect.poll(() => utterances.map(({ file }) => file)).toEqual(listPlayedFiles())
  expect(utterances).toMatchObject([
    { text: 'Here it is.', language: 'en' },
    { text: '다 끝났어요.', language: 'ko' },
    { text: 'Bye', language: 'en' },
  ])

  script = echoScript
  sandbox.writeSettings({ audio: { tts: { autoSpeak: true, provider: 'command', command: 'false {out}' } } })
  expect(await runCli('ask', 'Again')).toMatchObject({ code: 0, stdout: 'echo: Again\n' })
  await expect
    .poll(() => existsSync(sandbox.paths.log) && readFileSync(sandbox.paths.log, 'utf8'))
    .toMatch(/narrate reply \{"error":"false failed/)
})

test("Claude's tools report why they are inactive, and work without a restart once a provider is installed", async () => {
  const listPlayedFiles = installFakePlayer()
  const allow = { permissions: { allow: ['mcp__bori__transcribe_audio'] } }
  writeFileSync(join(sandbox.paths.claudeConfig, 'settings.json'), JSON.stringify(allow))
  let tools: { name: string; description: string }[] = []
  script = (turn) => {
    if (turn.body.tools?.length) tools = turn.body.tools
    return echoScript(turn)
  }
  await startHost(sandbox)
  const transcribe = `tool: mcp__bori__transcribe_audio ${JSON.stringify({ path: join(sandbox.root, 'request.wav') })}`
  expect((await runCli('ask', transcribe)).stdout).toContain('No model is installed.')
  expect(tools.find(({ name }) => name.endsWith('transcribe_audio'))?.description).toMatch(/Inactive.*No model/)

  await installTestModels(sandbox.paths.cache, 'whisper-base')
  expect((await runCli('ask', transcribe)).stdout).toMatch(/water the garden/)
  const { stdout } = await runCli('ask', 'tool: mcp__bori__text_to_speech {"text": "Hello", "play": true}')
  expect(stdout).toContain(JSON.stringify({ file: listPlayedFiles()[0], played: true }))
})
