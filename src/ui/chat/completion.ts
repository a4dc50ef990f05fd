import type { SlashCommand } from '../../protocol/chat.ts'

const MAX_MENTION_LENGTH = 1000

/**
 * Returns the `commands` that match a partial `/name` in `input`: exact matches first, then prefix matches, then the
 * rest.
 */
export function listCompletions(input: string, commands: SlashCommand[]): SlashCommand[] {
  const query = /^\/(\S*)$/.exec(input)?.[1]?.toLowerCase()
  if (query === undefined) return []
  if (query === '') return commands.filter(({ isAlias }) => !isAlias)
  const getRank = ({ name }: SlashCommand): number =>
    name.toLowerCase() === query ? 0 : name.toLowerCase().startsWith(query) ? 1 : 2
  return commands.filter(({ name }) => name.toLowerCase().includes(query)).sort((a, b) => getRank(a) - getRank(b))
}

/** A completion: `replacement` replaces the text before the caret from `startIndex` on. */
export interface Completion {
  label: string
  description: string
  startIndex: number
  replacement: string
}

/** Returns the partial `@path` or `@"path` at the end of `textBeforeCaret`. An email address is not one. */
export function parseFileMention(textBeforeCaret: string): { startIndex: number; query: string } | undefined {
  const tail = textBeforeCaret.slice(-MAX_MENTION_LENGTH)
  const match = /(?<!\S)@(?:"([^"\n]*)|([^\s"]*))$/.exec(tail)
  if (!match) return undefined
  return { startIndex: textBeforeCaret.length - match[0].length, query: match[1] ?? match[2] ?? '' }
}

/** Quotes `path` as Claude Code expects. A directory is left open, so that its contents are completed next. */
export function formatFileMention(path: string): string {
  const quote = /\s/.test(path) ? '"' : ''
  return /[/\\]$/.test(path) ? `@${quote}${path}` : `@${quote}${path}${quote} `
}
