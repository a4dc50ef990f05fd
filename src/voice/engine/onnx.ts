import type * as Onnx from 'onnxruntime-node'
import { requireRuntime } from '../runtime/require.ts'
import { ACCELERATORS, type Accelerator } from './contract.ts'
import { INFERENCE_THREAD_COUNT } from './threads.ts'

const runtime = requireRuntime<typeof Onnx>('onnxruntime-node')
const SESSION_OPTIONS = {
  intraOpNumThreads: INFERENCE_THREAD_COUNT,
  enableMemPattern: false,
  logSeverityLevel: 3,
} as const

export const { Tensor } = runtime

/** Returns the GPU providers in this build of the runtime, whether or not there is a device for them. */
export function listAccelerators(): Accelerator[] {
  const backends = runtime.listSupportedBackends()
  return ACCELERATORS.filter((accelerator) => backends.some(({ name, bundled }) => bundled && name === accelerator))
}

export function createOnnxSession(path: string): Promise<Onnx.InferenceSession> {
  return runtime.InferenceSession.create(path, SESSION_OPTIONS)
}

/** Opens the serialized `model`, whose external weight files are in `directory`. */
export function createOnnxSessionFromBytes(
  model: Uint8Array,
  directory: string,
  accelerator?: Accelerator,
): Promise<Onnx.InferenceSession> {
  // Each session has its own threads. Without `force_spinning_stop`, they would spin while the next session runs.
  const session = { model_external_initializers_file_folder_path: directory, force_spinning_stop: '1' }
  return runtime.InferenceSession.create(model, {
    ...SESSION_OPTIONS,
    executionProviders: [accelerator ?? 'cpu'],
    extra: { session },
  })
}
