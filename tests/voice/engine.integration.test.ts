import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import {
  concatSamples,
  getDurationSeconds,
  getLevelDb,
  type PcmAudio,
  resampleAudio,
} from '../../src/voice/audio/pcm-audio.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'
import type { LocalModel } from '../../src/voice/engine/contract.ts'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { ensureTestModel, synthesizeTestSpeech } from './models.ts'

const engine = new SpeechEngine()
const directory = mkdtempSync(join(tmpdir(), 'bori-engine-'))
const wavPath = join(directory, 'request.wav')
let baseModel: LocalModel
let smallModel: LocalModel
let requestAudio: PcmAudio

beforeAll(async () => {
  ;[baseModel, smallModel] = await Promise.all([ensureTestModel('whisper-base'), ensureTestModel('whisper-small')])
  requestAudio = await synthesizeTestSpeech(engine, 'Please open the window and water the garden.', 'en')
  writeFileSync(wavPath, encodeWav(requestAudio))
}, 900_000)

afterAll(async () => {
  await engine[Symbol.asyncDispose]()
  rmSync(directory, { recursive: true })
})

const REQUEST_PATTERN = /^please open the window,? and water the garden\.?$/i

function runFfmpeg(name: string, ...options: string[]) {
  execFileSync('ffmpeg', ['-loglevel', 'error', '-y', ...options, join(directory, name)])
  return join(directory, name)
}

test.each([
  ['phone.wav', '-ar 8000 -c:a pcm_mulaw'],
  ['studio.wav', '-ar 96000 -ac 2 -c:a pcm_s24le'],
  ['float.wav', '-ar 11025 -c:a pcm_f32le'],
  ['quiet.wav', '-af volume=-28dB'],
  ['녹음 1.mp3', '-ar 44100 -ac 2'],
  ['memo.m4a', '-ar 44100'],
  ['vorbis.ogg', '-c:a libvorbis'],
  ['opus.ogg', '-c:a libopus'],
  ['browser.webm', '-c:a libopus -live 1'],
  ['lossless.flac', '-ar 44100'],
  ['really-mp3.wav', '-f mp3'],
])('decodes and transcribes %s', async (name, options) => {
  const audio = await engine.decode(runFfmpeg(name, '-i', wavPath, ...options.split(' ')), 16_000)
  expect(getDurationSeconds(audio)).toBeCloseTo(getDurationSeconds(requestAudio), 0)
  expect(await engine.transcribe(baseModel, audio)).toMatch(REQUEST_PATTERN)
})

test('detects Korean, and spells a rare term as in the vocabulary hint', async () => {
  const audio = resampleAudio(
    await synthesizeTestSpeech(engine, '수신거부 처리가 완료되었습니다. 감사합니다.', 'ko'),
    8000,
  )
  expect(await engine.transcribe(smallModel, audio)).toMatch(/완료.*감사합니다/)
  expect(await engine.transcribe(smallModel, audio, { vocabulary: ['수신거부', '광고'] })).toMatch(/^수신거부.*완료/)
})

test('a recording longer than the model context is transcribed completely', async () => {
  const otherAudio = await synthesizeTestSpeech(engine, 'Then bring the blue umbrella to the station.', 'en')
  const samples = concatSamples(
    Array.from({ length: 12 }, (_, index) => (index % 4 === 3 ? otherAudio : requestAudio).samples),
  )
  expect(samples.length / requestAudio.sampleRate).toBeGreaterThan(35)
  expect((await engine.transcribe(baseModel, { ...requestAudio, samples })).match(/umbrella/g)).toHaveLength(3)
})

function joinWithPauses(...clips: Float32Array[]): PcmAudio {
  return { ...requestAudio, samples: concatSamples(clips.flatMap((clip) => [clip, new Float32Array(12_000)])) }
}

test('a sentence that the model skips is decoded again: one spoken twice, or one in another language', async () => {
  const twice = await engine.transcribe(baseModel, joinWithPauses(requestAudio.samples, requestAudio.samples))
  expect(twice.match(/garden/g)).toHaveLength(2)
  const korean = await synthesizeTestSpeech(engine, '수신거부 처리가 완료되었습니다. 감사합니다.', 'ko')
  const mixed = await engine.transcribe(baseModel, joinWithPauses(requestAudio.samples, korean.samples))
  expect(mixed.match(/garden|완료/g)).toEqual(['garden', '완료'])
})

test('whispered speech is transcribed, and voiced non-speech audio is marked inaudible', async () => {
  execFileSync('espeak-ng', [
    '-v',
    'en-us+whisper',
    '-s',
    '140',
    '-w',
    join(directory, 'whisper.wav'),
    'Please open the window.',
  ])
  expect(await engine.transcribe(baseModel, await engine.decode(join(directory, 'whisper.wav')))).toMatch(/the window/)
  const source = 'aevalsrc=0.3*sin(2*PI*(350*t-40*cos(PI*t)))*(0.55+0.45*sin(3*PI*t))'
  const siren = await engine.decode(
    runFfmpeg('siren.wav', '-f', 'lavfi', '-i', source, '-t', '6'),
    requestAudio.sampleRate,
  )
  const text = await engine.transcribe(
    baseModel,
    joinWithPauses(requestAudio.samples, new Float32Array(96_000), siren.samples),
  )
  expect(text).toMatch(/garden\.? \[…\]$/)
})

test.each([
  ['silence', 'anullsrc=r=16000'],
  ['hiss', 'anoisesrc=color=white:seed=1'],
  ['rumble', 'anoisesrc=color=brown:seed=1'],
  ['bursts of noise', 'anoisesrc=color=pink:seed=1,tremolo=f=3:d=1'],
  ['beeps', 'sine=frequency=440,tremolo=f=2:d=1'],
  ['typing', 'aevalsrc=random(0)*lt(mod(t\\,0.17)\\,0.02)'],
])('%s yields an empty transcript', async (_name, source) => {
  const audio = await engine.decode(runFfmpeg('noise.wav', '-f', 'lavfi', '-i', source, '-t', '4'))
  expect(await engine.transcribe(baseModel, audio, { vocabulary: ['수신거부', '광고'] })).toBe('')
})

test('reports the cause when a file cannot be decoded', async () => {
  const writeFixture = (name: string, content: string | Buffer) => {
    writeFileSync(join(directory, name), content)
    return join(directory, name)
  }
  await expect(engine.decode(join(directory, 'absent.wav'))).rejects.toThrow(/no file at .*absent.wav/)
  await expect(engine.decode(directory)).rejects.toThrow(/not a file/)
  await expect(engine.decode(writeFixture('empty.wav', ''))).rejects.toThrow(/is empty/)
  await expect(engine.decode(writeFixture('notes.mp3', 'just words'))).rejects.toThrow(/cannot be read as sound/)
  await expect(engine.decode(writeFixture('cut.wav', readFileSync(wavPath).subarray(0, 30)))).rejects.toThrow(
    /cannot be read/,
  )
  truncateSync(writeFixture('huge.wav', ''), 401e6)
  await expect(engine.decode(join(directory, 'huge.wav'))).rejects.toThrow(/30 minutes and 400 MB/)
  const long = writeFixture('long.wav', encodeWav({ samples: new Float32Array(1000 * 31 * 60), sampleRate: 1000 }))
  await expect(engine.decode(long)).rejects.toThrow(/30 minutes/)
})

test('an out-of-range sample is clamped, and decoding aborts at the CPU limit', async () => {
  const floats = readFileSync(runFfmpeg('wild.wav', '-i', wavPath, '-c:a', 'pcm_f32le'))
  floats.writeFloatLE(1e30, floats.length - 4)
  expect((await engine.decode(floats)).samples.at(-1)).toBe(1)

  const long = encodeWav({ samples: new Float32Array(1000 * 25 * 60), sampleRate: 1000 })
  const limitedEngine = new SpeechEngine({ decodeCpuLimitMs: 600 })
  onTestFinished(() => limitedEngine[Symbol.asyncDispose]())
  await expect(limitedEngine.decode(long, 96_000)).rejects.toThrow(/cannot be read as sound .*CPU time/)
  expect(limitedEngine.pids).toEqual([])
})

test('resampling keeps speech frequencies and removes those that would alias', () => {
  const measureLevelDb = (hertz: number) => {
    const samples = Float32Array.from({ length: 44_100 }, (_, index) =>
      Math.sin((2 * Math.PI * hertz * index) / 44_100),
    )
    return getLevelDb(resampleAudio({ samples, sampleRate: 44_100 }, 16_000).samples)
  }
  expect(measureLevelDb(3000)).toBeCloseTo(-3, 1)
  expect(measureLevelDb(11_000)).toBeLessThan(-45)
})

test('spawns a process on first use, reuses it, respawns it after a crash and terminates it when idle', async () => {
  const isolatedEngine = new SpeechEngine()
  expect(isolatedEngine.pids).toEqual([])
  await isolatedEngine.preload(baseModel)
  const [pid] = isolatedEngine.pids
  await isolatedEngine.transcribe(baseModel, requestAudio)
  expect(isolatedEngine.pids).toEqual([pid])
  const interrupted = isolatedEngine.transcribe(baseModel, requestAudio)
  process.kill(pid!, 'SIGKILL')
  await expect(interrupted).rejects.toThrow(/speech model .* failed/)
  expect(await isolatedEngine.transcribe(baseModel, requestAudio)).toMatch(REQUEST_PATTERN)
  await isolatedEngine[Symbol.asyncDispose]()

  const shortLivedEngine = new SpeechEngine({ idleTimeoutMs: 1 })
  const preloading = shortLivedEngine.preload(baseModel)
  const [idlePid] = shortLivedEngine.pids
  await preloading
  await expect
    .poll(() => execFileSync('ps', ['-A', '-o', 'pid='], { encoding: 'utf8' }).split(/\s+/))
    .not.toContain(`${idlePid}`)
})

test.runIf(process.platform === 'linux')(
  'a stopped process is killed and its job completes in a new one, with telemetry off',
  async () => {
    const isolatedEngine = new SpeechEngine({ stallTimeoutMs: 2500 })
    onTestFinished(() => isolatedEngine[Symbol.asyncDispose]())
    await isolatedEngine.preload(baseModel)
    const [stoppedPid] = isolatedEngine.pids
    expect(readFileSync(`/proc/${stoppedPid}/environ`, 'utf8').split('\0')).toContain('ORT_DISABLE_TELEMETRY=1')
    process.kill(stoppedPid!, 'SIGSTOP')
    expect(await isolatedEngine.transcribe(baseModel, requestAudio)).toMatch(REQUEST_PATTERN)
    await expect.poll(() => existsSync(`/proc/${stoppedPid}`)).toBe(false)
  },
)

test('a load error names the model directory for every model family', async () => {
  for (const family of ['whisper', 'sense-voice', 'supertonic'] as const) {
    await expect(engine.preload({ family, directory })).rejects.toThrow(/speech model in .* failed .*bori setup audio/s)
  }
})

test.runIf(process.platform === 'linux')('a job whose GPU provider is unavailable completes on the CPU', async () => {
  expect(await engine.transcribe({ ...baseModel, accelerator: 'dml' }, requestAudio)).toMatch(REQUEST_PATTERN)
  expect([...engine.failedAccelerators]).toEqual(['dml'])
})
