import type MarkdownIt from 'markdown-it'
import { getMessages } from '../../common/localization.ts'
import { getImageMediaType, TAG_CHARACTER, TAG_LINK_PREFIX, TASK_MARKER } from '../../common/note-syntax.ts'
import { buildNoteUrl, matchWikiLink } from './wiki-links.ts'

type Markdown = InstanceType<typeof MarkdownIt>
type CoreRule = Parameters<Markdown['core']['ruler']['push']>[1]
type InlineRule = Parameters<Markdown['inline']['ruler']['push']>[1]
type Token = ReturnType<Markdown['parse']>[number]

const calloutTitles = new Map(Object.entries(getMessages('vault', 'calloutTitles')))

const TASK_PATTERN = new RegExp(String.raw`^${TASK_MARKER}[ \t]*`)
const TAG_PATTERN = new RegExp(String.raw`(?<!\S)#(${TAG_CHARACTER}+)`, 'uy')
const CALLOUT_PATTERN = /^\[!([\w-]+)(?:\|[^\]\n]*)?\]([+-]?)[ \t]*(.*)\n?/
const BLOCK_ID_PATTERN = /(?:^|\s)\^([a-z\d-]+)$/i
/** A URL with a scheme or a host, which is never a file of the vault. */
const EXTERNAL_URL_PATTERN = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i

const CALLOUT_TONES = {
  good: ['tip', 'hint', 'important', 'success', 'check', 'done'],
  attention: ['question', 'help', 'faq', 'warning', 'caution', 'attention'],
  bad: ['failure', 'fail', 'missing', 'danger', 'error', 'bug'],
  neutral: ['quote', 'cite', 'example'],
}

/** Moves task markers and block ids from the text to `data-` attributes, and numbers heading levels without gaps. */
const annotateBlocks: CoreRule = ({ tokens }) => {
  let headingTags: string[] = []
  for (const [index, token] of tokens.entries()) {
    const inline = tokens[index + 1]
    if (token.type === 'heading_open') {
      headingTags = [...headingTags.filter((tag) => tag < token.tag), token.tag]
      // The panel's title and the note's title have levels 1 and 2.
      token.attrSet('aria-level', String(headingTags.length + 2))
    }
    if (token.type !== 'paragraph_open' || !inline) continue
    const listItem = tokens[index - 1]?.type === 'list_item_open' ? tokens[index - 1] : undefined
    const task = listItem && TASK_PATTERN.exec(inline.content)
    if (listItem && task) {
      listItem.attrSet('data-line', String(token.map?.[0]))
      listItem.attrSet('data-done', String(task[1] !== ' '))
      inline.content = inline.content.slice(task[0].length)
      token.hidden = false
      ;(tokens[index + 2] as Token).hidden = false
    }
    const blockId = BLOCK_ID_PATTERN.exec(inline.content)
    if (!blockId) continue
    ;(listItem ?? token).attrSet('data-block', `^${blockId[1]}`)
    inline.content = inline.content.slice(0, blockId.index)
  }
}

/** Converts a quote that starts with `[!type]` to a callout, which `+` or `-` after the type makes foldable. */
const convertCallouts: CoreRule = (state) => {
  const openQuotes: Token[] = []
  state.tokens = state.tokens.flatMap((token, index, tokens) => {
    if (token.type === 'blockquote_close') token.tag = openQuotes.pop()?.tag ?? token.tag
    if (token.type !== 'blockquote_open') return token
    openQuotes.push(token)
    const [paragraphOpen, inline, paragraphClose] = tokens.slice(index + 1, index + 4)
    const match = paragraphOpen?.type === 'paragraph_open' && inline && CALLOUT_PATTERN.exec(inline.content)
    if (!match || !paragraphClose) return token
    const [header, type = '', fold, title] = match
    const [tone = 'info'] = Object.entries(CALLOUT_TONES).find(([, types]) => types.includes(type.toLowerCase())) ?? []
    inline.content = inline.content.slice(header.length)
    paragraphOpen.hidden = paragraphClose.hidden = inline.content === ''
    token.tag = fold ? 'details' : 'section'
    token.attrSet('class', `callout ${tone}`)
    if (fold === '+') token.attrSet('open', '')
    const createToken = (name: string, nesting: Token['nesting'], fields?: Partial<Token>): Token =>
      Object.assign(new state.Token(name, fold ? 'summary' : 'p', nesting), { level: token.level + 1, ...fields })
    const content =
      title || calloutTitles.get(type.toLowerCase())?.() || type.charAt(0).toUpperCase() + type.slice(1).toLowerCase()
    return [
      token,
      createToken('callout_title_open', 1, { attrs: [['class', 'callout-title']] }),
      createToken('inline', 0, { content, children: [] }),
      createToken('callout_title_close', -1),
    ]
  })
}

const parseTag: InlineRule = (state, silent) => {
  TAG_PATTERN.lastIndex = state.pos
  const [source = '', tag = ''] = TAG_PATTERN.exec(state.src) ?? []
  if (!/\D/.test(tag) || state.linkLevel > 0 || silent) return false
  state.push('link_open', 'a', 1).attrs = [
    ['href', buildNoteUrl(TAG_LINK_PREFIX + tag)],
    ['class', 'tag attention'],
  ]
  state.push('text', '', 0).content = source
  state.push('link_close', 'a', -1)
  state.pos += source.length
  return true
}

/** Parses `![[image.png|label]]`. Any other embed drops its `!` and becomes a wiki link. */
const parseEmbed: InlineRule = (state, silent) => {
  const match = state.src[state.pos] === '!' && matchWikiLink(state.src, state.pos + 1, state.posMax)
  if (!match) return false
  const [source, target = '', label = ''] = match
  const isImage = getImageMediaType(target.trim()) !== undefined
  if (isImage && !silent)
    Object.assign(state.push('image', 'img', 0), { content: label }).attrSet('src', encodeURIComponent(target.trim()))
  state.pos += 1 + (isImage ? source.length : 0)
  return true
}

function decodeUrl(url: string): string {
  try {
    return decodeURIComponent(url)
  } catch {
    return url
  }
}

const convertRelativeLinks: CoreRule = ({ tokens }) => {
  for (const token of tokens.flatMap(({ children }) => children ?? [])) {
    const href = token.type === 'link_open' && String(token.attrGet('href'))
    if (href && !EXTERNAL_URL_PATTERN.test(href)) token.attrSet('href', buildNoteUrl(decodeUrl(href)))
  }
}

/**
 * Adds Obsidian's syntax to `markdown`. The HTML has no `img` or `input`: an image of the vault is a `span` with
 * `data-image`, a remote image is a link, and a task is an `li` with `data-line`.
 */
export function addNoteSyntax(markdown: Markdown): void {
  const { escapeHtml } = markdown.utils
  markdown.enable('image')
  markdown.core.ruler.after('block', 'annotate_blocks', annotateBlocks)
  markdown.core.ruler.after('block', 'callouts', convertCallouts)
  markdown.core.ruler.push('relative_links', convertRelativeLinks)
  markdown.inline.ruler.before('link', 'embed', parseEmbed)
  markdown.inline.ruler.push('tag', parseTag)
  markdown.renderer.rules.image = (tokens, index) => {
    const token = tokens[index] as Token
    const url = String(token.attrGet('src'))
    const [size = '', width = ''] = /(?:^|\|)(\d+)(?:x\d+)?$/.exec(token.content) ?? []
    const label = token.content.slice(0, token.content.length - size.length)
    if (EXTERNAL_URL_PATTERN.test(url)) {
      const text = escapeHtml(label || url.slice(0, 200))
      return tokens[index - 1]?.type === 'link_open' ? text : `<a href="${escapeHtml(url)}">${text}</a>`
    }
    const target = decodeUrl(url)
    return `<span data-image="${escapeHtml(target)}" data-width="${width}">${escapeHtml(label || target)}</span>`
  }
}

/** Normalizes a heading or an anchor for comparison. Obsidian's links omit punctuation, and slugs replace spaces. */
export const normalizeAnchor = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s\p{P}|^]+/gu, '')
