import { rmSync } from 'node:fs'
import { z } from 'zod'
import { JsonStore } from '../platform/store.ts'
import type { ConsentRow } from '../protocol/phone.ts'
import { getCallKey, getTargetKey } from './inbox/identity.ts'

const targetSchema = z.object({ key: z.string(), number: z.string(), code: z.string().nullable() })
const fileSchema = z.object({ targets: z.array(targetSchema).default([]) })

export type UnfinishedTarget = z.infer<typeof targetSchema>

/**
 * Persists the targets that a batch has yet to call, so that the next host can offer them. The file records no consent,
 * and exists only while there are such targets.
 */
export class UnfinishedCalls {
  readonly #store: JsonStore<typeof fileSchema>
  #restoredTargets?: UnfinishedTarget[]
  #current: UnfinishedTarget[] = []
  #savedKeys?: string

  constructor(path: string) {
    this.#store = new JsonStore(path, 1, fileSchema)
  }

  /** The targets that an earlier host left. Throws a UserError if the file does not parse. */
  get restoredTargets(): UnfinishedTarget[] {
    this.#restoredTargets ??= this.#store.read().targets
    return this.#restoredTargets
  }

  /** Records `rows` as the unfinished part of this host's batch. They are no longer `restoredTargets`. */
  setCurrentRows(rows: ConsentRow[]): void {
    const callKeys = new Set(rows.map(getCallKey))
    this.#current = rows.map((row) => ({ key: getTargetKey(row), number: row.number, code: row.code }))
    this.#writeFile(this.restoredTargets.filter((target) => !callKeys.has(getCallKey(target))))
  }

  /** Discards the restored targets for which `predicate` holds, by default all. */
  discardRestoredTargets(predicate: (target: UnfinishedTarget) => boolean = () => true): void {
    this.#writeFile(this.restoredTargets.filter((target) => !predicate(target)))
  }

  #writeFile(restoredTargets: UnfinishedTarget[]): void {
    this.#restoredTargets = restoredTargets
    const targets = [...restoredTargets, ...this.#current]
    const keys = targets.map(({ key }) => key).join('\n')
    if (keys === this.#savedKeys) return
    if (targets.length > 0) this.#store.write({ targets })
    else rmSync(this.#store.path, { force: true })
    this.#savedKeys = keys
  }
}
