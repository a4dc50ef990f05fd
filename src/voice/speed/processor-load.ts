import { cpus } from 'node:os'
import { setTimeout } from 'node:timers/promises'
import { INFERENCE_THREAD_COUNT } from '../engine/threads.ts'

const SAMPLE_MS = 500
/** The share of the inference threads' time that must be idle. */
const MIN_IDLE_SHARE = 0.75

const readIdleMs = (): number => cpus().reduce((total, { times }) => total + times.idle, 0)

/** Resolves to whether other programs leave too few cores idle for an undisturbed measurement. */
export async function isProcessorBusy(): Promise<boolean> {
  const startIdleMs = readIdleMs()
  await setTimeout(SAMPLE_MS)
  return readIdleMs() - startIdleMs < MIN_IDLE_SHARE * INFERENCE_THREAD_COUNT * SAMPLE_MS
}
