import type { attachmentsService } from '../../protocol/attachments.ts'
import { hostClient, postBytes } from '../common/host.ts'

export const attachmentsClient = hostClient.getService<typeof attachmentsService>('attachments')

export interface SelectedFile {
  /** `path` is set in NW.js, but not in a browser. */
  file: File & { path?: string }
  isDirectory?: boolean
}

/** Uploads `selectedFiles` to the host, which validates them and reports the result in the service state. */
export async function attachFiles(selectedFiles: SelectedFile[]): Promise<void> {
  if (selectedFiles.length === 0) return
  const files = selectedFiles.map(({ file: { name, size }, isDirectory = false }) => ({ name, size, isDirectory }))
  const ids = await attachmentsClient.call('beginUploads', { files })
  for (const [index, id] of ids.entries()) {
    const file = selectedFiles[index]?.file
    if (!id || (file?.path && (await attachmentsClient.call('addPath', { id, path: file.path })))) continue
    await postBytes('attachment', { id }, file).catch((error: Error) =>
      attachmentsClient.call('failUpload', { id, cause: error.name }),
    )
  }
}

/** Returns the files of a paste or drop. Must be called during the event, after which `transfer` is inaccessible. */
export function getTransferFiles(transfer: DataTransfer | null): SelectedFile[] {
  return [...(transfer?.items ?? [])].flatMap((item) => {
    const file = item.getAsFile()
    return file ? [{ file, isDirectory: item.webkitGetAsEntry()?.isDirectory }] : []
  })
}
