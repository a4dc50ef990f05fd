import { cpus } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import { JsonStore } from '../../platform/store.ts'
import { ACCELERATORS } from '../engine/contract.ts'
import { INFERENCE_THREAD_COUNT } from '../engine/threads.ts'

const factorsSchema = z.object({ dictation: z.number().nonnegative(), calls: z.number().nonnegative() })

/** The factors on the CPU and, if a GPU gave the same output faster, those with the encoder on it. */
const speedSchema = factorsSchema.extend({
  gpu: factorsSchema.extend({ accelerator: z.enum(ACCELERATORS) }).optional(),
  expiresAtMs: z.number().optional(),
})

const fileSchema = z.object({
  /** If absent, `speeds` apply to any processor. */
  processor: z.string().optional(),
  speeds: z.record(z.string(), speedSchema).default({}),
})

export type RecognizerSpeed = z.output<typeof speedSchema>

let processorDescription: string | undefined

export function describeProcessor(): string {
  processorDescription ??= `${INFERENCE_THREAD_COUNT} × ${cpus()[0]?.model.trim() ?? process.arch}`
  return processorDescription
}

export function createSpeedFile(cacheDirectory: string): JsonStore<typeof fileSchema> {
  return new JsonStore(join(cacheDirectory, 'speech-speed.json'), 1, fileSchema)
}

/** The measured speed of each recognizer on this processor. Measurements from another processor are ignored. */
export class SpeedStore {
  readonly #file: JsonStore<typeof fileSchema>

  constructor(cacheDirectory: string) {
    this.#file = createSpeedFile(cacheDirectory)
  }

  /** Throws a UserError if the file is malformed. */
  readSpeeds(): Record<string, RecognizerSpeed> {
    const { processor = describeProcessor(), speeds } = this.#file.read()
    if (processor !== describeProcessor()) return {}
    return Object.fromEntries(
      Object.entries(speeds).filter(([, { expiresAtMs = Infinity }]) => expiresAtMs > Date.now()),
    )
  }

  /** Returns no speeds for a malformed file, so that dictation still works. */
  tryReadSpeeds(): Record<string, RecognizerSpeed> {
    try {
      return this.readSpeeds()
    } catch {
      return {}
    }
  }

  saveSpeed(key: string, speed: RecognizerSpeed): void {
    this.#file.write({ processor: describeProcessor(), speeds: { ...this.readSpeeds(), [key]: speed } })
  }

  clearSpeeds(): void {
    this.#file.write({})
  }
}
