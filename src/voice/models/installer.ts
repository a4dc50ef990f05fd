import { Emitter } from '../../common/emitter.ts'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { getInstallPercent, runtimeMessages } from '../../common/voice-labels.ts'
import {
  type InstallProgress,
  type InstallStates,
  MEASUREMENT_INSTALL_ID,
  RUNTIME_INSTALL_ID,
} from '../../protocol/voice-providers.ts'
import { InstallTask } from '../network/install-task.ts'
import { type CatalogModel, findCatalogModel, listCatalogModels, MODEL_CATALOG } from './catalog.ts'
import type { ModelStore } from './model-store.ts'

const messages = getMessages('voice', 'installer')

function requireModel(id: string): CatalogModel {
  const model = findCatalogModel(id)
  if (model) return model
  throw new UserError(messages.unknownModel({ id, ids: MODEL_CATALOG.map((entry) => entry.id).join(', ') }), 'usage')
}

/** The steps of an install other than the model's download. */
export interface InstallSteps {
  installRuntime(task: InstallTask): Promise<void>
  /** Times the recognizers that are not measured yet, or the processor if there is none. */
  measureSpeed(task: InstallTask): Promise<void>
}

interface InstallJob {
  id: string
  name: string
  /** The model to suggest if the hub rejects the request for this one. */
  fallbackModelId?: string
  run(task: InstallTask): Promise<void>
}

/** Runs at most one install per model id, `RUNTIME_INSTALL_ID` or `MEASUREMENT_INSTALL_ID`, and publishes the progress of each. */
export class ModelInstaller implements AsyncDisposable {
  readonly #changed = new Emitter<InstallStates>()
  readonly onChange = this.#changed.on
  readonly #activeInstalls = new Map<string, { completion: Promise<void>; abortController: AbortController }>()
  #installs: InstallStates = {}
  readonly #store: Pick<ModelStore, 'install' | 'remove'>
  readonly #steps: InstallSteps

  constructor(store: Pick<ModelStore, 'install' | 'remove'>, steps: InstallSteps) {
    this.#store = store
    this.#steps = steps
  }

  get installs(): InstallStates {
    return this.#installs
  }

  /** Resolves when the model `id` is installed. Throws `install_running` with the progress if its install is active. */
  async install(id: string): Promise<void> {
    const job = this.#createJob(id)
    if (this.#activeInstalls.has(id)) {
      throw new UserError(messages.installRunning({ name: job.name }), 'install_running', this.#installs[id])
    }
    const abortController = new AbortController()
    const completion = this.#runJob(job, abortController.signal)
    this.#activeInstalls.set(id, { completion, abortController })
    await completion
  }

  /** Settles with the result of the active install of `id`, if any. */
  async attach(id: string): Promise<void> {
    await this.#activeInstalls.get(id)?.completion
  }

  /** Aborts the install of `id`. Downloaded bytes are retained so that it can resume. */
  async pause(id: string): Promise<void> {
    this.#activeInstalls.get(id)?.abortController.abort()
    await this.attach(id).catch(() => {})
  }

  async remove(id: string): Promise<void> {
    await this.pause(id)
    await this.#store.remove(requireModel(id))
    this.#setInstallState(id, undefined)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#activeInstalls.keys()].map((id) => this.pause(id)))
  }

  #createJob(id: string): InstallJob {
    if (id === RUNTIME_INSTALL_ID)
      return { id, name: runtimeMessages.name(), run: (task) => this.#steps.installRuntime(task) }
    if (id === MEASUREMENT_INSTALL_ID)
      return { id, name: runtimeMessages.measurement(), run: (task) => this.#steps.measureSpeed(task) }
    const model = requireModel(id)
    const alternatives = listCatalogModels(model.purpose)
    const fallbackModelId = alternatives[alternatives.indexOf(model) + 1]?.id
    return { id, name: model.name, fallbackModelId, run: (task) => this.#store.install(model, task) }
  }

  async #runJob({ id, name, fallbackModelId, run }: InstallJob, signal: AbortSignal): Promise<void> {
    let lastProgress: InstallProgress = { phase: 'downloading', receivedBytes: 0, totalBytes: 0 }
    this.#setInstallState(id, lastProgress)
    const publishProgress = (progress: InstallProgress): void => {
      if (progress.phase === lastProgress.phase && getInstallPercent(progress) === getInstallPercent(lastProgress))
        return
      lastProgress = progress
      this.#setInstallState(id, lastProgress)
    }
    try {
      await run(new InstallTask(publishProgress, signal)).finally(() => this.#activeInstalls.delete(id))
      this.#setInstallState(id, undefined)
    } catch (error) {
      const fallbackId = getErrorCode(error) === 'model_rejected' ? fallbackModelId : undefined
      this.#setInstallState(
        id,
        signal.aborted ? undefined : { phase: 'failed', message: getErrorMessage(error), fallbackModelId: fallbackId },
      )
      if (signal.aborted) throw new UserError(messages.installPaused({ name }), 'install_paused')
      throw new UserError(getErrorMessage(error), getErrorCode(error), { fallbackModelId: fallbackId })
    }
  }

  #setInstallState(id: string, install: InstallStates[string] | undefined): void {
    const { [id]: _previous, ...otherInstalls } = this.#installs
    this.#installs = install ? { ...otherInstalls, [id]: install } : otherInstalls
    this.#changed.emit(this.#installs)
  }
}
