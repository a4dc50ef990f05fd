import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { decodePcm16 } from '../../src/common/pcm.ts'
import { writePrivateFile } from '../../src/platform/files.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import type { SpeechLanguage } from '../../src/protocol/speech-language.ts'
import type { PcmAudio } from '../../src/voice/audio/pcm-audio.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'
import type { LocalModel } from '../../src/voice/engine/contract.ts'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { findCatalogModel } from '../../src/voice/models/catalog.ts'
import { ModelStore } from '../../src/voice/models/model-store.ts'
import { createSpeedFile } from '../../src/voice/speed/speed-store.ts'
import { testCacheDirectory } from '../kit/cache.ts'

/** Part of the cache key, so that a change to the synthesis code invalidates cached audio. */
const voiceSource = ['engine/kokoro.ts', 'engine/phonemes.ts', 'text/normalize-for-speech.ts', 'text/sentences.ts']
  .map((name) => readFileSync(getPackagePath('src', 'voice', name), 'utf8'))
  .join('')

const root = join(testCacheDirectory, 'models')

/** Some hub mirrors lack Kokoro's speaker files, so tests extract them from the official npm package. */
function addKokoroSpeakers(directory: string, files: string[]) {
  execFileSync('npm', ['pack', 'kokoro-js@1.2.1', '--silent'], { cwd: directory })
  const members = files.map((file) => `package/${file}`)
  execFileSync('tar', ['xzf', 'kokoro-js-1.2.1.tgz', '--strip-components=1', ...members], { cwd: directory })
  rmSync(join(directory, 'kokoro-js-1.2.1.tgz'))
}

/** Returns the loadable catalog model `id`, installing it into the test cache on first use. */
export async function ensureTestModel(id: string): Promise<LocalModel> {
  const model = findCatalogModel(id)!
  const engine = new SpeechEngine()
  const cached = new ModelStore(root, engine).locate(model)
  if (existsSync(cached.directory)) return cached
  mkdirSync(root, { recursive: true })
  // Test files run concurrently: each installs into its own directory, and the first rename succeeds.
  const stagingRoot = mkdtempSync(join(root, 'installing-'))
  try {
    const store = new ModelStore(stagingRoot, engine)
    const speakerFiles = model.files.filter((file) => file.startsWith('voices/'))
    await store.install({ ...model, files: model.files.filter((file) => !speakerFiles.includes(file)) })
    if (speakerFiles.length > 0) addKokoroSpeakers(store.locate(model).directory, speakerFiles)
    renameSync(store.locate(model).directory, cached.directory)
  } catch (error) {
    if (!existsSync(cached.directory)) throw error
  } finally {
    await engine[Symbol.asyncDispose]()
    rmSync(stagingRoot, { recursive: true, force: true })
  }
  return cached
}

/** Stores a real-time factor for each model id, valid on any processor, so that no test depends on this one's speed. */
export function writeTestSpeeds(cacheDirectory: string, factors: Record<string, number>) {
  const file = createSpeedFile(cacheDirectory)
  const speeds = Object.entries(factors).map(([id, factor]) => [id, { dictation: factor, calls: factor }])
  file.write({ speeds: { ...file.read().speeds, ...Object.fromEntries(speeds) } })
}

/**
 * Symlinks the models `ids` into `cacheDirectory` (`sandbox.paths.cache`), so that they are detected as installed, and
 * stores a speed within every budget for each recognizer.
 */
export async function installTestModels(cacheDirectory: string, ...ids: string[]) {
  mkdirSync(join(cacheDirectory, 'models'), { recursive: true })
  for (const id of ids) {
    const { directory } = await ensureTestModel(id)
    if (findCatalogModel(id)?.purpose === 'stt') writeTestSpeeds(cacheDirectory, { [id]: 0.1 })
    symlinkSync(directory, join(cacheDirectory, 'models', basename(directory)), 'junction')
  }
}

/** Returns deterministic 24 kHz Kokoro speech for `text`. The result is stored in the test cache. */
export async function synthesizeTestSpeech(
  engine: SpeechEngine,
  text: string,
  language: SpeechLanguage,
): Promise<PcmAudio> {
  const path = join(
    testCacheDirectory,
    'speech',
    `${createHash('sha256').update(`${voiceSource}${language}${text}`).digest('hex')}.wav`,
  )
  if (!existsSync(path)) {
    writePrivateFile(path, encodeWav(await engine.synthesize(await ensureTestModel('kokoro'), text, language)))
  }
  return { samples: decodePcm16(readFileSync(path).subarray(44)), sampleRate: 24_000 }
}
