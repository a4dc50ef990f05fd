import { getTransferFiles, type SelectedFile } from '../attachments/service.ts'

/**
 * The contents of a drop. Must be read during the `drop` event, because the browser clears `dataTransfer` afterwards.
 */
export interface PetDropData {
  pickedFiles: SelectedFile[]
  entry?: FileSystemEntry | null
}

export function readDropData({ dataTransfer }: DragEvent): PetDropData {
  return { pickedFiles: getTransferFiles(dataTransfer), entry: dataTransfer?.items[0]?.webkitGetAsEntry() }
}
