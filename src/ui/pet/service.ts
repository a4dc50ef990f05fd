import { getUiLocale } from '../../common/localization.ts'
import type { PackLabels, PetPack, petService } from '../../protocol/pet.ts'
import type { petMoodService } from '../../protocol/pet-mood.ts'
import { hostClient } from '../common/host.ts'

export const petClient = hostClient.getService<typeof petService>('pet')
export const petMoodClient = hostClient.getService<typeof petMoodService>('petMood')

export const reducedMotionQuery = matchMedia('(prefers-reduced-motion: reduce)')

export const getLocalizedLabels = (pack: PetPack): PackLabels => pack.localizedNames[getUiLocale()] ?? pack
