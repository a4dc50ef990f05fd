import { Emitter } from '../../common/emitter.ts'
import { getMessages } from '../../common/localization.ts'
import {
  type RecognizerChoice,
  SPEED_BUDGETS,
  TRANSCRIPTION_USES,
  type TranscriptionUse,
} from '../../protocol/voice-providers.ts'
import type { Accelerator } from '../engine/contract.ts'
import type { SpeechEngine } from '../engine/engine.ts'
import type { CatalogModel } from '../models/catalog.ts'
import { type Availability, createTemporaryDirectory } from '../providers/provider.ts'
import type { Transcriber } from '../providers/stt-providers.ts'
import { isProcessorBusy } from './processor-load.ts'
import { isTooSlowForCalls, REFERENCE_KEY, recommendModel, selectCandidate } from './selection.ts'
import type { RecognizerSpeed, SpeedStore } from './speed-store.ts'
import type { RealTimeFactors } from './workload.ts'

const messages = getMessages('voice', 'speed')

/** A measurement that missed a budget while other programs used the processor is repeated after this time. */
const BUSY_MEASUREMENT_TTL_MS = 24 * 3_600_000

type Candidate = Availability<Transcriber>
type EffectiveSpeed = RealTimeFactors & { accelerator?: Accelerator }
type SelectedRecognizer = Candidate & { speed?: EffectiveSpeed }

/** The configured recognizer, then those that may replace it for `use`, in order of preference. */
export type CandidateLister = (use: TranscriptionUse) => [Candidate, ...Candidate[]]

/** Selects a recognizer for each use by its measured speed, and measures it when that is first needed. */
export class RecognizerSelector {
  /** Emitted after each measurement. */
  readonly changed = new Emitter()
  readonly #store: SpeedStore
  readonly #engine: SpeechEngine
  readonly #listCandidates: CandidateLister
  readonly #isBusy: () => Promise<boolean>
  /** Measurements run one at a time, since they would slow each other. */
  #queue: Promise<unknown> = Promise.resolve()

  constructor(store: SpeedStore, engine: SpeechEngine, listCandidates: CandidateLister, isBusy = isProcessorBusy) {
    this.#isBusy = isBusy
    this.#store = store
    this.#engine = engine
    this.#listCandidates = listCandidates
  }

  /** Returns the recognizer for `use` according to the measurements so far. */
  selectRecognizer(use: TranscriptionUse): SelectedRecognizer {
    const speeds = this.#readSpeeds()
    const candidates = this.#listCandidates(use).map((candidate) => ({
      ...candidate,
      speed: candidate.ok && candidate.timing ? speeds[candidate.timing.key] : undefined,
    }))
    return selectCandidate(candidates, ({ speed }) => speed?.[use], use) as SelectedRecognizer
  }

  /** Like `selectRecognizer`, but measures first if the choice, or the permission to dial, depends on it. */
  async prepareRecognizer(use: TranscriptionUse): Promise<SelectedRecognizer> {
    if (use === 'calls') await this.#measureCandidates(use)
    // Dictation works at any speed, so it does not fail with a measurement.
    else if (this.#listCandidates(use).length > 1) await this.#measureCandidates(use).catch(() => {})
    return this.selectRecognizer(use)
  }

  /** Measures until each use has a measured recognizer. */
  async measureRecognizers(signal?: AbortSignal): Promise<void> {
    for (const use of TRANSCRIPTION_USES) await this.#measureCandidates(use, signal)
  }

  /** Times the processor without a model, for `recommendModel`. */
  measureReference(signal?: AbortSignal): Promise<void> {
    return this.#measureOnce(REFERENCE_KEY, async () => {
      await using directory = await createTemporaryDirectory()
      return await this.#engine.measureReferenceModel(directory.path, signal)
    })
  }

  clearMeasurements(): void {
    this.#store.clearSpeeds()
    this.changed.emit()
  }

  get hasMeasurements(): boolean {
    return Object.keys(this.#store.tryReadSpeeds()).length > 0
  }

  /** Whether a measurement missed a budget while other programs used the processor. */
  get wasBusy(): boolean {
    return Object.values(this.#store.tryReadSpeeds()).some(({ expiresAtMs }) => expiresAtMs !== undefined)
  }

  recommendModel(use: TranscriptionUse): CatalogModel | undefined {
    const speeds = this.#readSpeeds()
    return recommendModel(use, (key) => speeds[key]?.[use])
  }

  describeChoice(use: TranscriptionUse): RecognizerChoice {
    const recognizer = this.selectRecognizer(use)
    const { ok, detail: name, fix, speed } = recognizer
    const unmeasured = { name, realTimeFactor: null, meetsBudget: null }
    if (!ok) return { ...unmeasured, ok, detail: name, fix, name: '', needsMeasurement: false }
    if (!speed) {
      const needsMeasurement = recognizer.ok && recognizer.timing !== undefined
      const detail = messages[needsMeasurement ? 'notMeasured' : 'notMeasurable']({ name })
      return { ...unmeasured, ok, detail, fix: '', needsMeasurement }
    }
    const realTimeFactor = speed[use]
    const meetsBudget = realTimeFactor <= SPEED_BUDGETS[use]
    const isUsable = use === 'dictation' || !isTooSlowForCalls(realTimeFactor)
    const values = { name, factor: realTimeFactor.toFixed(2), budget: SPEED_BUDGETS[use] }
    const figure = messages[speed.accelerator ? 'measuredOnGpu' : 'measured'](values)
    const verdict = meetsBudget ? [] : [messages[isUsable ? 'overBudget' : 'tooSlow'](values)]
    const fasterModel = this.recommendModel(use)
    const canDownload = fasterModel && !this.#readSpeeds()[fasterModel.id]
    const remedy = canDownload ? messages.downloadFaster({ name: fasterModel.name }) : messages.noFasterModel()
    return {
      ok: isUsable,
      detail: [figure, ...verdict].join(' '),
      fix: isUsable ? '' : `${remedy} ${messages.measureAgainHint()}`,
      name,
      realTimeFactor,
      meetsBudget,
      needsMeasurement: false,
    }
  }

  /** Returns each recognizer's speed on its GPU provider, or on the CPU if it has none or that has failed. */
  #readSpeeds(): Record<string, EffectiveSpeed | undefined> {
    const entries = Object.entries(this.#store.tryReadSpeeds()).map(([key, { gpu, ...cpu }]) => [
      key,
      gpu && !this.#engine.failedAccelerators.has(gpu.accelerator) ? gpu : cpu,
    ])
    return Object.fromEntries(entries)
  }

  async #measureCandidates(use: TranscriptionUse, signal?: AbortSignal): Promise<void> {
    for (;;) {
      const recognizer = this.selectRecognizer(use)
      if (!recognizer.ok || !recognizer.timing || recognizer.speed) return
      const { key, measureSpeed } = recognizer.timing
      await this.#measureOnce(key, () => measureSpeed(signal))
      // A model that was measured and not selected would stay in memory until its idle timeout.
      const isSelected = TRANSCRIPTION_USES.some((other) => this.selectRecognizer(other).detail === recognizer.detail)
      if (!isSelected) await recognizer.release?.()
    }
  }

  #measureOnce(key: string, measureSpeed: () => Promise<RecognizerSpeed>): Promise<void> {
    const measurement = this.#queue.then(async () => {
      if (this.#store.readSpeeds()[key]) return
      const speed = await measureSpeed()
      const isUnreliable = (speed.gpu ?? speed).calls > SPEED_BUDGETS.calls && (await this.#isBusy())
      this.#store.saveSpeed(key, {
        ...speed,
        expiresAtMs: isUnreliable ? Date.now() + BUSY_MEASUREMENT_TTL_MS : undefined,
      })
      this.changed.emit()
    })
    this.#queue = measurement.catch(() => {})
    return measurement
  }
}
