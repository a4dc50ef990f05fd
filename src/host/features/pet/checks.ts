import { getErrorMessage } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { CheckProvider } from '../../core/checks.ts'
import { validateSheetPixels } from './pack.ts'
import { createPackLibrary, createPositionStore } from './stores.ts'

const messages = getMessages('pet', 'checks')

export const checkPet: CheckProvider = async (paths, { pet }) => {
  const toFailedChecks = (error: unknown, fix: string): CheckResult[] => [
    { name: 'pet', ok: false, detail: getErrorMessage(error), fix },
  ]
  try {
    createPositionStore(paths).read()
  } catch (error) {
    return toFailedChecks(error, messages.invalidPositionFileFix())
  }
  try {
    const loadedPack = await createPackLibrary(paths).load(pet.pack)
    if (!pet.pack.startsWith('built-in/')) await validateSheetPixels(loadedPack)
    return [{ name: 'pet', ok: true, detail: `${loadedPack.pack.displayName} (${pet.pack})`, fix: '' }]
  } catch (error) {
    return toFailedChecks(error, messages.invalidPackFix())
  }
}
