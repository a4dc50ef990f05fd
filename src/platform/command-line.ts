import { expandHome } from './paths.ts'

const QUOTED_PATTERN = `"[^"]*"|'[^']*'`
/** A backslash before a space is an escape, unless it ends a Windows path such as `C:\tools\`. */
const ESCAPED_SPACE_PATTERN = String.raw`\\ (?<![a-z]:(?:\\\S*)?\\ )`

export interface CommandToken {
  /** The token as it was typed, with its quotes. */
  source: string
  /** The argument: without quotes, and with a leading unquoted `~` expanded. */
  value: string
  /** If true, the unmatched quote remains in `value`. */
  hasUnmatchedQuote: boolean
}

/** Splits `line` at unquoted whitespace. A backslash is literal, as Windows paths need, unless `allowEscapedSpaces`. */
export function tokenizeCommand(line: string, { allowEscapedSpaces = false } = {}): CommandToken[] {
  const tokenPattern = new RegExp(
    `(?:${QUOTED_PATTERN}|${allowEscapedSpaces ? `${ESCAPED_SPACE_PATTERN}|` : ''}\\S)+`,
    'gi',
  )
  return (line.match(tokenPattern) ?? []).map((source) => {
    const unquoted = source.replace(/"([^"]*)"|'([^']*)'|\\( )/g, '$1$2$3')
    return {
      source,
      value: source.startsWith('~') ? expandHome(unquoted) : unquoted,
      hasUnmatchedQuote: /["']/.test(source.replace(new RegExp(QUOTED_PATTERN, 'g'), '')),
    }
  })
}
