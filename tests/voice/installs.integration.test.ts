import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { findCatalogModel, MODEL_CATALOG } from '../../src/voice/models/catalog.ts'
import { resolveModelFiles } from '../../src/voice/models/hub.ts'
import { ModelInstaller } from '../../src/voice/models/installer.ts'
import { DEFAULT_HUB_URL, detectModelFamily, ModelStore } from '../../src/voice/models/model-store.ts'
import { MODEL_PINS } from '../../src/voice/models/pins.ts'
import { downloadFile } from '../../src/voice/network/download.ts'
import { getProxyConfig } from '../../src/voice/network/proxy.ts'
import { readWhisperConfig } from '../../src/voice/whisper/config.ts'
import { listTensors } from '../../src/voice/whisper/tensors.ts'
import { readWeightIndex, WEIGHTS_FILE } from '../../src/voice/whisper/weights.ts'
import { testCacheDirectory } from '../kit/cache.ts'
import { startModelHub } from './hub.ts'
import { ensureTestModel, synthesizeTestSpeech } from './models.ts'
import { startProxy } from './proxy.ts'

const model = findCatalogModel('sense-voice')!
const weights = randomBytes(1_000_000)

async function createFixture(repositories = {}) {
  const root = mkdtempSync(join(tmpdir(), 'bori-models-'))
  const hub = await startModelHub({
    [model.repository]: { 'tokens.txt': Buffer.from('a 1\n'), 'model.int8.onnx': weights },
    ...repositories,
  })
  const engine = new SpeechEngine()
  const environment: Record<string, string> = { HF_ENDPOINT: hub.url }
  const store = new ModelStore(root, engine, () => environment)
  onTestFinished(async () => {
    hub.close()
    await engine[Symbol.asyncDispose]()
    rmSync(root, { recursive: true })
  })
  const { directory } = store.locate(model)
  const partialPath = join(`${directory}.partial`, 'model.int8.onnx')
  const defaultSend = hub.send
  return {
    root,
    environment,
    hub,
    engine,
    store,
    partialPath,
    installer: new ModelInstaller(store, { installRuntime: async () => {}, measureSpeed: async () => {} }),
    isFileComplete: () => readFileSync(join(directory, 'model.int8.onnx')).equals(weights),
    /**
     * Sends half of the weights, waits until they are on disk, and resolves with the response and the remaining bytes.
     */
    async stallHalfway() {
      let stalled: any
      hub.send = (response, bytes, path) => {
        if (path === 'tokens.txt') return response.end(bytes)
        hub.send = defaultSend
        stalled = { response, remainingBytes: bytes.subarray(500_000) }
        return response.write(bytes.subarray(0, 500_000))
      }
      await expect.poll(() => statSync(partialPath, { throwIfNoEntry: false })?.size).toBe(500_000)
      return stalled
    },
  }
}

test.each([true, false])('an interrupted download resumes (range support: %s)', async (honoursRanges) => {
  const { hub, store, installer, isFileComplete, stallHalfway } = await createFixture()
  hub.supportsRanges = honoursRanges
  const first = installer.install(model.id)
  const { send } = hub
  const { response } = await stallHalfway()
  hub.send = (next) => next.destroy()
  response.destroy()
  await expect(first).rejects.toThrow(/broke off .* goes on where it stopped/)
  expect(store.has(model)).toBe(false)
  hub.send = send
  await installer.install(model.id)
  // The first resumption is automatic.
  expect(hub.requests.map(({ range }) => range)).toEqual([undefined, undefined, 'bytes=500000-', 'bytes=500000-'])
  expect(isFileComplete()).toBe(true)
  expect(installer.installs).toEqual({})
})

test('a second request gets install_running with the progress, and attaches to the first', async () => {
  const { hub, installer, isFileComplete, stallHalfway } = await createFixture()
  const first = installer.install(model.id)
  const { response, remainingBytes } = await stallHalfway()
  await expect.poll(() => (installer.installs[model.id] as any).receivedBytes).toBeGreaterThan(400_000)
  await expect(installer.install(model.id)).rejects.toMatchObject({
    code: 'install_running',
    details: { phase: 'downloading', totalBytes: 1_000_004 },
  })
  const attached = installer.attach(model.id)
  response.end(remainingBytes)
  await attached
  expect(isFileComplete()).toBe(true)
  expect(hub.requests).toHaveLength(2)
  await first
})

test('pause retains the downloaded bytes, and remove deletes all files', async () => {
  const { root, installer, partialPath, stallHalfway } = await createFixture()
  const paused = expect(installer.install(model.id)).rejects.toMatchObject({ code: 'install_paused' })
  await stallHalfway()
  await installer.pause(model.id)
  await paused
  expect(statSync(partialPath).size).toBe(500_000)
  await installer.install(model.id)
  await installer.remove(model.id)
  expect(readdirSync(root)).toEqual([])
})

test.each(['tokens.txt', 'model.int8.onnx'])('a corrupt %s is never installed', async (corruptFile) => {
  const { hub, store, installer, isFileComplete } = await createFixture()
  const { send } = hub
  hub.send = (response, bytes, path) => response.end(path === corruptFile ? Buffer.alloc(bytes.length) : bytes)
  await expect(installer.install(model.id)).rejects.toThrow(
    `${corruptFile} of SenseVoice small did not match its checksum`,
  )
  expect(store.has(model)).toBe(false)
  hub.send = send
  await installer.install(model.id)
  expect(isFileComplete()).toBe(true)
})

test('a partial file from an older revision is downloaded again', async () => {
  const { installer, partialPath, isFileComplete } = await createFixture()
  mkdirSync(join(partialPath, '..'))
  writeFileSync(partialPath, 'something else')
  await installer.install(model.id)
  expect(isFileComplete()).toBe(true)
})

test.runIf(process.platform === 'linux')('a full disk is reported as the cause', async () => {
  const { store, installer, partialPath } = await createFixture()
  mkdirSync(join(partialPath, '..'))
  symlinkSync('/dev/full', partialPath)
  await expect(installer.install(model.id)).rejects.toThrow(/could not be written .*ENOSPC/)
  expect(store.has(model)).toBe(false)
})

test('a rejected download reports the fallback model', async () => {
  const { installer } = await createFixture()
  await expect(installer.install('supertonic-3')).rejects.toThrow(/does not give out Supertonic 3 \(HTTP 403\)/)
  expect(installer.installs['supertonic-3']).toMatchObject({ phase: 'failed', fallbackModelId: 'kokoro' })
})

test('a stalled connection is replaced, and a server that sends no data fails the download', async () => {
  const { hub, root } = await createFixture()
  const file = (await resolveModelFiles(hub.url, model, { proxy: {} }))[1]!
  hub.send = (response, bytes) => response.write(bytes.subarray(0, 600_000))
  await downloadFile(file, join(root, 'resumed'), { proxy: {}, stallTimeoutMs: 1000 })
  expect(hub.requests.map(({ range }) => range)).toEqual([undefined, 'bytes=600000-'])
  expect(readFileSync(join(root, 'resumed')).equals(weights)).toBe(true)
  hub.send = () => {}
  await expect(downloadFile(file, join(root, 'silent'), { proxy: {}, stallTimeoutMs: 50 })).rejects.toThrow(
    'no data for',
  )
})

test('a short Retry-After is waited for, a long one is reported, and a pause ends the wait', async () => {
  const { hub, installer, isFileComplete } = await createFixture()
  hub.retryAfterQueue = ['3600']
  await expect(installer.install(model.id)).rejects.toThrow(/too busy .*HTTP 429.* in 60 min/)

  hub.retryAfterQueue = ['300']
  const paused = expect(installer.install(model.id)).rejects.toMatchObject({ code: 'install_paused' })
  await expect.poll(() => installer.installs[model.id]?.phase).toBe('waiting')
  await installer.pause(model.id)
  await paused
  expect(hub.revisions).toEqual([])

  hub.retryAfterQueue = ['0', new Date(0).toUTCString()]
  await installer.install(model.id)
  expect(isFileComplete()).toBe(true)
})

test('downloads use HTTPS_PROXY unless NO_PROXY matches the hub', async () => {
  const { hub, environment, installer, isFileComplete } = await createFixture()
  const proxy = await startProxy(hub.url)
  Object.assign(environment, { HF_ENDPOINT: 'https://service.test', HTTPS_PROXY: `user:secret@${proxy.host}` })
  await installer.install(model.id)
  expect(isFileComplete()).toBe(true)
  expect(new Set(proxy.requests.splice(0))).toEqual(new Set(['service.test:443 user:secret']))

  await installer.remove(model.id)
  Object.assign(environment, { HF_ENDPOINT: hub.url, http_proxy: proxy.host, NO_PROXY: 'example.test, 127.0.0.1' })
  await installer.install(model.id)
  expect(proxy.requests).toEqual([])

  await installer.remove(model.id)
  Object.assign(environment, { HF_ENDPOINT: 'https://service.test', HTTPS_PROXY: 'http://user:secret@[bad' })
  const { message } = await installer.install(model.id).catch((error) => error)
  expect(message).toContain('HTTPS_PROXY')
  expect(message).not.toContain('secret')
})

test('a pinned model is requested by commit, and a mirror of main may serve only the pinned bytes', async () => {
  const piper = findCatalogModel('piper-ljspeech')!
  const { directory } = await ensureTestModel(piper.id)
  const files = Object.fromEntries(
    piper.files.map((name) => [`${piper.subdirectory}/${name}`, readFileSync(join(directory, name))]),
  )
  const { hub, store, installer } = await createFixture({ [piper.repository]: files })
  hub.servesCommits = false
  const config = files[`${piper.subdirectory}/${piper.files[0]}`]!
  config.reverse()
  await expect(installer.install(piper.id)).rejects.toMatchObject({ code: 'model_corrupt' })
  expect(hub.revisions).toEqual([MODEL_PINS[piper.id]!.revision, 'main'])
  config.reverse()
  await installer.install(piper.id)
  expect(store.has(piper)).toBe(true)
})

test('every catalog file is pinned, except those that docs/voice.md lists', () => {
  const unpinned = MODEL_CATALOG.flatMap(({ id, files }) =>
    MODEL_PINS[id] ? files.filter((name) => !MODEL_PINS[id]!.files[name]) : id,
  )
  expect(unpinned).toEqual(['sense-voice', 'supertonic-3', 'voices/af_heart.bin', 'voices/jf_alpha.bin'])
})

test("Whisper from the real hub, in a user's directory, is converted once and transcribes", async () => {
  const { engine, store } = await createFixture()
  const directory = join(testCacheDirectory, '내 모델')
  const tiny = findCatalogModel('whisper-tiny')!
  if (!existsSync(directory)) {
    const options = { proxy: getProxyConfig(process.env) }
    for (const file of await resolveModelFiles(process.env.HF_ENDPOINT ?? DEFAULT_HUB_URL, tiny, options)) {
      await downloadFile(file, join(`${directory}.partial`, file.name), options)
    }
    renameSync(`${directory}.partial`, directory)
  }
  const sourceModel = { family: detectModelFamily(directory)!, directory }
  const [converted, secondResult] = await Promise.all([store.prepare(sourceModel), store.prepare(sourceModel)])
  expect(secondResult).toEqual(converted)
  expect(readdirSync(directory)).toHaveLength(4)
  const audio = await synthesizeTestSpeech(engine, 'Please open the window and water the garden.', 'en')
  expect(await engine.transcribe(converted, audio)).toMatch(/open the window/)
}, 900_000)

// The archive is version 0.1.0's conversion of a miniature checkpoint, in which each tensor is filled with the value of
// `getExpectedValue`. Its Fourier kernels were then zeroed, so that it compresses.
test('a Whisper model in format v1 counts as installed, and is migrated with every tensor intact', async () => {
  const getExpectedValue = (name: string) => -(1 + (crc32(name) % 1000))
  const { root, store } = await createFixture()
  const extractModel = () => execFileSync('tar', ['xzf', join(import.meta.dirname, 'whisper-v1.tar.gz')], { cwd: root })
  const tiny = findCatalogModel('whisper-tiny')!
  extractModel()
  expect(store.has(tiny)).toBe(true)
  const migrated = await store.prepare(store.locate(tiny))
  expect(readdirSync(root)).toEqual(['whisper-tiny.v2'])
  const index = readWeightIndex(migrated.directory)
  const bytes = readFileSync(join(migrated.directory, WEIGHTS_FILE))
  for (const { name, isQuantized } of Object.values(listTensors(readWhisperConfig(migrated.directory))).flat()) {
    const { offset } = index[name]!
    const value = isQuantized
      ? bytes.readInt8(offset) * bytes.readFloatLE(index[`${name}.scales`]!.offset)
      : bytes.readFloatLE(offset)
    expect(value, name).toBeCloseTo(getExpectedValue(name), 2)
  }

  extractModel()
  await store.remove(tiny)
  expect(readdirSync(root)).toEqual([])
})
