import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { PetPack } from '../../protocol/pet.ts'
import { MAX_PACK_ZIP_MEGABYTES } from '../../protocol/pet-limits.ts'
import { postBytes } from '../common/host.ts'
import type { PetDropData } from './drop-data.ts'
import { petClient } from './service.ts'

const messages = getMessages('pet', 'addPack')

const MAX_FILE_COUNT = 2000
const PACK_FILE_PATTERN = /(^|\/)pet\.json$|\.(webp|png)$/i

const createTooLargeError = (name: string): UserError =>
  new UserError(messages.tooLarge({ name, megabytes: MAX_PACK_ZIP_MEGABYTES, files: MAX_FILE_COUNT }))

/** Uploads `zip` as a new pack and selects it. */
export async function addPackFromZip(zip: Blob, name: string): Promise<PetPack> {
  if (zip.size > MAX_PACK_ZIP_MEGABYTES * 2 ** 20) throw createTooLargeError(name)
  const pack: PetPack = await (await postBytes('pet-zip', { name }, zip)).json()
  await petClient.call('use', { key: pack.key })
  return pack
}

/** Zips the manifest and images among `files` and uploads them, since a page cannot read a directory's path. */
export async function addPackFromFiles(files: [path: string, file: File][], name: string): Promise<PetPack> {
  const packFiles = files.filter(([path]) => PACK_FILE_PATTERN.test(path))
  const totalBytes = packFiles.reduce((sum, [, file]) => sum + file.size, 0)
  if (totalBytes > MAX_PACK_ZIP_MEGABYTES * 2 ** 20 || packFiles.length > MAX_FILE_COUNT)
    throw createTooLargeError(name)
  const { zipSync } = await import('fflate')
  const entries = await Promise.all(
    packFiles.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())]),
  )
  return addPackFromZip(new Blob([new Uint8Array(zipSync(Object.fromEntries(entries), { level: 0 }))]), `${name}.zip`)
}

async function listFilesRecursively(root: FileSystemEntry): Promise<[string, File][]> {
  const files: [string, File][] = []
  const entries = [root]
  for (const entry of entries) {
    if (entries.length > MAX_FILE_COUNT) throw createTooLargeError(root.name)
    if (entry.isFile) {
      files.push([
        entry.fullPath.slice(1),
        await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      ])
      continue
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader()
    const readNextBatch = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, reject))
    for (
      let batch = await readNextBatch();
      batch.length > 0 && entries.length <= MAX_FILE_COUNT;
      batch = await readNextBatch()
    )
      entries.push(...batch)
  }
  return files
}

export async function addDroppedPack({ pickedFiles, entry }: PetDropData): Promise<PetPack | undefined> {
  const files = pickedFiles.map(({ file }) => file)
  const [file] = files
  if (entry?.isDirectory) return addPackFromFiles(await listFilesRecursively(entry), entry.name)
  if (files.some(({ name }) => name === 'pet.json'))
    return addPackFromFiles(
      files.map((packFile) => [packFile.name, packFile]),
      'pet',
    )
  return file && addPackFromZip(file, file.name)
}
