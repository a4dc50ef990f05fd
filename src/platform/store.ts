import type { z } from 'zod'
import { describeCause, describeIssues, UserError } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import '../common/schema-issues.ts'
import { readStoredText, writePrivateFile } from './files.ts'
import { parseJsonObject } from './json.ts'

const messages = getMessages('common', 'store')

export const createUnreadableError = (path: string, cause: string): UserError =>
  new UserError(messages.unreadable({ path, cause }), 'unreadable_store')

/** Throws a UserError when `storedVersion`, read from `path`, exceeds `supportedVersion`. */
export function validateVersion(path: string, storedVersion: unknown, supportedVersion: number): void {
  const version = Number(storedVersion)
  if (version > supportedVersion) throw new UserError(messages.newerVersion({ path, version }))
}

/** The counterpart of `readStoredText`. Throws a UserError, and writes nothing, if `content` exceeds `maxMegabytes`. */
export function writeStoredText(path: string, content: string | Buffer, maxMegabytes: number): void {
  const bytes = Buffer.from(content)
  if (bytes.length > maxMegabytes * 2 ** 20)
    throw new UserError(messages.sizeLimitExceeded({ path, megabytes: maxMegabytes }))
  writePrivateFile(path, bytes)
}

/** One JSON object on disk, with a format version. A missing file reads as the schema's defaults. */
export class JsonStore<Schema extends z.ZodType<object>> {
  readonly path: string
  readonly #version: number
  readonly #schema: Schema
  readonly #maxMegabytes: number

  constructor(path: string, version: number, schema: Schema, maxMegabytes = 100) {
    this.path = path
    this.#version = version
    this.#schema = schema
    this.#maxMegabytes = maxMegabytes
  }

  /** Throws a UserError when the file does not parse. */
  read(): z.output<Schema> {
    return this.#validate(this.#readRaw())
  }

  /** Replaces the stored value. Throws a UserError, and writes nothing, if the existing file does not parse. */
  write(value: z.input<Schema> & object): void {
    this.edit(() => value)
  }

  /** Applies `transform` to the raw file contents, so keys outside the schema are preserved. */
  edit(transform: (raw: Record<string, unknown>) => object): z.output<Schema> {
    const raw = this.#readRaw()
    this.#validate(raw)
    const updated = transform(raw)
    const validated = this.#validate(updated)
    writeStoredText(
      this.path,
      `${JSON.stringify({ version: this.#version, ...updated }, null, 2)}\n`,
      this.#maxMegabytes,
    )
    return validated
  }

  #readRaw(): Record<string, unknown> {
    let raw: Record<string, unknown>
    try {
      raw = parseJsonObject(readStoredText(this.path, this.#maxMegabytes))
    } catch (error) {
      throw createUnreadableError(this.path, describeCause(error))
    }
    const { version, ...rest } = raw
    validateVersion(this.path, version, this.#version)
    return rest
  }

  #validate(raw: object): z.output<Schema> {
    const result = this.#schema.safeParse(raw)
    if (result.success) return result.data
    throw createUnreadableError(this.path, describeIssues(result.error))
  }
}
