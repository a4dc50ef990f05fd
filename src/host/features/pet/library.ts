import { existsSync } from 'node:fs'
import { readdir, rename, rm, stat } from 'node:fs/promises'
import { basename, dirname, join, parse } from 'node:path'
import { getErrorCode, getErrorMessage, UserError } from '../../../common/errors.ts'
import { writePrivateFile } from '../../../platform/files.ts'
import type { InvalidPack, PackSource, PetPack } from '../../../protocol/pet.ts'
import { MAX_PACK_ZIP_MEGABYTES } from '../../../protocol/pet-limits.ts'
import { messages } from './messages.ts'
import { type LoadedPack, loadPack, validateSheetPixels } from './pack.ts'
import { createDirectoryReader, createZipReader, readRegularFile, validateFileSize } from './pack-files.ts'

const PACK_SOURCES: PackSource[] = ['built-in', 'added', 'codex']

/** The installed packs, in one directory per `PackSource`. Only the `added` directory is written to. */
export class PackLibrary {
  readonly directories: Record<PackSource, string>

  constructor(directories: Record<PackSource, string>) {
    this.directories = directories
  }

  async list(): Promise<(PetPack | InvalidPack)[]> {
    const packs: (PetPack | InvalidPack)[] = []
    for (const source of PACK_SOURCES) {
      for (const name of await this.#listPackNames(source)) {
        const key = `${source}/${name}`
        packs.push(await this.get(key).catch((error) => ({ key, source, errorMessage: getErrorMessage(error) })))
      }
    }
    return packs
  }

  async get(key: string): Promise<PetPack> {
    const { source } = this.#resolveKey(key)
    return { ...(await this.load(key)).pack, key, source }
  }

  async load(key: string): Promise<LoadedPack> {
    const { directory } = this.#resolveKey(key)
    return loadPack(createDirectoryReader(directory), basename(directory))
  }

  /**
   * Returns row `row` of a built-in pack as SVG, or undefined for other packs: those are rendered only from bitmaps,
   * whose decoding cost is bounded.
   */
  async readSvgRow(key: string, row: number): Promise<Buffer | undefined> {
    const { source, directory } = this.#resolveKey(key)
    return source === 'built-in' ? createDirectoryReader(directory)(`rows/${row}.svg`, 1) : undefined
  }

  /** Installs the pack at `path`, which is a pack directory, its pet.json or a zip file. */
  async addPath(path: string): Promise<PetPack> {
    const stats = await stat(path).catch(() => undefined)
    if (!stats) throw new UserError(messages.pathNotFound({ path }))
    const directory = stats.isDirectory() ? path : basename(path) === 'pet.json' ? dirname(path) : undefined
    if (directory) return this.#install(await loadPack(createDirectoryReader(directory), basename(directory)))
    return this.addZip(await readRegularFile(path, basename(path), MAX_PACK_ZIP_MEGABYTES), basename(path))
  }

  async addZip(bytes: Buffer, fileName: string): Promise<PetPack> {
    validateFileSize(fileName, bytes.length, MAX_PACK_ZIP_MEGABYTES)
    return this.#install(await loadPack(await createZipReader(bytes), parse(fileName).name))
  }

  async remove(key: string): Promise<void> {
    const { source, directory } = this.#resolveKey(key)
    if (source !== 'added') throw new UserError(messages.notRemovable())
    await rm(directory, { recursive: true })
  }

  /** Installs atomically: writes to a hidden staging directory, then renames it. It replaces another version. */
  async #install(loadedPack: LoadedPack): Promise<PetPack> {
    await validateSheetPixels(loadedPack)
    const { pack, manifest, sheet } = loadedPack
    const slug =
      (manifest.id ?? pack.displayName)
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join('-')
        .slice(0, 30) ?? 'pet'
    // A pack that is named only by its directory may share that name with an unrelated one.
    const isNamed = Boolean(manifest.id ?? manifest.displayName)
    const name =
      (isNamed && (await this.#findOtherVersion(slug, pack.displayName))) || `${slug}-${pack.revision.slice(0, 6)}`
    const [directory, stagingDirectory] = [join(this.directories.added, name), join(this.directories.added, `.${name}`)]
    const spritesheetPath = `spritesheet.${sheet.type}`
    try {
      writePrivateFile(join(stagingDirectory, spritesheetPath), sheet.bytes)
      writePrivateFile(
        join(stagingDirectory, 'pet.json'),
        JSON.stringify({ ...manifest, displayName: pack.displayName, spritesheetPath }),
      )
      await rm(directory, { recursive: true, force: true })
      await rename(stagingDirectory, directory)
    } catch (error) {
      await rm(stagingDirectory, { recursive: true, force: true }).catch(() => {})
      throw new UserError(messages.saveFailed({ cause: getErrorCode(error) ?? getErrorMessage(error) }))
    }
    return this.get(`added/${name}`)
  }

  /** Returns the directory name of the added pack with this `slug` and `displayName`. */
  async #findOtherVersion(slug: string, displayName: string): Promise<string | undefined> {
    for (const name of await this.#listPackNames('added')) {
      if (name.replace(/-[^-]*$/, '') !== slug) continue
      const pack = await this.get(`added/${name}`).catch(() => undefined)
      if (pack?.displayName === displayName) return name
    }
    return undefined
  }

  async #listPackNames(source: PackSource): Promise<string[]> {
    const entries = await readdir(this.directories[source], { withFileTypes: true }).catch(() => [])
    const directories = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
    return directories.map((entry) => entry.name).sort()
  }

  #resolveKey(key: string): { source: PackSource; directory: string } {
    const [, prefix, name = ''] = /^([a-z-]+)\/([^./\\][^/\\]*)$/.exec(key) ?? []
    const source = PACK_SOURCES.find((candidate) => candidate === prefix)
    const directory = source && join(this.directories[source], name)
    if (!source || !directory || !existsSync(directory)) throw new UserError(messages.unknownPack({ key }))
    return { source, directory }
  }
}
