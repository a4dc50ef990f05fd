import { existsSync } from 'node:fs'
import { z } from 'zod'
import { getErrorMessage } from '../../common/errors.ts'
import { JsonStore } from '../../platform/store.ts'
import type { CallRecord, LedgerEntry } from '../../protocol/phone.ts'

const VERSION = 1
const schema = z.object({ ownNumber: z.string().nullable().default(null) })

/**
 * Migrates ledger records of format 1, which lack `ownNumber`, without rewriting them. Their number is the one that
 * was keyed in during the call, or else the one that was in the settings at the upgrade.
 */
export class LegacyOwnNumber {
  readonly #ledgerDirectory: string
  readonly #store: JsonStore<typeof schema>
  #ownNumber: string | null = null

  constructor(ledgerDirectory: string) {
    this.#ledgerDirectory = ledgerDirectory
    this.#store = new JsonStore(`${ledgerDirectory}-upgrade.json`, VERSION, schema)
  }

  /** Stores `configuredNumber` once, so that a later change of the setting does not apply to the existing records. */
  save(configuredNumber: string): void {
    if (existsSync(this.#ledgerDirectory) && !existsSync(this.#store.path))
      this.#store.write({ ownNumber: configuredNumber || null })
  }

  /** Reads the stored number for `resolve`. Returns the error message if its file is invalid. */
  load(): string[] {
    try {
      this.#ownNumber = this.#store.read().ownNumber
      return []
    } catch (error) {
      return [getErrorMessage(error)]
    }
  }

  resolve({ ownNumber, transcript }: CallRecord): Pick<LedgerEntry, 'ownNumber' | 'isOwnNumberAssumed'> {
    if (ownNumber !== undefined) return { ownNumber, isOwnNumberAssumed: false }
    const keys = transcript.flatMap((entry) =>
      entry.kind === 'keys' && entry.reason === 'my-number' ? entry.keys : [],
    )
    const subscriber = /^0(1[016-9]\d{7,8}|70\d{8})[#*]?$/.exec(keys.at(-1) ?? '')?.[1]
    if (subscriber) return { ownNumber: `+82${subscriber}`, isOwnNumberAssumed: false }
    return { ownNumber: this.#ownNumber, isOwnNumberAssumed: this.#ownNumber !== null }
  }
}
