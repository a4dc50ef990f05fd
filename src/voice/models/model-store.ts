import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { LocalModel, ModelFamily } from '../engine/contract.ts'
import type { SpeechEngine } from '../engine/engine.ts'
import { createDownloadError } from '../network/download-error.ts'
import { InstallTask, sumSizes } from '../network/install-task.ts'
import { getProxyConfig } from '../network/proxy.ts'
import type { RuntimeStore } from '../runtime/runtime-store.ts'
import { type CatalogModel, MODEL_CATALOG } from './catalog.ts'
import { resolveModelFiles } from './hub.ts'

const messages = getMessages('voice', 'modelStore')

export const DEFAULT_HUB_URL = 'https://huggingface.co'
/** The file that identifies each kind of Whisper directory that must be converted: a checkpoint, and format v1. */
const UNCONVERTED_WEIGHT_FILES = ['model.safetensors', 'decoder.weights']

/** Format v2 changed only Whisper's files, so other models and unfinished downloads still use this directory name. */
function getVersion1Directory(directory: string): string {
  return directory.replace(/\.v2$/, '.v1')
}

/** Returns the model family that matches the files in `directory`, or undefined. */
export function detectModelFamily(directory: string): ModelFamily | undefined {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return undefined
  const names = readdirSync(directory)
  if (names.includes('decoder.weights') || names.includes('weights.json')) return 'whisper'
  if (names.some((name) => name.endsWith('.onnx.json'))) return 'piper'
  return MODEL_CATALOG.find(({ files }) => files.every((name) => existsSync(join(directory, name))))?.family
}

/** The installed models. A model directory is created atomically; an incomplete download is stored in NAME.partial. */
export class ModelStore {
  readonly #conversions = new Map<string, Promise<void>>()
  readonly #root: string
  readonly #engine: Pick<SpeechEngine, 'convertWhisper' | 'release'>
  readonly #getEnvironment: () => NodeJS.ProcessEnv
  readonly #runtimes?: Pick<RuntimeStore, 'install' | 'getMissingBytes'>

  constructor(
    root: string,
    engine: Pick<SpeechEngine, 'convertWhisper' | 'release'>,
    getEnvironment: () => NodeJS.ProcessEnv = () => process.env,
    runtimes?: Pick<RuntimeStore, 'install' | 'getMissingBytes'>,
  ) {
    this.#root = root
    this.#engine = engine
    this.#getEnvironment = getEnvironment
    this.#runtimes = runtimes
  }

  /** Returns the location of the model, whether or not it is installed. */
  locate({ id, family }: Pick<CatalogModel, 'id' | 'family'>): LocalModel {
    return { family, directory: join(this.#root, `${id}.${family === 'whisper' ? 'v2' : 'v1'}`) }
  }

  has(model: CatalogModel): boolean {
    const { directory } = this.locate(model)
    return existsSync(directory) || existsSync(getVersion1Directory(directory))
  }

  /** Installs `model` and the runtime that it needs. */
  async install(model: CatalogModel, task = new InstallTask()): Promise<void> {
    if (this.has(model)) return
    const { directory } = this.locate(model)
    const partialDirectory = `${getVersion1Directory(directory)}.partial`
    const environment = this.#getEnvironment()
    const hubUrl = (environment.HF_ENDPOINT || DEFAULT_HUB_URL).replace(/\/+$/, '')
    const options = { proxy: getProxyConfig(environment) }
    try {
      const files = await resolveModelFiles(hubUrl, model, task.getDownloadOptions(options))
      task.totalBytes = sumSizes(files) + (this.#runtimes?.getMissingBytes([model.family]) ?? 0)
      await task.download(files, partialDirectory, options)
      await this.#runtimes?.install([model.family], task)
      task.reportProgress('preparing')
      if (model.family === 'whisper') await this.#convertWhisper(partialDirectory, directory, task.signal)
      else renameSync(partialDirectory, directory)
      await rm(partialDirectory, { recursive: true, force: true })
    } catch (error) {
      task.signal?.throwIfAborted()
      const remediation = messages.chooseAnother({ repository: model.repository })
      throw createDownloadError('model', error, {
        name: model.name,
        server: hubUrl,
        directory: this.#root,
        remediation,
      })
    }
  }

  async remove(model: CatalogModel): Promise<void> {
    const { directory } = this.locate(model)
    await this.#engine.release(directory)
    const partialDirectory = `${getVersion1Directory(directory)}.partial`
    for (const installedDirectory of [getVersion1Directory(directory), directory]) {
      await rm(partialDirectory, { recursive: true, force: true })
      if (existsSync(installedDirectory)) renameSync(installedDirectory, partialDirectory)
    }
    await rm(partialDirectory, { recursive: true, force: true })
  }

  /**
   * Returns `model` in a loadable format. A user-supplied Whisper checkpoint is converted once and cached in the store.
   * A model that the store holds in format v1 is converted, and then deleted.
   */
  async prepare(model: LocalModel): Promise<LocalModel> {
    if (model.family !== 'whisper') return model
    const converted = this.#locateConversion(model)
    const { directory } = converted
    const previousDirectory = getVersion1Directory(directory)
    const hasPrevious =
      previousDirectory !== directory && dirname(directory) === this.#root && existsSync(previousDirectory)
    if (!existsSync(directory)) {
      await this.#conversions.getOrInsertComputed(directory, () =>
        this.#convertWhisper(hasPrevious ? previousDirectory : model.directory, directory).finally(() =>
          this.#conversions.delete(directory),
        ),
      )
    }
    // A failed or interrupted deletion is repeated at the next use.
    if (hasPrevious) await rm(previousDirectory, { recursive: true, force: true }).catch(() => {})
    return converted
  }

  #locateConversion(model: LocalModel): LocalModel {
    const [stats] = UNCONVERTED_WEIGHT_FILES.flatMap(
      (name) => statSync(join(model.directory, name), { throwIfNoEntry: false }) ?? [],
    )
    if (!stats) return model
    const key = createHash('sha256').update(`${model.directory}:${stats.size}:${stats.mtimeMs}`).digest('hex')
    return this.locate({ id: `folder-${key.slice(0, 16)}`, family: 'whisper' })
  }

  async #convertWhisper(source: string, directory: string, signal?: AbortSignal): Promise<void> {
    const stagingDirectory = `${directory}.converting`
    mkdirSync(stagingDirectory, { recursive: true })
    try {
      await this.#engine.convertWhisper(source, stagingDirectory, signal)
      renameSync(stagingDirectory, directory)
    } catch (error) {
      await rm(stagingDirectory, { recursive: true, force: true })
      throw new UserError(
        messages.conversionFailed({ directory: source, cause: getErrorMessage(error) }),
        'model_unusable',
      )
    }
  }
}
