import { existsSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { DatabaseSync, type StatementSync } from 'node:sqlite'
import { dispose } from '../common/disposable.ts'
import { createPrivateDirectory } from './files.ts'

const BUSY_TIMEOUT_MS = 10_000

type SqlValue = string | number | null

export interface IndexSchema {
  version: number
  /** The statements that create the tables. */
  sql: string
}

/** A SQLite file that holds only data that can be rebuilt. Mode `write` creates the file and the tables of `schema`. */
export class IndexDatabase {
  readonly #statements = new Map<string, StatementSync>()
  readonly #database: DatabaseSync
  readonly #version: number
  readonly path: string

  constructor(path: string, mode: 'read' | 'write', schema: IndexSchema) {
    this.path = path
    this.#version = schema.version
    if (mode === 'write' && !existsSync(path)) {
      createPrivateDirectory(dirname(path))
      // SQLite creates its journal with the file mode of the database.
      writeFileSync(path, '', { mode: 0o600 })
    }
    this.#database = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS })
    if (mode === 'read') return
    try {
      this.execute('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON')
      if (!this.hasTables)
        this.transaction(() => this.execute(`${schema.sql}; PRAGMA user_version = ${schema.version}`))
    } catch (error) {
      dispose(this)
      throw error
    }
  }

  get hasTables(): boolean {
    return this.get<{ user_version: number }>('PRAGMA user_version')?.user_version === this.#version
  }

  /** Changes whenever another connection commits. */
  get dataVersion(): number | undefined {
    return this.get<{ data_version: number }>('PRAGMA data_version')?.data_version
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[]
  }

  /**
   * Returns the value of `expression` for each row of `select`. One JSON array transfers much faster than 10,000 rows.
   */
  selectArray<Item>(expression: string, select: string, ...values: SqlValue[]): Item[] {
    const row = this.get<{ items: string }>(
      `SELECT json_group_array(${expression}) AS items FROM (${select})`,
      ...values,
    )
    return JSON.parse(row?.items ?? '[]')
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined
  }

  run(sql: string, ...values: SqlValue[]): number {
    const statement = this.#prepare(sql)
    // FTS5 leaves `lastInsertRowid` above 2^53, which `run` rejects as a number.
    statement.setReadBigInts(true)
    return Number(statement.run(...values).lastInsertRowid)
  }

  execute(sql: string): void {
    this.#database.exec(sql)
  }

  transaction(callback: () => void): void {
    this.#runTransaction('IMMEDIATE', callback)
  }

  /** Runs the queries of `callback` against one state of the database, with one acquisition of its locks. */
  readSnapshot<Result>(callback: () => Result): Result {
    return this.#runTransaction('DEFERRED', callback)
  }

  [Symbol.dispose](): void {
    this.#database.close()
  }

  #runTransaction<Result>(mode: 'IMMEDIATE' | 'DEFERRED', callback: () => Result): Result {
    this.execute(`BEGIN ${mode}`)
    try {
      const result = callback()
      this.execute('COMMIT')
      return result
    } finally {
      if (this.#database.isTransaction) this.execute('ROLLBACK')
    }
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }
}

/** Returns true if `error` is SQLite's report of a corrupt database file. */
export function isCorruptionError(error: unknown): boolean {
  return error instanceof Error && /malformed|not a database|corrupt/i.test(error.message)
}
