import type { LocalModel } from '../engine/contract.ts'
import type { SpeechEngine } from '../engine/engine.ts'
import type { RecognizerSpeed } from './speed-store.ts'

/** Includes loading the model and compiling its shaders. */
const GPU_TIMEOUT_MS = 60_000
/** A GPU needs more memory and a longer start, so it must be clearly faster. */
const MAX_GPU_TIME_RATIO = 0.8
/** The CPU quantizes its inputs and a GPU does not, so correct outputs differ slightly. */
const MIN_SIMILARITY = 0.95

function getCosineSimilarity(a: Float32Array, b: Float32Array): number {
  const getDotProduct = (left: Float32Array, right: Float32Array): number =>
    left.reduce((sum, value, index) => sum + value * (right[index] as number), 0)
  return getDotProduct(a, b) / Math.sqrt(getDotProduct(a, a) * getDotProduct(b, b))
}

/** Times `model` on the CPU, then on each GPU provider until one gives the same output faster. */
export async function measureModel(
  engine: Pick<SpeechEngine, 'measureSpeed' | 'listAccelerators' | 'release'>,
  model: LocalModel,
  signal?: AbortSignal,
): Promise<RecognizerSpeed> {
  const cpu = await engine.measureSpeed(model, signal)
  if (!cpu.fingerprint) return cpu.factors
  for (const accelerator of await engine.listAccelerators(model)) {
    const gpuSignal = AbortSignal.any([AbortSignal.timeout(GPU_TIMEOUT_MS), ...(signal ? [signal] : [])])
    // A provider without a usable device fails, crashes its process or times out.
    const gpu = await engine.measureSpeed({ ...model, accelerator }, gpuSignal).catch(() => undefined)
    signal?.throwIfAborted()
    if (
      gpu?.fingerprint &&
      gpu.factors.calls <= MAX_GPU_TIME_RATIO * cpu.factors.calls &&
      getCosineSimilarity(cpu.fingerprint, gpu.fingerprint) >= MIN_SIMILARITY
    )
      return { ...cpu.factors, gpu: { ...gpu.factors, accelerator } }
    await engine.release(model.directory, accelerator)
  }
  return cpu.factors
}
