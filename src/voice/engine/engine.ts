import { statSync } from 'node:fs'
import { disposeAsync } from '../../common/disposable.ts'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import { concatSamples, getDurationSeconds, type PcmAudio } from '../audio/pcm-audio.ts'
import type { RealTimeFactors } from '../speed/workload.ts'
import { normalizeForSpeech } from '../text/normalize-for-speech.ts'
import { splitSentences } from '../text/sentences.ts'
import {
  ACCELERATORS,
  type Accelerator,
  AUDIO_TOO_LONG_MESSAGE,
  type LocalModel,
  MAX_AUDIO_MEGABYTES,
  MAX_AUDIO_MINUTES,
  type SpeedMeasurement,
  type TranscriptionHints,
} from './contract.ts'
import { type EngineJob, type EngineJobLimits, EngineProcess, EngineStalledError } from './engine-process.ts'

const messages = getMessages('voice', 'engine')

const MODEL_IDLE_TIMEOUT_MS = 5 * 60_000
/** The key of the process that runs jobs without a model, such as decoding. */
const UTILITY_PROCESS_KEY = ''
const UTILITY_IDLE_TIMEOUT_MS = 30_000
const SENTENCE_GAP_SECONDS = 0.25

const STALL_TIMEOUT_MS = 20_000
/** Flushing a model to a slow disk uses no CPU. */
const DISK_STALL_TIMEOUT_MS = 10 * 60_000
const BASE_CPU_LIMIT_MS = 30 * 60_000
const CPU_LIMIT_MS_PER_AUDIO_SECOND = 60_000

export interface SpeechEngineOptions {
  /** The directory of the `RuntimeStore`. If undefined, only the devDependencies of a source checkout are resolved. */
  runtimeRoot?: string
  idleTimeoutMs?: number
  stallTimeoutMs?: number
  decodeCpuLimitMs?: number
}

const getProcessKey = (directory: string, accelerator = ''): string => `${directory}${accelerator && `:${accelerator}`}`

/** The built-in speech engine. Spawns one process per model on first use and terminates it after `idleTimeoutMs`. */
export class SpeechEngine implements AsyncDisposable {
  /** The GPU providers that failed a job. Their models run on the CPU from then on. */
  readonly failedAccelerators = new Set<Accelerator>()
  readonly #processes = new Map<string, EngineProcess>()
  readonly #options: SpeechEngineOptions

  constructor(options: SpeechEngineOptions = {}) {
    this.#options = options
  }

  /** The pids of the running engine processes. */
  get pids(): number[] {
    return [...this.#processes.values()].flatMap((process) => (process.hasExited ? [] : (process.pid ?? [])))
  }

  /** Loads `model` before its first use. */
  preload(model: LocalModel): Promise<void> {
    return this.#runWithCpuFallback(model, (target) => this.#runModelJob(target, (remote) => remote.load(target)))
  }

  /** Transcribes `audio` of any sample rate and duration. Resolves to '' for silence or noise. */
  transcribe(
    model: LocalModel,
    audio: PcmAudio,
    hints: TranscriptionHints = {},
    signal?: AbortSignal,
  ): Promise<string> {
    const cpuLimitMs = BASE_CPU_LIMIT_MS + getDurationSeconds(audio) * CPU_LIMIT_MS_PER_AUDIO_SECOND
    return this.#runWithCpuFallback(model, (target) =>
      this.#runModelJob(target, (remote) => remote.transcribe(target, audio, hints), { signal, cpuLimitMs }),
    )
  }

  /** Times the recognizer `model` with exactly its `accelerator`. */
  measureSpeed(model: LocalModel, signal?: AbortSignal): Promise<SpeedMeasurement> {
    return this.#runModelJob(model, (remote) => remote.measureSpeed(model), { signal })
  }

  /** Times a model that needs no download. `directory` is temporary storage, which can be deleted afterwards. */
  async measureReferenceModel(directory: string, signal?: AbortSignal): Promise<RealTimeFactors> {
    try {
      return (await this.#runJob(directory, (remote) => remote.measureReferenceModel(directory), { signal })).factors
    } finally {
      await this.release(directory)
    }
  }

  listAccelerators(model: LocalModel): Promise<Accelerator[]> {
    return this.#runModelJob(model, (remote) => remote.listAccelerators())
  }

  async synthesize(
    model: LocalModel,
    text: string,
    language: SpeechLanguage,
    { speaker, signal }: { speaker?: string; signal?: AbortSignal } = {},
  ): Promise<PcmAudio> {
    const chunks: Float32Array[] = []
    let sampleRate = 16_000
    for (const sentence of splitSentences(normalizeForSpeech(text, language))) {
      // `signal` is checked only between sentences: killing the process would force a model reload for the next reply.
      signal?.throwIfAborted()
      const audio = await this.#runModelJob(model, (remote) => remote.synthesize(model, sentence, language, speaker))
      sampleRate = audio.sampleRate
      if (chunks.length > 0) chunks.push(new Float32Array(Math.round(sampleRate * SENTENCE_GAP_SECONDS)))
      chunks.push(audio.samples)
    }
    return { samples: concatSamples(chunks), sampleRate }
  }

  hasSpeech(audio: PcmAudio): Promise<boolean> {
    return this.#runJob(UTILITY_PROCESS_KEY, (remote) => remote.hasSpeech(audio))
  }

  /** Decodes `source`, a file path or file contents, to mono at `sampleRate` (default: the file's own rate). */
  async decode(source: string | Uint8Array, sampleRate?: number): Promise<PcmAudio> {
    const name = typeof source === 'string' ? source : messages.recordingName()
    const createDecodeError = (key: keyof typeof messages, cause = ''): UserError =>
      new UserError(
        messages[key]({ name, cause, minutes: MAX_AUDIO_MINUTES, megabytes: MAX_AUDIO_MEGABYTES }),
        'bad_audio',
      )
    const stats = typeof source === 'string' ? statSync(source, { throwIfNoEntry: false }) : undefined
    if (typeof source === 'string' && !stats?.isFile()) throw createDecodeError(stats ? 'notFile' : 'fileNotFound')
    const size = stats?.size ?? source.length
    if (size === 0) throw createDecodeError('emptyFile')
    if (size > MAX_AUDIO_MEGABYTES * 1e6) throw createDecodeError('tooLong')
    // A corrupt file can make a decoder loop indefinitely. A valid file needs a small fraction of this limit.
    const cpuLimitMs = this.#options.decodeCpuLimitMs ?? Math.min(20_000 + size / 50, 180_000)
    try {
      return await this.#runJob(UTILITY_PROCESS_KEY, (remote) => remote.decode(source, sampleRate), { cpuLimitMs })
    } catch (error) {
      throw createDecodeError(
        getErrorMessage(error) === AUDIO_TOO_LONG_MESSAGE ? 'tooLong' : 'decodeFailed',
        getErrorMessage(error),
      )
    }
  }

  /** Converts the Hugging Face Whisper checkpoint in `source` to a loadable model in `target`. */
  async convertWhisper(source: string, target: string, signal?: AbortSignal): Promise<void> {
    await this.#runDiskJob(target, (remote) => remote.convertWhisper(source, target), signal)
  }

  async extractPackage(tarball: string, directory: string, signal?: AbortSignal): Promise<void> {
    await this.#runDiskJob(directory, (remote) => remote.extractPackage(tarball, directory), signal)
  }

  /**
   * Terminates the processes that loaded the model in `directory`, or only the one on `accelerator`. Windows cannot
   * delete the directory before that.
   */
  async release(directory: string, accelerator?: Accelerator): Promise<void> {
    const accelerators = accelerator ? [accelerator] : [undefined, ...ACCELERATORS]
    await Promise.all(accelerators.map((name) => disposeAsync(this.#processes.get(getProcessKey(directory, name)))))
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#processes.values()].map(disposeAsync))
  }

  async #runWithCpuFallback<Result>(
    { accelerator, ...cpuModel }: LocalModel,
    runJob: (model: LocalModel) => Promise<Result>,
  ): Promise<Result> {
    if (!accelerator || this.failedAccelerators.has(accelerator)) return runJob(cpuModel)
    return runJob({ ...cpuModel, accelerator }).catch((error) => {
      if (getErrorCode(error) !== 'engine_failed') throw error
      this.failedAccelerators.add(accelerator)
      return runJob(cpuModel)
    })
  }

  async #runModelJob<Result>(
    { directory, accelerator }: LocalModel,
    job: EngineJob<Result>,
    limits: Partial<EngineJobLimits> = {},
  ): Promise<Result> {
    try {
      return await this.#runJob(getProcessKey(directory, accelerator), job, limits)
    } catch (error) {
      limits.signal?.throwIfAborted()
      await this.release(directory, accelerator)
      throw new UserError(messages.modelFailed({ directory, cause: getErrorMessage(error) }), 'engine_failed')
    }
  }

  /** Runs `job` in the process for `key`. If that process stalls, retries once in a new process. */
  async #runJob<Result>(key: string, job: EngineJob<Result>, limits: Partial<EngineJobLimits> = {}): Promise<Result> {
    limits.signal?.throwIfAborted()
    const { idleTimeoutMs = MODEL_IDLE_TIMEOUT_MS, stallTimeoutMs = STALL_TIMEOUT_MS } = this.#options
    const runOnce = (): Promise<Result> =>
      this.#getProcess(
        key,
        key === UTILITY_PROCESS_KEY ? Math.min(idleTimeoutMs, UTILITY_IDLE_TIMEOUT_MS) : idleTimeoutMs,
      ).run(job, {
        stallTimeoutMs,
        cpuLimitMs: BASE_CPU_LIMIT_MS,
        ...limits,
      })
    try {
      return await runOnce()
    } catch (error) {
      if (error instanceof EngineStalledError) return runOnce()
      throw error
    }
  }

  #runDiskJob(directory: string, job: EngineJob<void>, signal?: AbortSignal): Promise<void> {
    const limits = { signal, stallTimeoutMs: DISK_STALL_TIMEOUT_MS, cpuLimitMs: BASE_CPU_LIMIT_MS }
    return this.#getProcess(directory, 0).run(job, limits)
  }

  #getProcess(key: string, idleTimeoutMs: number): EngineProcess {
    const existingProcess = this.#processes.get(key)
    if (existingProcess && !existingProcess.hasExited) return existingProcess
    const newProcess = new EngineProcess(idleTimeoutMs, this.#options.runtimeRoot)
    this.#processes.set(key, newProcess)
    return newProcess
  }
}
