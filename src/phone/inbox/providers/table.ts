import { extname } from 'node:path'
import { createTableError } from '../errors.ts'
import { type InboxProvider, readTextFile } from '../provider.ts'

const MAX_TABLE_MEGABYTES = 50

/** Reads messages that were exported as CSV or TSV. */
export const tableProvider: InboxProvider = {
  format: {
    matches: ({ path }) => ['.csv', '.tsv', '.tab'].includes(extname(path).toLowerCase()),
    async read(file, aggregator, now) {
      if (file.size > MAX_TABLE_MEGABYTES * 1e6)
        throw createTableError('table_too_large', { path: file.path, megabytes: MAX_TABLE_MEGABYTES })
      const { readTable } = await import('../table.ts')
      readTable(await readTextFile(file), aggregator, now)
    },
  },
}
