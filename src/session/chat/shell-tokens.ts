import { parse } from 'unbash'

/** Returns the unquoted tokens of `command`, including those in substitutions and redirections. */
export function listShellTokens(command: string): string[] {
  const tokens = new Set<string>()
  JSON.stringify(parse(command), (_key, node) => {
    // `text` keeps the backslashes of a Windows path.
    if (node?.type === 'Word') tokens.add(node.value).add(node.text.replace(/["']/g, ''))
    return node
  })
  return [...tokens]
}
