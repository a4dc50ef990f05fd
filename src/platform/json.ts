import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'
import { getMessages } from '../common/localization.ts'

const messages = getMessages('common', 'json')

export interface JsonDocument {
  /** The parsed tree, partial after a syntax error. Undefined if `source` contains no object. */
  root?: Node
  /** The first syntax error, as a clause that gives its position and never quotes `source`. */
  syntaxError?: string
}

function describeSyntaxError(source: string, { error, offset }: ParseError): string {
  const lines = source.slice(0, offset).split('\n')
  return messages.syntax({
    code: printParseErrorCode(error),
    line: lines.length,
    column: (lines.at(-1) ?? '').length + 1,
  })
}

/** Parses a JSON object that may have trailing commas and a byte order mark. Node offsets index `source`. */
export function parseJsonDocument(source: string, { allowComments }: { allowComments: boolean }): JsonDocument {
  const errors: ParseError[] = []
  let root: Node | undefined
  try {
    const options = { allowTrailingComma: true, allowEmptyContent: true, disallowComments: !allowComments }
    root = parseTree(source.replace(/^\ufeff/, ' '), errors, options)
  } catch {
    return { syntaxError: messages.tooDeep() }
  }
  const syntaxError = errors[0] && describeSyntaxError(source, errors[0])
  return root && root.type !== 'object' ? { syntaxError: syntaxError ?? messages.notObject() } : { root, syntaxError }
}

/** Returns the value of `node` with ordinary prototypes. Throws a RangeError when it is nested too deeply. */
export const getJsonValue = (node: Node): unknown => structuredClone(getNodeValue(node))

/** Returns `{}` for a blank `source`. Comments are rejected, since the caller's next write would drop them. */
export function parseJsonObject(source: string): Record<string, unknown> {
  try {
    const value = JSON.parse(source)
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value
  } catch {
    // The slower parser below accepts more, and locates the error.
  }
  const { root, syntaxError } = parseJsonDocument(source, { allowComments: false })
  if (syntaxError) throw new Error(syntaxError)
  return root ? (getJsonValue(root) as Record<string, unknown>) : {}
}
