import { isMap, isNode, isScalar, isSeq, type Pair, parseDocument, stringify, visit } from 'yaml'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'

const messages = getMessages('vault', 'frontMatter')

/** Bounds the time for which parsing blocks the event loop. */
const MAX_FRONT_MATTER_LENGTH = 50_000

export type FrontMatterListKey = 'tags' | 'sources'

/** Obsidian reads `tag` and `tags` in any case. */
const KEY_PATTERNS = { tags: /^tags?$/i, sources: /^sources$/i }
const TAG_SEPARATOR = /[,\s]+/

/** Splits a note so that `opening + frontMatter + closing + body` is `content`. Without front matter all is `body`. */
export function splitNote(content: string): { opening: string; frontMatter: string; closing: string; body: string } {
  const opening = /^---[ \t]*(?:\r\n?|\n)/.exec(content)?.[0] ?? ''
  const rest = content.slice(opening.length)
  const closing = opening ? /(?<=^|[\r\n])---[ \t]*(?:\r\n?|\n|$)/.exec(rest) : null
  if (!closing) return { opening: '', frontMatter: '', closing: '', body: content }
  const body = rest.slice(closing.index + closing[0].length)
  return { opening, frontMatter: rest.slice(0, closing.index), closing: closing[0], body }
}

/** Parses every scalar as a string. `pairs` are those of `key`; they are found even if `isValid` is false. */
function parseFrontMatter(
  source: string,
  key: FrontMatterListKey,
): { isValid: boolean; indent: string; pairs: Pair[] } {
  const { contents, errors } = parseDocument(source, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' })
  if (!isMap(contents)) return { isValid: errors.length === 0 && contents === null, indent: '', pairs: [] }
  return {
    isValid: errors.length === 0,
    indent: getLinePrefix(source, contents.range[0]),
    pairs: contents.items.filter((pair) => isScalar(pair.key) && KEY_PATTERNS[key].test(String(pair.key.value))),
  }
}

const getLinePrefix = (source: string, offset: number): string =>
  source.slice(source.slice(0, offset).lastIndexOf('\n') + 1, offset)

function collectValues(pairs: Pair[], key: FrontMatterListKey): string[] {
  const values: string[] = []
  for (const { value } of pairs) {
    if (!isNode(value)) continue
    visit(value, { Map: () => visit.SKIP, Scalar: (_, scalar) => void values.push(String(scalar.value ?? '')) })
  }
  const items = key === 'tags' ? values.flatMap((value) => value.split(TAG_SEPARATOR)) : values
  return items.map((item) => (key === 'tags' ? item.replace(/^#/, '') : item)).filter(Boolean)
}

/** Returns the tags in the front matter `source`, without `#`: from a list, or a string separated by commas or spaces. */
export function readTags(source: string): string[] {
  const frontMatter = source.replace(/\r\n?/g, '\n')
  // Only the tag properties are parsed, so that neither an error in another property nor its size matters.
  const properties = frontMatter.match(/^["']?tags?["']?[ \t]*:.*(?:\n(?![^\s#\]-]).*)*/gim)?.join('\n') ?? frontMatter
  return collectValues(parseFrontMatter(properties.slice(0, MAX_FRONT_MATTER_LENGTH), 'tags').pairs, 'tags')
}

/** Returns the `sources` in the front matter `source`. An unquoted wiki link keeps its brackets. */
export function readSources(source: string): string[] {
  const frontMatter = source
    .slice(0, MAX_FRONT_MATTER_LENGTH)
    .replace(/\r\n?/g, '\n')
    .replace(/(?<=^ *- |^sources: )\[\[[^[\]\n]+\]\] *$/gim, (link) => JSON.stringify(link.trim()))
  return collectValues(parseFrontMatter(frontMatter, 'sources').pairs, 'sources')
}

/** Formats `value` on one line, valid in both a block and a flow sequence. */
export function formatScalar(value: string): string {
  return stringify([value], { collectionStyle: 'flow', lineWidth: 0, flowCollectionPadding: false }) === `[${value}]\n`
    ? value
    : JSON.stringify(value)
}

/** Returns `source` with `values` inserted into `pair`, preserving its YAML style. */
function insertValues(source: string, pair: Pair, key: FrontMatterListKey, values: string[], eol: string): string {
  const insertText = (offset: number, addition: string): string =>
    source.slice(0, offset) + addition + source.slice(offset)
  const findNextLine = (offset: number): number => source.indexOf('\n', offset - 1) + 1
  const formatItems = (prefix: string): string =>
    values.map((value) => `${prefix}${formatScalar(value)}${eol}`).join('')
  const [keyStart = 0, keyEnd = 0] = (isNode(pair.key) && pair.key.range) || []
  const { value } = pair
  const [start = keyEnd, end = keyEnd] = (isNode(value) && value.range) || []
  const itemPrefix = `${getLinePrefix(source, keyStart)}  - `
  const literal = source.slice(start, end)

  if (literal === '') return insertText(findNextLine(keyEnd), formatItems(itemPrefix))
  // An unquoted wiki link parses as a nested sequence, but is one value.
  if (isSeq(value) && !literal.startsWith('[[')) {
    const last = value.items.at(-1)
    const lastEnd = isNode(last) ? last.range?.[1] : undefined
    if (!value.flow) return insertText(findNextLine(lastEnd ?? end), formatItems(`${getLinePrefix(source, start)}- `))
    return insertText(lastEnd ?? start + 1, `${lastEnd ? ', ' : ''}${values.map(formatScalar).join(', ')}`)
  }
  if (key === 'tags' && isScalar(value) && TAG_SEPARATOR.test(String(value.value).trim())) {
    const separator = literal.includes(',') ? ', ' : ' '
    const isQuoted = value.type === 'QUOTE_DOUBLE' || value.type === 'QUOTE_SINGLE'
    return insertText(start + literal.trimEnd().length - Number(isQuoted), separator + values.join(separator))
  }
  // A single value becomes the first item of a list, unless it is null or empty.
  const head = source.slice(0, start).replace(/[ \t]+$/, '')
  const nextLine = findNextLine(end)
  const firstItem = /^(?:null|~|""|'')$/.test(literal)
    ? source.slice(end, nextLine)
    : `${head.endsWith('\n') ? '' : eol}${itemPrefix}${source.slice(start, nextLine)}`
  return head + firstItem + formatItems(itemPrefix) + source.slice(nextLine)
}

/** Adds to the list `key` those of `values` that it lacks. The rest of `source` is never re-serialized. */
export function addListValues(source: string, key: FrontMatterListKey, values: string[], eol: string): string {
  if (values.length === 0) return source
  // The YAML parser does not treat a lone CR as a line ending.
  if (eol === '\r' && !source.includes('\n')) {
    return addListValues(source.replaceAll('\r', '\n'), key, values, '\n').replaceAll('\n', '\r')
  }
  if (source.length > MAX_FRONT_MATTER_LENGTH)
    throw new UserError(messages.tooLong({ key, limit: MAX_FRONT_MATTER_LENGTH }))
  const normalizeValue = (value: string): string => (key === 'tags' ? value.normalize('NFC').toLowerCase() : value)
  const findMissing = (pairs: Pair[]): string[] => {
    const existingValues = new Set(collectValues(pairs, key).map(normalizeValue))
    return values.filter(
      (value) => !existingValues.has(normalizeValue(value)) && existingValues.add(normalizeValue(value)),
    )
  }
  const { isValid, indent, pairs } = parseFrontMatter(source, key)
  const missing = findMissing(pairs)
  if (missing.length === 0) return source
  const pair = pairs.at(-1)
  const edited = pair
    ? insertValues(source, pair, key, missing, eol)
    : `${source}${indent}${key}:${eol}${missing.map((value) => `${indent}  - ${formatScalar(value)}${eol}`).join('')}`
  const result = parseFrontMatter(edited, key)
  if (!isValid || !result.isValid || findMissing(result.pairs).length > 0)
    throw new UserError(messages.notEditable({ key }))
  return edited
}
