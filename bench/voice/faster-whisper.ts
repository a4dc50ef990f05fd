import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { PcmAudio } from '../../src/voice/audio/pcm-audio.ts'
import { INFERENCE_THREAD_COUNT } from '../../src/voice/engine/threads.ts'
import { findCatalogModel } from '../../src/voice/models/catalog.ts'
import { MODEL_PINS } from '../../src/voice/models/pins.ts'
import { testCacheDirectory } from '../../tests/kit/cache.ts'

export interface Transcription {
  text: string
  elapsedMs: number
}

const ROOT = join(testCacheDirectory, 'faster-whisper')
/** faster-whisper depends on onnxruntime, which has no build for Python 3.15. */
const PYTHON = 'python3.14'

/** Returns the interpreter of a virtual environment with faster-whisper, which is installed on first use. */
function ensureEnvironment(): string {
  const directory = join(ROOT, 'venv')
  if (!existsSync(directory)) execFileSync(PYTHON, ['-m', 'venv', directory])
  const python = join(directory, process.platform === 'win32' ? 'Scripts' : 'bin', 'python')
  execFileSync(python, [
    '-m',
    'pip',
    'install',
    '--quiet',
    '--disable-pip-version-check',
    'faster-whisper',
    'safetensors',
  ])
  return python
}

/** Transcribes 16 kHz Korean `clips` with the weights of catalog model `id`, and as many threads as Bori uses. */
export function runFasterWhisper(id: string, clips: PcmAudio[]): Transcription[] {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'bori-bench-'))
  const paths = clips.map(({ samples }, index) => {
    const path = join(directory.path, `${index}.raw`)
    writeFileSync(path, samples)
    return path
  })
  const script = join(import.meta.dirname, 'run_faster_whisper.py')
  const args = [script, findCatalogModel(id)!.repository, MODEL_PINS[id]!.revision, join(ROOT, id), ...paths]
  const env = { ...process.env, OMP_NUM_THREADS: String(INFERENCE_THREAD_COUNT), ORT_DISABLE_TELEMETRY: '1' }
  const output = execFileSync(ensureEnvironment(), args, { env, encoding: 'utf8' })
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}
