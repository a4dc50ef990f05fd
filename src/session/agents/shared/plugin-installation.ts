import { mkdirSync, rmdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { z } from 'zod'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { listDirectory } from '../../../platform/directory.ts'
import { readTextIfPresent, writePrivateFile } from '../../../platform/files.ts'
import { JsonStore } from '../../../platform/store.ts'
import bridgeClientSource from './bridge-client.js?raw'
import { getRecordPath, type Installation } from './integration.ts'

const messages = getMessages('agents', 'integration')

const HEADER = '// Shows this session on Bori, the desktop pet. `bori disconnect` removes this file.\n'
const DATA_DIRECTORY_DECLARATION = /^const BORI_DATA_DIRECTORY = (".*")$/m

/** The outermost directory that the installation created. */
const recordSchema = z.object({ createdDirectory: z.string().optional() })

/** A JavaScript module of Bori's that an agent loads: `pluginSource`, preceded by the bridge's client. */
export class PluginInstallation implements Installation {
  readonly path: string
  readonly #content: string
  readonly #record: JsonStore<typeof recordSchema>

  constructor(path: string, dataDirectory: string, pluginSource: string) {
    this.path = path
    const declaration = `const BORI_DATA_DIRECTORY = ${JSON.stringify(dataDirectory)}\n`
    this.#content = [HEADER + declaration, bridgeClientSource, pluginSource].join('\n')
    this.#record = new JsonStore(getRecordPath(dataDirectory), 1, recordSchema)
  }

  readDataDirectory(): string | undefined {
    const content = readTextIfPresent(this.path)
    if (content === undefined) return undefined
    const [, literal] = DATA_DIRECTORY_DECLARATION.exec(content) ?? []
    if (!literal) throw new UserError(messages.foreignFile({ path: this.path }))
    return JSON.parse(literal)
  }

  isCurrent(): boolean {
    return this.readDataDirectory() !== undefined && readTextIfPresent(this.path) === this.#content
  }

  write(): void {
    const createdDirectory = mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 })
    if (createdDirectory) this.#record.write({ createdDirectory })
    writePrivateFile(this.path, this.#content)
  }

  remove(): void {
    rmSync(this.path)
    const { createdDirectory } = this.#record.read()
    let directory = dirname(this.path)
    while (createdDirectory && directory.startsWith(createdDirectory) && listDirectory(directory).length === 0) {
      rmdirSync(directory)
      directory = dirname(directory)
    }
  }
}
