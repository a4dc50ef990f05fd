import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import which from 'which'
import { WebSocketServer } from 'ws'
import { voiceSettingsSchema } from '../../src/protocol/settings/voice.ts'
import { getDurationSeconds, getLevelDb, type PcmAudio, resampleAudio } from '../../src/voice/audio/pcm-audio.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'
import { parseFirstMicrophone } from '../../src/voice/providers/devices.ts'
import { OpenaiClient } from '../../src/voice/providers/openai.ts'
import { synthesizeRealtime } from '../../src/voice/providers/openai-realtime.ts'
import { runProviderProgram } from '../../src/voice/providers/provider.ts'
import { SpeechService } from '../../src/voice/speech-service.ts'
import { ensureTestModel, installTestModels, synthesizeTestSpeech } from './models.ts'
import { startProxy } from './proxy.ts'

const root = mkdtempSync(join(tmpdir(), 'bori-providers-'))
const [bin, cache] = [join(root, 'bin'), join(root, 'cache')]
const [wavPath, callFile] = [join(root, 'a.wav'), join(root, 'call.json')]
const mcpServerConfig = {
  command: process.execPath,
  args: [join(import.meta.dirname, 'mcp-voice.js'), wavPath, callFile],
}
const SPECIAL_CHARACTER_TEXT = `--help "$(touch pwned)"; it's 100% {out} 안녕`

let settings: object
let environment: Record<string, string>
let speechAudio: PcmAudio
const speech = new SpeechService({
  paths: { cache },
  getSettings: () => voiceSettingsSchema.parse(settings),
  getEnvironment: () => environment ?? {},
  getOpenaiKey: () => undefined,
  findMcpServer: (name) => (name === 'voices' ? mcpServerConfig : undefined),
})

beforeAll(async () => {
  speechAudio = await synthesizeTestSpeech(speech.engine, 'Please open the window and water the garden.', 'en')
  await Promise.all([ensureTestModel('whisper-base'), ensureTestModel('piper-ljspeech')])
  writeFileSync(wavPath, encodeWav(speechAudio))
}, 900_000)

beforeEach(() => {
  for (const path of [bin, cache, callFile]) rmSync(path, { recursive: true, force: true })
  mkdirSync(bin)
  settings = {}
  environment = { PATH: bin }
})

afterAll(async () => {
  await speech[Symbol.asyncDispose]()
  rmSync(root, { recursive: true })
})

/**
 * Installs a fake executable `name` that writes its arguments, stdin and environment to `callFile`, then runs `body`.
 */
function installFakeProgram(name: string, body: string) {
  const prelude = `const fs = require('fs'), args = process.argv.slice(2), input = fs.readFileSync(0, 'utf8')
    const after = (option) => args.find((a) => a.startsWith(option + '='))?.slice(option.length + 1) ?? args[args.indexOf(option) + 1]
    const sound = fs.readFileSync(${JSON.stringify(wavPath)})
    fs.writeFileSync(${JSON.stringify(callFile)}, JSON.stringify({ args, input, env: process.env }))`
  writeFileSync(join(bin, name), `#!${process.execPath}\n${prelude};\n${body}`, { mode: 0o755 })
}

const readLastCall = () => JSON.parse(readFileSync(callFile, 'utf8'))
const linkRealProgram = (name: string) => symlinkSync(which.sync(name), join(bin, name))

async function startFakeOpenai() {
  const requests: { url?: string; key?: string; body: Response }[] = []
  const server = createServer(async (request, response) => {
    const { url, headers } = request
    const body = new Response(await buffer(request), { headers: { 'content-type': headers['content-type']! } })
    requests.push({ url, key: headers.authorization, body })
    if (headers.authorization === 'Bearer right')
      response.end(url!.endsWith('speech') ? encodeWav(speechAudio) : '{"text":"hi"}')
    else response.writeHead(401).end(JSON.stringify({ error: { message: `Incorrect key: ${headers.authorization}` } }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  environment.OPENAI_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  environment.OPENAI_API_KEY = 'right'
  return requests
}

describe('auto', () => {
  test('never selects a remote provider', async () => {
    const requests = await startFakeOpenai()
    installFakeProgram('edge-tts', '')
    expect(speech.getReport()).toMatchObject({ stt: { ok: false }, tts: { ok: false } })
    await expect(speech.transcribe(speechAudio)).rejects.toThrow(/No model is installed.*bori setup audio/)
    await expect(speech.synthesizeOrPlay('Hello')).rejects.toMatchObject({ code: 'no_backend' })
    expect(requests).toEqual([])
    expect(existsSync(callFile)).toBe(false)
  })

  test('uses a provider as soon as it is installed, and selects one per language', async () => {
    await installTestModels(cache, 'piper-ljspeech', 'whisper-base')
    expect(speech.getReport().voices).toMatchObject({
      en: { ok: true },
      ko: { ok: false, detail: expect.stringContaining('Korean') },
    })
    linkRealProgram('espeak-ng')
    expect(speech.getReport().voices.ko.detail).toContain('espeak-ng')
    expect(getLevelDb((await speech.synthesize('번호는 010-0000-1234예요.')).samples)).toBeGreaterThan(-35)
    const audio = await speech.synthesize('Good morning. The weather is lovely today. Thank you very much.')
    // Piper's output is nondeterministic.
    expect(await speech.transcribe(audio)).toMatch(/morning|weather|today|thank/i)
  })
})

test.each([
  [{ stt: { provider: 'off' } }, 'stt', /turned off/],
  [{ stt: { model: 'whisper-small' } }, 'stt', /Whisper small is not installed/],
  [{ stt: { model: root } }, 'stt', /nor a folder that holds one/],
  [{ stt: { provider: 'command', command: 'cat' } }, 'stt', /where the recording goes/],
  [{ stt: { provider: 'openai' } }, 'stt', /no OpenAI key/],
  [{ tts: { enabled: false } }, 'tts', /turned off/],
  [{ tts: { provider: 'command', command: 'sh -c "say {text}"' } }, 'tts', /shell/],
  [{ tts: { provider: 'mcp', mcp: { server: 'absent', tool: 'speak' } } }, 'tts', /no MCP server named absent/],
  [{ player: 'mpv' }, 'player', /mpv is not on PATH/],
] as const)('the report has a reason and a remediation for %j', (overrides, capability, detail) => {
  settings = overrides
  const status = speech.getReport()[capability]
  expect(status).toEqual({ ok: false, detail: expect.stringMatching(detail), fix: expect.stringMatching(/\w/) })
})

describe('transcription', () => {
  const subtitles = JSON.stringify(
    '1\n00:00:00,000 --> 00:00:02,000\n번호는\n\n2\n00:00:02,000 --> 00:00:03,000\n1234\n\n',
  )

  test.each([
    ['whisper', `after('--output_dir') + '/audio.srt'`, ['--model=small', '--initial_prompt=보리']],
    ['faster-whisper', `after('--output')`, ['--model_size_or_path=small', '--initial_prompt=보리']],
    [
      'mlx_whisper',
      `after('--output-dir') + '/audio.srt'`,
      ['--model=mlx-community/whisper-large-v3-turbo', '--initial-prompt=보리'],
    ],
  ])('%s is found on PATH and given the hint', async (name, output, options) => {
    installFakeProgram(name, `fs.writeFileSync(${output}, ${subtitles})`)
    settings = { stt: { vocabulary: ['보리'], language: 'ko' } }
    expect(await speech.transcribe(speechAudio)).toBe('번호는 1234')
    expect(readLastCall().args).toEqual(expect.arrayContaining([...options, '--language=ko']))
  })

  test('a command gets a 16 kHz file, is not run for silence, and has its stderr reported', async () => {
    installFakeProgram('hear', 'console.log(fs.readFileSync(args[1]).readUInt32LE(24))')
    settings = { stt: { provider: 'command', command: 'hear --file {path}' } }
    expect(await speech.transcribe(speechAudio)).toBe('16000')
    expect(existsSync(readLastCall().args[1])).toBe(false)
    expect(await speech.transcribe({ samples: new Float32Array(16_000), sampleRate: 16_000 })).toBe('')
    installFakeProgram('hear', 'console.error("no licence"); process.exit(3)')
    await expect(speech.transcribe(speechAudio)).rejects.toThrow('hear failed (no licence)')
  })
})

test('an OpenAI-compatible service transcribes and synthesizes when selected, and its errors omit the API key', async () => {
  const requests = await startFakeOpenai()
  settings = { stt: { provider: 'openai' }, tts: { provider: 'openai', voice: 'sage' } }
  expect(await speech.transcribe(speechAudio, { vocabulary: ['Bori'] })).toBe('hi')
  expect(getDurationSeconds(await speech.synthesize(SPECIAL_CHARACTER_TEXT))).toBe(getDurationSeconds(speechAudio))
  expect(requests.map(({ url }) => url)).toEqual(['/v1/audio/transcriptions', '/v1/audio/speech'])
  expect(Object.fromEntries(await requests[0]!.body.formData())).toMatchObject({ model: 'whisper-1', prompt: 'Bori' })
  expect(await requests[1]!.body.json()).toMatchObject({ input: SPECIAL_CHARACTER_TEXT, voice: 'sage' })
  environment.OPENAI_API_KEY = 'sk-wrong'
  await expect(speech.synthesizeOrPlay('Hello')).rejects.toThrow('HTTP 401 Incorrect key: Bearer …')
})

test.each(['auto', 'whisper-1'])(
  'with the model %s, the official OpenAI API receives a supported model',
  async (model) => {
    const forms: FormData[] = []
    vi.spyOn(globalThis, 'fetch').mockImplementation(async (_, request) => {
      forms.push(request!.body as FormData)
      return Response.json({ text: 'hi' })
    })
    onTestFinished(() => void vi.restoreAllMocks())
    environment.OPENAI_API_KEY = 'right'
    settings = { stt: { provider: 'openai', language: 'ko', model } }
    expect(await speech.transcribe(speechAudio)).toBe('hi')
    expect(Object.fromEntries(forms[0]!)).toEqual({
      file: expect.any(Blob),
      model: 'gpt-transcribe',
      'languages[]': 'ko',
    })
  },
)

test('the Realtime API synthesizes each sentence, and an error, incomplete response or closed socket rejects', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  await once(server, 'listening')
  onTestFinished(() => server.close())
  const requestLog: string[] = []
  server.on('connection', (socket, { url, headers }) => {
    const send = (event: object) => socket.send(JSON.stringify(event))
    send({ type: 'session.created' })
    socket.on('message', (data) => {
      const { input, audio } = JSON.parse(String(data)).response
      const { text } = input[0].content[0]
      requestLog.push(`${url} ${headers.authorization} ${audio.output.voice.id ?? `'${audio.output.voice}'`} ${text}`)
      if (text === 'Close') return socket.close()
      if (text === 'Refuse') return send({ type: 'error', error: { message: 'Incorrect key: secret' } })
      send({ type: 'response.output_audio_transcript.delta', delta: text })
      send({ type: 'response.output_audio.delta', delta: Buffer.alloc(48_000).toString('base64') })
      const incompleteResponse = { status: 'incomplete', status_details: { reason: 'content_filter' } }
      send({
        type: 'response.done',
        response: text === 'Cut' ? incompleteResponse : { status: 'completed', status_details: null },
      })
    })
  })
  const openai = new OpenaiClient(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, 'secret')
  const speak = (text: string, voice?: string) =>
    openai.runRequest((signal) => synthesizeRealtime(openai, text, voice, signal), 60_000)
  expect(getDurationSeconds(await speak('Hello. 안녕하세요.'))).toBe(2)
  const start = `/v1/realtime?model=gpt-realtime-2.1-mini Bearer secret 'marin'`
  expect(requestLog.splice(0)).toEqual([`${start} Hello.`, `${start} 안녕하세요.`])
  for (const voice of ['nova', 'Onyx', 'tts-1', 'sage', 'voice_1']) await speak('Hi', voice)
  expect(requestLog.map((line) => line.split(' ')[3]).join(' ')).toBe(`'marin' 'marin' 'marin' 'sage' voice_1`)
  await expect(speak('Refuse')).rejects.toThrow('OpenAI failed (Incorrect key: …)')
  await expect(speak('Cut')).rejects.toThrow('content_filter')
  await expect(speak('Close')).rejects.toThrow('OpenAI failed (the connection closed early)')
})

describe('synthesis', () => {
  test.each([
    ['say', `after('-o')`, ['-v', 'Yuna', '-f', '-']],
    ['powershell', 'process.env.BORI_OUT', ['-NoProfile', '-NonInteractive']],
    ['edge-tts', `after('--write-media')`, ['--voice', 'ko-KR-SunHiNeural']],
  ])('%s gets the text on standard input only, and a Korean voice for Korean', async (provider, output, options) => {
    installFakeProgram(provider, `fs.writeFileSync(${output}, sound)`)
    settings = { tts: { provider, voice: 'en-GB-SoniaNeural' } }
    expect(getDurationSeconds(await speech.synthesize(SPECIAL_CHARACTER_TEXT))).toBe(getDurationSeconds(speechAudio))
    const { args, input, env } = readLastCall()
    expect(args).toEqual(expect.arrayContaining(options))
    expect(input).toContain('"$(touch pwned)"')
    expect(JSON.stringify([args, env])).not.toContain('pwned')
  })

  test('piper speaks with the voice file it is given', async () => {
    installFakeProgram('piper', `fs.writeFileSync(after('--output_file'), sound)`)
    settings = { tts: { provider: 'piper' } }
    expect(speech.getReport().tts.fix).toContain('audio.tts.voice')
    settings = { tts: { provider: 'piper', voice: { ko: wavPath } } }
    await speech.synthesize('첫째 줄\n둘째 줄')
    expect(readLastCall()).toMatchObject({
      args: expect.arrayContaining(['--model', wavPath]),
      input: '첫째 줄 둘째 줄',
    })
  })

  test('a command gets the text as one argument, and may write a file, write audio to stdout or play it directly', async () => {
    const runCommand = (command: string, body: string) => {
      installFakeProgram('speak', body)
      settings = { tts: { provider: 'command', command } }
      return speech.synthesizeOrPlay(SPECIAL_CHARACTER_TEXT)
    }
    expect(getDurationSeconds((await runCommand('speak {text} {out}', 'fs.writeFileSync(args[1], sound)'))!)).toBe(
      getDurationSeconds(speechAudio),
    )
    expect(readLastCall().args[0]).toBe(` ${SPECIAL_CHARACTER_TEXT}`)
    expect(getDurationSeconds((await runCommand('speak', 'process.stdout.write(sound)'))!)).toBe(
      getDurationSeconds(speechAudio),
    )
    expect(await runCommand('speak {text}', '')).toBeUndefined()
    await expect(runCommand('speak {out}', '')).rejects.toThrow(/no audio output/)
  })

  test("a tool on one of the user's MCP servers speaks, with one connection for all sentences", async () => {
    const calls = []
    for (const tool of ['as_audio', 'as_path']) {
      settings = { tts: { provider: 'mcp', mcp: { server: 'voices', tool } } }
      expect(getDurationSeconds(await speech.synthesize(SPECIAL_CHARACTER_TEXT))).toBe(getDurationSeconds(speechAudio))
      calls.push(readLastCall())
    }
    expect(calls[1]).toEqual({ text: SPECIAL_CHARACTER_TEXT, pid: calls[0].pid })
    settings = { tts: { provider: 'mcp', mcp: { server: 'voices', tool: 'absent' } } }
    await expect(speech.synthesizeOrPlay('Hello')).rejects.toThrow(/voices failed .*absent/)
  })

  test('empty and oversized text are rejected', async () => {
    await expect(speech.synthesizeOrPlay(' … ')).rejects.toMatchObject({ code: 'usage' })
    await expect(speech.synthesizeOrPlay('a'.repeat(5001))).rejects.toThrow('at most 5,000 characters')
  })
})

test('provider requests use the proxy and retry after Retry-After, and a loopback provider bypasses it', async () => {
  const statuses: number[] = []
  const getNextStatus = () => statuses[statuses.push(statuses.length % 2 ? 200 : 429) - 1]!
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.writeHead(getNextStatus(), { 'retry-after': '0' }).end('{"text":"hi"}')),
  )
  new WebSocketServer({
    server,
    verifyClient: (_, done) => done(getNextStatus() === 200, 429, 'Busy', { 'retry-after': '0' }),
  }).on('connection', (socket) => socket.send('{"type":"response.done","response":{"status":"completed"}}'))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const serverUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const proxy = await startProxy(serverUrl)
  Object.assign(environment, { HTTPS_PROXY: proxy.host, HTTP_PROXY: proxy.host, OPENAI_API_KEY: 'key' })
  settings = { stt: { provider: 'openai' } }

  environment.OPENAI_BASE_URL = serverUrl
  expect(await speech.transcribe(speechAudio)).toBe('hi')
  expect(proxy.requests).toEqual([])
  environment.OPENAI_BASE_URL = 'https://service.test/v1'
  expect(await speech.transcribe(speechAudio)).toBe('hi')
  expect(proxy.requests.splice(0)).toContain('service.test:443')
  const openai = new OpenaiClient('https://service.test/v1', 'key', { https_proxy: `http://${proxy.host}` })
  await openai.runRequest((signal) => synthesizeRealtime(openai, 'Hello', undefined, signal), 60_000)
  expect(proxy.requests).toContain('service.test:443')
  expect(statuses).toEqual([429, 200, 429, 200, 429, 200])
})

test('a provider program or recorder that hangs is killed and reported', async () => {
  await expect(
    runProviderProgram(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { timeoutMs: 100 }),
  ).rejects.toThrow(/did not finish within 0.1 s/)
  writeFileSync(join(bin, 'arecord'), '#!/bin/sh\nprintf abcd\nexec /bin/sleep 600\n', { mode: 0o755 })
  const { samples, warning } = await speech.getRecorder().record(new AbortController().signal, 1000)
  expect(samples).toHaveLength(2)
  expect(warning).toMatch(/arecord failed \(no result after 1 s\)/)
})

test('the CLI uses the first installed player unless one is configured', async () => {
  installFakeProgram('aplay', '')
  installFakeProgram('mpv', '')
  await speech.getPlayer().play(wavPath)
  expect(readLastCall().args).toEqual(['-q', wavPath])
  settings = { player: 'mpv' }
  await speech.getPlayer().play(wavPath)
  expect(readLastCall().args).toContain('--no-video')
})

test('playback rejects without an output device, even though ffplay exits with 0', async () => {
  installFakeProgram('ffplay', `console.error("Failed to open file 'a.wav' or configure filtergraph")`)
  await expect(speech.getPlayer().play(wavPath)).rejects.toThrow(/ffplay failed .*audio\.player/)
})

test.each(['[dshow @ 1] "Line: In" (audio)', '[dshow @ 1] DirectShow audio devices\r\n[dshow @ 1]  "Line: In"'])(
  'ffmpeg on Windows records the first microphone in the list %j',
  async (heading) => {
    const microphone = '@device_cm_{33D9A762-90C8-11D0-BD43-00A0C911CE86}\\wave_{1}'
    const list = `[dshow @ 1]   Alternative name "@device_pnp_camera"\r\n${heading}\r\n[dshow @ 1]   Alternative name "${microphone}"`
    expect(parseFirstMicrophone(list)).toBe(microphone)
  },
)

test.runIf(process.platform === 'linux')('the CLI records from a microphone up to the duration limit', async () => {
  const rawPath = join(root, 'microphone.raw')
  writeFileSync(rawPath, encodeWav(resampleAudio(speechAudio, 16_000)).subarray(44))
  const configureMicrophone = (device: string) => writeFileSync(join(root, '.asoundrc'), `pcm.!default { ${device} }`)
  environment.HOME = root
  linkRealProgram('rec')
  environment.AUDIODRIVER = 'alsa'
  configureMicrophone(
    `type plug slave { rate 16000 channels 1 pcm { type file slave.pcm null file "/dev/null" infile "${rawPath}" } }`,
  )
  const recording = await speech.getRecorder().record(new AbortController().signal)
  expect(getDurationSeconds(recording)).toBe(120)
  await installTestModels(cache, 'whisper-base')
  expect(await speech.transcribe({ ...recording, samples: recording.samples.slice(0, 48_000) })).toMatch(/the garden/)
  configureMicrophone('type absent')
  await expect(speech.getRecorder().record(new AbortController().signal)).rejects.toThrow(/rec failed/)
})

describe('readiness', () => {
  const getTtsReadiness = async (tts: object) => {
    settings = { tts }
    return (await speech.getCheckedReport()).readiness.tts
  }

  test('an unknown voice name fails its check, and espeak-ng is never a natural voice', async () => {
    linkRealProgram('espeak-ng')
    expect(await getTtsReadiness({ voice: 'nobody' })).toBe('failed')
    expect((await speech.getCheckedReport()).voices.en).toMatchObject({
      ok: false,
      detail: expect.stringContaining('no voice named "nobody"'),
    })
    expect(await getTtsReadiness({})).toBe('ready')
    expect(await speech.hasNaturalVoice('en')).toBe(false)
  })

  test('a voice of `say` must be in its list, and a speaker in its model', async () => {
    installFakeProgram('say', "console.log('Samantha            en_US    # Hello\\nYuna (Premium)      ko_KR    # Hi')")
    expect(await getTtsReadiness({ provider: 'say' })).toBe('ready')
    expect(await getTtsReadiness({ provider: 'say', voice: 'Sam' })).toBe('failed')
    await installTestModels(cache, 'kokoro')
    expect(await getTtsReadiness({ voice: 'kokoro:af_heart' })).toBe('ready')
    expect(await getTtsReadiness({ voice: 'kokoro:nobody' })).toBe('failed')
  })

  test('an online provider is not run by the check, and is ready only while its last use succeeded', async () => {
    const tts = { provider: 'edge-tts', voice: 'en-IE-EmilyNeural' }
    installFakeProgram('edge-tts', "fs.writeFileSync(after('--write-media'), sound)")
    expect(await getTtsReadiness(tts)).toBe('unchecked')
    expect(existsSync(callFile)).toBe(false)
    await speech.synthesize('Hello')
    expect([await getTtsReadiness({ ...tts, voice: 'other' }), await getTtsReadiness(tts)]).toEqual([
      'unchecked',
      'ready',
    ])
    installFakeProgram('edge-tts', 'process.exit(1)')
    await expect(speech.synthesize('Hello')).rejects.toThrow()
    expect(await getTtsReadiness(tts)).toBe('unchecked')
  })
})
