import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { getMessages } from '../../common/localization.ts'
import { formatMegabytes } from '../../common/voice-labels.ts'
import { expandHome } from '../../platform/paths.ts'
import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import type { SpeechPurpose } from '../../protocol/voice-providers.ts'
import type { LocalModel } from '../engine/contract.ts'
import { type CatalogModel, listCatalogModels } from '../models/catalog.ts'
import { detectModelFamily, type ModelStore } from '../models/model-store.ts'
import {
  type Availability,
  createAvailable,
  createUnavailable,
  type ProviderContext,
  type Verifiable,
} from './provider.ts'

const messages = getMessages('voice', 'builtin')

/** `modelKey` is the catalog id, or the path of a user's directory. */
type SelectedModel = Verifiable & { model: LocalModel; modelKey: string }

/** Splits `name` of the form `MODEL:SPEAKER`, such as `kokoro:af_heart`. The speaker is optional. */
export function parseVoiceName(name: string): { name: string; speaker?: string } {
  const [, model = name, speaker] = /^(.{2,}):(\w+)$/.exec(name) ?? []
  return { name: model, speaker }
}

/** Resolves `name` to a model: a catalog id, a model directory, or for `auto` the highest-ranked installed model. */
function selectModel(
  models: ModelStore,
  purpose: SpeechPurpose,
  name: string,
  language: SpeechLanguage,
): Availability<SelectedModel> {
  const catalogModels = listCatalogModels(purpose)
  const supportsLanguage = (model: CatalogModel): boolean => model.languages.includes(language)
  // The files of a catalog model were verified when it was installed, unlike those in a directory of the user's.
  const selectInstalled = (model: CatalogModel): Availability<SelectedModel> =>
    createAvailable(model.name, { model: models.locate(model), modelKey: model.id, verify: async () => {} })
  const path = expandHome(name)
  const family = isAbsolute(path) ? detectModelFamily(path) : undefined
  const requestedModel = catalogModels.find(
    (model) => model.id === name || model.repository === name || model.family === family,
  )
  if (name !== 'auto' && !requestedModel) {
    return createUnavailable(
      messages.unknownModel({ name }),
      messages.modelNameHint({ ids: catalogModels.map(({ id }) => id).join(', ') }),
    )
  }
  if (requestedModel && supportsLanguage(requestedModel)) {
    if (family) return createAvailable(path, { model: { family, directory: path }, modelKey: path })
    if (!models.has(requestedModel))
      return createUnavailable(messages.notInstalled({ name: requestedModel.name }), messages.downloadHint())
    return selectInstalled(requestedModel)
  }
  const installedModels = catalogModels.filter((model) => models.has(model))
  const bestModel = installedModels.find(supportsLanguage)
  if (bestModel) return selectInstalled(bestModel)
  return createUnavailable(
    requestedModel || installedModels.length > 0 ? messages.noKoreanVoice() : messages.noModel(),
    messages.downloadHint(),
  )
}

/** Returns the model that `name` selects, if both it and its runtime are installed. */
export function probeModel(
  { models, runtimes }: ProviderContext,
  purpose: SpeechPurpose,
  name: string,
  language: SpeechLanguage = 'en',
): Availability<SelectedModel> {
  const availability = selectModel(models, purpose, name, language)
  if (!availability.ok || runtimes.listMissing([availability.model.family]).length === 0) return availability
  const { family } = availability.model
  const fix = messages.installRuntime({ size: formatMegabytes(runtimes.getMissingBytes([family]) / 1e6) })
  return { ...createUnavailable(messages.noRuntime({ name: availability.detail }), fix), familyWithoutRuntime: family }
}

/** Returns whether `model` has `speaker`. Kokoro's speakers are files, and those of other families are indexes. */
export function hasSpeaker({ family, directory }: LocalModel, speaker: string): boolean {
  return family === 'kokoro' ? existsSync(join(directory, 'voices', `${speaker}.bin`)) : /^\d+$/.test(speaker)
}
