import { availableParallelism } from 'node:os'

/** The number of threads per model. The conventional `OMP_NUM_THREADS` variable overrides the default. */
export const INFERENCE_THREAD_COUNT =
  Number.parseInt(process.env.OMP_NUM_THREADS ?? '', 10) || Math.min(4, availableParallelism())
