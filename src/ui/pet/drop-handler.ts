import { getErrorCode } from '../../common/errors.ts'
import { attachFiles } from '../attachments/service.ts'
import { addDroppedPack } from './add-pack.ts'
import type { PetDropData } from './drop-data.ts'

/** Adds and selects a dropped pack. Any other drop is attached to the chat. */
export async function handlePetDrop(dropData: PetDropData): Promise<void> {
  const { pickedFiles } = dropData
  const isPackCandidate =
    pickedFiles.length === 1 && pickedFiles.every(({ file, isDirectory }) => isDirectory || /\.zip$/i.test(file.name))
  try {
    if (isPackCandidate) return void (await addDroppedPack(dropData))
  } catch (error) {
    if (getErrorCode(error) !== 'not_a_pack') throw error
  }
  await attachFiles(pickedFiles)
}
