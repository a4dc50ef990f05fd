import type MarkdownIt from 'markdown-it'

const NOTE_URL_PREFIX = 'bori:note/'
// No space may follow `[[`, which distinguishes a link from the shell's `[[ -f x ]]`.
const WIKI_LINK_PATTERN = /^\[\[([^\s[\]|][^[\]|\n]*)(?:\|([^[\]\n]+))?\]\](?!\()/
const MAX_LINK_LENGTH = 600

export const buildNoteUrl = (link: string): string => `${NOTE_URL_PREFIX}?${new URLSearchParams({ link })}`

/** Matches a wiki link that starts at `start` of `source`. The groups are its target and its label. */
export const matchWikiLink = (source: string, start: number, end: number): RegExpExecArray | null =>
  source.startsWith('[[', start)
    ? WIKI_LINK_PATTERN.exec(source.slice(start, Math.min(end, start + MAX_LINK_LENGTH)))
    : null

/** Adds a rule to `markdown` that renders `[[Note]]`, `[[Note#Heading]]` and `[[Note|label]]` as links. */
export function addWikiLinks(markdown: InstanceType<typeof MarkdownIt>): void {
  markdown.inline.ruler.before('link', 'wiki_link', (state, silent) => {
    const match = matchWikiLink(state.src, state.pos, state.posMax)
    if (!match?.[1]) return false
    if (!silent) {
      state.push('link_open', 'a', 1).attrSet('href', buildNoteUrl(match[1]))
      state.push('text', '', 0).content = match[2] ?? match[1]
      state.push('link_close', 'a', -1)
    }
    state.pos += match[0].length
    return true
  })
}

/** Returns the wiki link encoded in `url`, or null if it is not a note URL. */
export function parseNoteUrl(url: string): string | null {
  return url.startsWith(NOTE_URL_PREFIX) ? new URLSearchParams(url.slice(NOTE_URL_PREFIX.length)).get('link') : null
}
