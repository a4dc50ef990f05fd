import { rmSync, statSync } from 'node:fs'
import { writePrivateFile } from '../platform/files.ts'
import { JsonStore } from '../platform/store.ts'
import { type AdGroup, type ScanResult, scanSchema } from '../protocol/phone.ts'
import { computeFingerprint } from './inbox/identity.ts'
import { normalizeMessageText } from './inbox/normalize.ts'

const VERSION = 2

/** Adds the fields that format 1 lacks. It has the excerpt of a group's latest ad, and its time unless it was pasted. */
function migrateScan(scan: ScanResult): ScanResult {
  const migrateGroup = <Group extends AdGroup>(group: Group): Group =>
    group.fingerprints.length > 0
      ? group
      : {
          ...group,
          fingerprints: [computeFingerprint(normalizeMessageText(group.text))],
          receivedAt: scan.source.kind === 'pasted' ? [] : [Date.parse(group.lastSeen)],
        }
  const { targets, links, unclear } = scan
  return {
    ...scan,
    targets: targets.map(migrateGroup),
    links: links.map(migrateGroup),
    unclear: unclear.map(migrateGroup),
  }
}

/** Persists the ads that all scans have found. */
export class AdList {
  readonly #store: JsonStore<typeof scanSchema>
  #cache: { fileState: string; scan: ScanResult } | undefined
  #lastUpdate: Promise<unknown> = Promise.resolve()

  constructor(path: string) {
    this.#store = new JsonStore(path, VERSION, scanSchema)
  }

  /** Returns undefined if no list is stored. Throws a UserError if the file is invalid. */
  read(): ScanResult | undefined {
    const fileState = this.#readFileState()
    if (!fileState) return undefined
    if (this.#cache?.fileState !== fileState) this.#cache = { fileState, scan: migrateScan(this.#store.read()) }
    return this.#cache.scan
  }

  /** Replaces the list with the result of `transform`, or deletes it for undefined. Updates run one at a time. */
  update(transform: (list: ScanResult | undefined) => Promise<ScanResult | undefined>): Promise<void> {
    const update = this.#lastUpdate.then(async () => {
      const scan = await transform(this.read())
      if (scan) writePrivateFile(this.#store.path, JSON.stringify({ version: VERSION, ...scan }))
      else rmSync(this.#store.path, { force: true })
      this.#cache = scan && { fileState: this.#readFileState(), scan }
    })
    this.#lastUpdate = update.catch(() => {})
    return update
  }

  /** Returns '' if the file does not exist. */
  #readFileState(): string {
    const stats = statSync(this.#store.path, { throwIfNoEntry: false })
    return stats ? `${stats.mtimeMs} ${stats.size}` : ''
  }
}
