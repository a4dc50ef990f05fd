import type { DiffLine } from '../../protocol/diff.ts'
import { highlightSyntax, MAX_HIGHLIGHT_LENGTH } from './syntax.ts'

export interface SyntaxToken {
  text: string
  className: string
}

/** Strips CR, which would otherwise be escaped on every line of a CRLF file. */
export const getLineText = ({ text }: DiffLine): string => text.replace(/\r$/, '')

/** Splits highlighted `html` into the tokens of each line. The parsed document is inert and is never displayed. */
function splitTokens(html: string): SyntaxToken[][] {
  const { body } = new DOMParser().parseFromString(`<pre>\n${html}</pre>`, 'text/html')
  const lines: SyntaxToken[][] = [[]]
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT)
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const className = node.parentElement?.className ?? ''
    for (const [index, text] of (node.textContent ?? '').split('\n').entries()) {
      if (index > 0) lines.push([])
      if (text) lines.at(-1)?.push({ text, className })
    }
  }
  return lines
}

/** Returns the old and the new version of each hunk, since a string or a comment may span lines of one version. */
function listHunkVersions(lines: DiffLine[]): DiffLine[][] {
  const hunks: DiffLine[][] = [[]]
  for (const line of lines) {
    if (line.change === 'gap') hunks.push([])
    else hunks.at(-1)?.push(line)
  }
  return hunks.flatMap((hunk) => ['added', 'removed'].map((other) => hunk.filter(({ change }) => change !== other)))
}

/**
 * Resolves with the tokens of the lines in the first `MAX_HIGHLIGHT_LENGTH` characters, in the language of `path`.
 * The tokens of a line always concatenate to its text.
 */
export async function tokenizeDiff(path: string, lines: DiffLine[]): Promise<Map<DiffLine, SyntaxToken[]>> {
  const language = path.split(/[./\\]/).at(-1) ?? ''
  let totalLength = 0
  const leadingLines = lines.filter(({ text }) => {
    totalLength += text.length + 1
    return totalLength <= MAX_HIGHLIGHT_LENGTH
  })
  const tokensByLine = new Map<DiffLine, SyntaxToken[]>()
  for (const version of listHunkVersions(leadingLines)) {
    const html = await highlightSyntax(version.map(getLineText).join('\n'), language)
    for (const [index, tokens] of (html ? splitTokens(html) : []).entries()) {
      const line = version[index]
      if (line && tokens.map(({ text }) => text).join('') === getLineText(line)) tokensByLine.set(line, tokens)
    }
  }
  return tokensByLine
}
