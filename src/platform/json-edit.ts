import { createScanner, type Node } from 'jsonc-parser'
import { parseJsonDocument } from './json.ts'

// `modify` of jsonc-parser reformats the lines that it touches, moves or drops their comments, and edits the first of
// two duplicate keys although the last one takes effect.

/** `message` is the dotted path of the value that should be an object. */
export class ParentTypeError extends Error {}

const getEndOffset = ({ offset, length }: Node): number => offset + length

const splice = (source: string, start: number, end: number, insertion: string): string =>
  source.slice(0, start) + insertion + source.slice(end)

/** Returns the value nodes at `keys` in source order: more than one when a key is duplicated. */
function findNodes(node: Node, [key, ...rest]: string[]): Node[] {
  if (key === undefined) return [node]
  const properties = node.type === 'object' ? (node.children ?? []) : []
  return properties.flatMap(({ children: [name, value] = [] }) =>
    name?.value === key && value ? findNodes(value, rest) : [],
  )
}

/** Returns the offset of the comma that follows `property`, or -1. */
function findComma(source: string, property: Node): number {
  const scanner = createScanner(source, true)
  scanner.setPosition(getEndOffset(property))
  scanner.scan()
  return source[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : -1
}

/** Appends a property to an object or, without `key`, an item to an array. */
function appendChild(source: string, object: Node, key: string | undefined, value: unknown): string {
  const last = object.children?.at(-1)
  const closingOffset = getEndOffset(object) - 1
  const contentEnd = source.slice(0, closingOffset).trimEnd().length
  const [, newline] = /(\r\n|\r|\n)[ \t]*$/.exec(source.slice(contentEnd, closingOffset)) ?? []
  const getIndentation = (offset: number): string =>
    /^[ \t]*/.exec(source.slice(source.lastIndexOf('\n', offset) + 1))?.[0] ?? ''
  const outerIndentation = getIndentation(closingOffset)
  const indentation = last ? getIndentation(last.offset) : `${outerIndentation}  `
  const indentUnit = indentation.slice(outerIndentation.length) || '  '
  const property =
    (key === undefined ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, newline && indentUnit)
  const hasTrailingComma = last !== undefined && findComma(source, last) >= 0
  // A line comment ends at its newline, whose preceding spaces belong to it.
  const insertionOffset = newline ? source.indexOf(newline, contentEnd) : contentEnd
  const insertion = newline ? `\n${property}`.replaceAll('\n', newline + indentation) : `${last ? ' ' : ''}${property}`
  const extended = splice(source, insertionOffset, insertionOffset, insertion + (hasTrailingComma ? ',' : ''))
  return last && !hasTrailingComma ? splice(extended, getEndOffset(last), getEndOffset(last), ',') : extended
}

function removeChild(source: string, property: Node): string {
  const siblings = property.parent?.children ?? []
  const previous = siblings[siblings.indexOf(property) - 1]
  const ownComma = findComma(source, property)
  const withoutComma = ownComma < 0 ? source : splice(source, ownComma, ownComma + 1, '')
  const end = getEndOffset(property)
  const prefix = source.slice(0, property.offset)
  const indentationStart = prefix.length - (/[ \t]*$/.exec(prefix.slice(-200))?.[0].length ?? 0)
  const [newline = ''] = /\r?\n$/.exec(source.slice(Math.max(0, indentationStart - 2), indentationStart)) ?? []
  const endsLine = /^[ \t]*\r?\n/.test(withoutComma.slice(end))
  const start = endsLine ? indentationStart - newline.length : newline ? property.offset : indentationStart
  const removed = splice(withoutComma, start, end, '')
  const previousComma = ownComma < 0 && previous ? findComma(source, previous) : -1
  return previousComma < 0 ? removed : splice(removed, previousComma, previousComma + 1, '')
}

function parseRoot(source: string): Node {
  const { root } = parseJsonDocument(source, { allowComments: true })
  if (!root) throw new Error('source holds no JSON object')
  return root
}

function findArray(source: string, keys: string[]): Node {
  const node = findNodes(parseRoot(source), keys).at(-1)
  if (node?.type !== 'array') throw new Error(`${keys.join('.')} is not an array`)
  return node
}

/** Returns `source` with `value` appended to the array at `keys`. All other bytes are kept. */
export function appendJsonItem(source: string, keys: string[], value: unknown): string {
  return appendChild(source, findArray(source, keys), undefined, value)
}

/** The inverse of `appendJsonItem`, for the item at `index`. */
export function removeJsonItem(source: string, keys: string[], index: number): string {
  const item = findArray(source, keys).children?.[index]
  return item ? removeChild(source, item) : source
}

/**
 * Returns `source` with the value at `keys` replaced, added or, when `value` is undefined, removed. All other bytes are
 * kept. `source` must hold a JSON object without syntax errors. Throws a ParentTypeError when a parent is not an object.
 */
export function editJson(source: string, keys: string[], value: unknown): string {
  const root = parseRoot(source)
  const node = findNodes(root, keys).at(-1)
  if (value === undefined) return node?.parent ? editJson(removeChild(source, node.parent), keys, value) : source
  if (node) return splice(source, node.offset, getEndOffset(node), JSON.stringify(value))
  const parentKeys = keys.slice(0, -1)
  const key = keys.at(-1) ?? ''
  const parent = findNodes(root, parentKeys).at(-1)
  if (parent?.type === 'object') return appendChild(source, parent, key, value)
  if (parent) throw new ParentTypeError(parentKeys.join('.'))
  return editJson(source, parentKeys, { [key]: value })
}
