import { z } from 'zod'
import type { TranscriptEvent } from './events.ts'

/** A field of another program's format. A missing or mistyped value reads as undefined, and the record still parses. */
export const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined)

export const optionalStringSchema = lenient(z.string())
export const countSchema = z.number().nonnegative().catch(0)
export const objectSchema = z.record(z.string(), z.unknown()).catch({})

/** Converts an ISO 8601 time to epoch milliseconds. */
export const timestampSchema = z.string().transform(Date.parse).pipe(z.number())

/** Converts a string, or a list of parts of which some have `text`, to one string. */
export const contentSchema = z
  .union([
    z.string(),
    z
      .array(z.object({ text: optionalStringSchema, thought: lenient(z.boolean()) }).catch({}))
      .transform((parts) => parts.flatMap(({ text, thought }) => (text && !thought ? text : [])).join('\n')),
  ])
  .catch('')

/** Returns undefined if `source` is not JSON. */
export function parseJsonOrUndefined(source: string | undefined): unknown {
  try {
    return JSON.parse(source ?? '')
  } catch {
    return undefined
  }
}

/** Converts `value` if it matches `schema`, and otherwise reports an unknown record. */
export function parseRecord<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  convert: (record: z.output<Schema>) => TranscriptEvent[],
): TranscriptEvent[] {
  const result = schema.safeParse(value)
  return result.success ? convert(result.data) : [{ type: 'unknownRecord' }]
}

/** Returns the entries of `record` that are not null and not named in `keys`. */
export function omitKeys(record: Record<string, unknown>, keys: string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => value !== null && !keys.includes(key)))
}
