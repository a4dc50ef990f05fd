import { MAX_CALL_REAL_TIME_FACTOR, SPEED_BUDGETS, type TranscriptionUse } from '../../protocol/voice-providers.ts'
import { type CatalogModel, listCatalogModels } from '../models/catalog.ts'

/** The key of the measurement that needs no model. */
export const REFERENCE_KEY = 'reference'

/**
 * Returns the first of `candidates`, which are in order of preference, that meets the budget of `use` or is not
 * measured yet. If there is none, returns the fastest.
 */
export function selectCandidate<Candidate>(
  candidates: readonly Candidate[],
  getMeasuredFactor: (candidate: Candidate) => number | undefined,
  use: TranscriptionUse,
): Candidate | undefined {
  const getFactor = (candidate: Candidate): number => getMeasuredFactor(candidate) ?? 0
  return (
    candidates.find((candidate) => getFactor(candidate) <= SPEED_BUDGETS[use]) ??
    candidates.toSorted((a, b) => getFactor(a) - getFactor(b))[0]
  )
}

export function isTooSlowForCalls(factor: number): boolean {
  return factor > MAX_CALL_REAL_TIME_FACTOR
}

/**
 * Returns the catalog model to download for `use`, or undefined if none would be fast enough. The speed of a model
 * that `getFactor` lacks is estimated from a measured one. Without any measurement, returns the most accurate model.
 */
export function recommendModel(
  use: TranscriptionUse,
  getFactor: (key: string) => number | undefined,
): CatalogModel | undefined {
  const getCost = ({ relativeCost }: CatalogModel): number => relativeCost?.[use] ?? 0
  const models = listCatalogModels('stt').filter(getCost)
  const referenceFactors = models.flatMap((model) => (getFactor(model.id) ?? 0) / getCost(model) || [])
  const referenceFactor = getFactor(REFERENCE_KEY) ?? referenceFactors[0] ?? 0
  const estimateFactor = (model: CatalogModel): number => getFactor(model.id) ?? referenceFactor * getCost(model)
  const model = selectCandidate(models, estimateFactor, use)
  return model && use === 'calls' && isTooSlowForCalls(estimateFactor(model)) ? undefined : model
}
