import { extname } from 'node:path'
import type { AdAggregator } from '../aggregator.ts'
import { createScanError } from '../errors.ts'
import { type InboxProvider, readTextFile } from '../provider.ts'
import { splitMessages } from '../split-messages.ts'
import { looksLikeTable } from '../table-columns.ts'

export const MAX_PASTED_BYTES = 1_000_000

export async function readPastedText(pastedText: string, now: number, aggregator: AdAggregator): Promise<void> {
  if (Buffer.byteLength(pastedText) > MAX_PASTED_BYTES) throw createScanError('too_long')
  if (pastedText.trim() === '') throw createScanError('nothing_pasted')
  if (looksLikeTable(pastedText)) return (await import('../table.ts')).readTable(pastedText, aggregator, now)
  for (const text of splitMessages(pastedText.trim())) {
    aggregator.messageCount++
    aggregator.addMessage({ text, sender: '', time: undefined })
  }
}

/** Reads ads that were pasted or saved as plain text. */
export const pastedProvider: InboxProvider = {
  format: {
    matches: ({ path }) => ['', '.txt', '.text', '.md', '.sms'].includes(extname(path).toLowerCase()),
    async read(file, aggregator, now) {
      if (file.size > MAX_PASTED_BYTES) throw createScanError('too_long')
      await readPastedText(await readTextFile(file), now, aggregator)
    },
  },
}
