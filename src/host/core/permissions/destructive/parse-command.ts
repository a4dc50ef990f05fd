import { type Command, type CommandArgument, forEachChild, parse, type SyntaxNode, type WordPart } from 'unbash'
import type { ShellArgument } from './rules.ts'

export interface SimpleCommand {
  argv: ShellArgument[]
  /** Its source text, with redirections and here-documents. */
  source: string
  /** The text of its here-documents and here-strings. */
  stdin: string[]
  /** The targets of its output redirections. */
  outputPaths: string[]
  /** The previous command of its pipeline. */
  upstream?: SimpleCommand
  /** The innermost command that has this one in a substitution. */
  parent?: SimpleCommand
}

function toArgument(word: CommandArgument): ShellArgument {
  if (word.type === 'Assignment') return { value: word.text }
  const types = (word.parts ?? [])
    .flatMap((part): readonly WordPart[] => (part.type === 'DoubleQuoted' ? part.parts : [part]))
    .map(({ type }) => type)
  return {
    value: word.value,
    isDynamic: types.some((type) => /^(Simple|Parameter|Command)Expansion$/.test(type)),
    hasGlob: types.some((type) => type.endsWith('Glob')),
  }
}

function toSimpleCommand({ name, args, redirects }: Command): Omit<SimpleCommand, 'source'> {
  const stdin: string[] = []
  const outputPaths: string[] = []
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') stdin.push(redirect.body.text)
    else if (redirect.type === 'HereString') stdin.push(redirect.target?.value ?? '')
    else if (redirect.operator.includes('>')) outputPaths.push(redirect.target?.value ?? '')
  }
  return { argv: name ? [name, ...args].map(toArgument) : [], stdin, outputPaths }
}

export interface ParsedScript {
  commands: SimpleCommand[]
  /** The parser stopped at its nesting limit, so `commands` is incomplete. */
  isTruncated?: boolean
}

/** Returns every simple command in `script`, including those in substitutions, functions and loops. */
export function parseBash(script: string): ParsedScript {
  let isTruncated = false
  const commands: SimpleCommand[] = []
  function visitNode(
    node: SyntaxNode,
    source: string,
    parent?: SimpleCommand,
    upstream?: SimpleCommand,
  ): SimpleCommand | undefined {
    if (node.type === 'Script' && node.errors?.some(({ message }) => message.includes('nesting'))) isTruncated = true
    if (node.type === 'Pipeline') {
      node.commands.reduce((previous, stage) => visitNode(stage, source, parent, previous), upstream)
      return undefined
    }
    const command =
      node.type === 'Command'
        ? { ...toSimpleCommand(node), source: source.slice(node.pos, node.end), parent, upstream }
        : undefined
    if (command) commands.push(command)
    // A script in backticks has its own source, with the escapes removed.
    const childSource = (node.type === 'Script' && node.source) || source
    forEachChild(node, (child) => void visitNode(child, childSource, command ?? parent))
    return command
  }
  visitNode(parse(script), script)
  return { commands, isTruncated }
}

const POWERSHELL_TOKEN_PATTERN = /#.*|&&|[;|\n{}()&]|(?:'[^']*'?|"(?:[^"`]|`.)*"?|`\r?\n|\$\{[^}]*\}?|[^\s;|{}()&'"])+/g

/** Splits a PowerShell or cmd.exe `script` into commands by its tokens. It is not a full parser. */
export function parsePowerShell(script: string): ParsedScript {
  const commands: SimpleCommand[] = []
  const parents: (SimpleCommand | undefined)[] = []
  let current: SimpleCommand | undefined
  let upstream: SimpleCommand | undefined
  let start = 0
  for (const { 0: token, index } of script.matchAll(POWERSHELL_TOKEN_PATTERN)) {
    if (/^(#|`\s+$)/.test(token)) continue
    if (token === '(') {
      current?.argv.push({ value: token, isDynamic: true })
      parents.push(current ?? parents.at(-1))
      current = undefined
    } else if (token === ')') current = parents.pop() ?? commands.at(-1)
    else if (/^([;|\n{}&]|&&|=)$/.test(token)) {
      if (current) upstream = token === '|' ? current : undefined
      current = undefined
    } else {
      if (!current) {
        current = { argv: [], source: '', stdin: [], outputPaths: [], upstream, parent: parents.at(-1) }
        commands.push(current)
      }
      if (current.argv.length === 0) start = index
      const value = token.replace(/^(['"])(.*)\1$/s, '$2')
      current.argv.push({
        value,
        isDynamic: !token.startsWith("'") && /\$|%\w+%/.test(token),
        hasGlob: /[*?]/.test(token),
      })
      current.source = script.slice(start, index + token.length)
    }
  }
  return { commands }
}
