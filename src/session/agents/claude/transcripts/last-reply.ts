import { forEachInSlices } from '../../../../platform/time-slices.ts'
import type { TranscriptLine } from './lines.ts'
import { TranscriptReader } from './reader.ts'

/** Yields the text blocks of the last reply, last first, and an empty string for each other line that it reads. */
function* readReplyBlocks(newestFirstLines: Iterable<TranscriptLine>): Generator<string> {
  let hasText = false
  let messageId: string | undefined
  for (const line of newestFirstLines) {
    if (line.kind === 'prompt' && !line.sidechain) return
    if (line.sidechain || line.kind !== 'reply' || line.isPlaceholder) {
      yield ''
      continue
    }
    if (hasText && (!messageId || line.messageId !== messageId)) return
    messageId = line.messageId
    hasText ||= line.text.trim() !== ''
    yield line.text
  }
}

const joinBlocks = (blocks: string[]): string | undefined => blocks.toReversed().join('\n\n') || undefined

/** Like `readLastReply`, for lines that are in memory. */
export function findLastReply(newestFirstLines: TranscriptLine[]): string | undefined {
  return joinBlocks([...readReplyBlocks(newestFirstLines)].filter((text) => text.trim()))
}

/**
 * Returns the text of the last assistant message that has any, or undefined if the last turn has none. Reads in time
 * slices, since a turn of tool calls alone can span many megabytes.
 */
export async function readLastReply(transcriptPath: string): Promise<string | undefined> {
  using reader = new TranscriptReader(transcriptPath)
  const blocks: string[] = []
  await forEachInSlices(readReplyBlocks(reader.readBackward()), (text) => text.trim() && blocks.push(text))
  return joinBlocks(blocks)
}
