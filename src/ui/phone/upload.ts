import { getErrorCode } from '../../common/errors.ts'
import { type ScanCounts, UPLOAD_CHUNK_BYTES } from '../../protocol/phone.ts'
import { postBytes } from '../common/host.ts'
import { phoneClient } from './service.ts'

type ProgressListener = (fraction: number) => void

type PickedFile = File & { path?: string }

/** Scans each of `files` in turn, and returns their total counts. A database's -wal and -shm files belong to it. */
export async function scanFiles(files: PickedFile[], onProgress: ProgressListener): Promise<ScanCounts> {
  const mainFiles = files.filter((file) => !/-(wal|shm)$/.test(file.name))
  const total = { messages: 0, ads: 0 }
  for (const file of mainFiles.length > 0 ? mainFiles : files) {
    const { messages, ads } = await scanFile(file, files, onProgress)
    total.messages += messages
    total.ads += ads
  }
  return total
}

/** Scans `mainFile` by `path`, which NW.js exposes, and otherwise uploads it. A backup can be gigabytes. */
async function scanFile(mainFile: PickedFile, files: File[], onProgress: ProgressListener): Promise<ScanCounts> {
  try {
    if (mainFile.path) return await phoneClient.call('scanInbox', { file: mainFile.path })
  } catch (error) {
    // macOS may grant access to a dropped file only to the page's process.
    if (!['not_found', 'no_permission', 'full_disk_access'].includes(getErrorCode(error) ?? '')) throw error
  }
  return uploadAndScan(mainFile, files, onProgress)
}

/** Uploads `mainFile` in chunks, with its write-ahead log if `files` contains it, and scans it. */
async function uploadAndScan(mainFile: File, files: File[], onProgress: ProgressListener): Promise<ScanCounts> {
  const id = crypto.randomUUID()
  const walFiles = files.filter((file) => file.name === `${mainFile.name}-wal`)
  for (const file of [mainFile, ...walFiles]) {
    const query = { id, name: mainFile.name, ...(file !== mainFile && { log: '1' }) }
    for (let offset = 0; offset === 0 || offset < file.size; offset += UPLOAD_CHUNK_BYTES) {
      onProgress(offset / (file.size || 1))
      await postBytes('inbox', query, file.slice(offset, offset + UPLOAD_CHUNK_BYTES))
    }
  }
  onProgress(1)
  return phoneClient.call('scanUpload', { id, name: mainFile.name })
}
