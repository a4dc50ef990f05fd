import { parseBash, parsePowerShell, type SimpleCommand } from './parse-command.ts'
import {
  type CommandRisk,
  DATABASE_CLIENT_PATTERN,
  DOWNLOADER_PATTERN,
  findRiskRule,
  getProgramName,
  isDestructiveQuery,
  type ShellArgument,
} from './rules.ts'

export type ShellDialect = 'bash' | 'powershell'

/** The maximum total length of a script and its nested scripts. */
const MAX_PARSED_LENGTH = 100_000

/** Programs that run one of their later arguments as a command. */
const WRAPPER_PATTERN =
  /^(sudo|doas|env|command|builtin|exec|nohup|nice|ionice|time|timeout|stdbuf|setsid|busybox|xargs|parallel|npx|bunx|pnpm|yarn|bundle|wsl)$/
const CONTAINER_TOOL_PATTERN = /^(docker|podman|kubectl)$/
const POSIX_SHELL_PATTERN = /^((ba|z|da|k|fi)?sh|su|ssh|eval|watch)$/
const WINDOWS_SHELL_PATTERN = /^(powershell|pwsh|cmd|iex|invoke-expression)$/
const INTERPRETER_PATTERN = /^(python[\d.]*|node|perl|ruby|php|source|\.)$/
const BLOCK_DEVICE_PATTERN = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper)/

const isKnownProgram = (program: string): boolean =>
  findRiskRule(program) !== undefined ||
  [POSIX_SHELL_PATTERN, WINDOWS_SHELL_PATTERN, INTERPRETER_PATTERN, DATABASE_CLIENT_PATTERN, DOWNLOADER_PATTERN].some(
    (pattern) => pattern.test(program),
  )

/** Returns the program that `argv` runs behind any wrappers such as `sudo`, and its arguments. */
function resolveProgram(argv: ShellArgument[]): { program: string; args: ShellArgument[] } {
  const names = argv.map(({ value }) => getProgramName(value))
  const execIndex = names.lastIndexOf('exec')
  const isWrapper = (index: number): boolean =>
    WRAPPER_PATTERN.test(names[index] ?? '') || (CONTAINER_TOOL_PATTERN.test(names[index] ?? '') && index < execIndex)
  const index = isWrapper(0) ? names.findIndex((name, position) => isKnownProgram(name) && !isWrapper(position)) : 0
  const isFedByXargs = names.slice(0, index).includes('xargs')
  const args = [...argv.slice(index + 1), ...(isFedByXargs ? [{ value: '', hasGlob: true }] : [])]
  return { program: names[index] ?? '', args }
}

/** Returns the script that a shell receives in `args`, if any. */
function getInlineScript(program: string, args: ShellArgument[]): string {
  const values = args.map(({ value }) => value)
  if (/^(eval|iex|invoke-expression)$/.test(program)) return values.join(' ')
  // Options and the host name are not parsed, so the script is assumed to start at the first known program.
  if (/^(ssh|watch|powershell|pwsh|cmd)$/.test(program)) {
    const index = values.findIndex(
      (value) => /\s/.test(value) || isKnownProgram(value.toLowerCase()) || WRAPPER_PATTERN.test(value),
    )
    return index < 0 ? '' : values.slice(index).join(' ')
  }
  const index = values.findIndex((value) => /^-[a-z]*c$/.test(value))
  return index < 0 ? '' : (values[index + 1] ?? '')
}

/** Whether `command` is an interpreter that executes its standard input (`isPiped`) or a substituted argument. */
function executesInput(command: SimpleCommand, isPiped: boolean): boolean {
  const { program, args } = resolveProgram(command.argv)
  if (![POSIX_SHELL_PATTERN, WINDOWS_SHELL_PATTERN, INTERPRETER_PATTERN].some((pattern) => pattern.test(program)))
    return false
  const script = args.find(({ value }) => !/^-./.test(value) || value === '-s')?.value
  return isPiped ? script === undefined || /^(-s?|\/dev\/stdin)$/.test(script) : /^(\$?\(|<\(|`)/.test(script ?? '')
}

/**
 * Maps each risk in `script` to the source of the first command that has it. Heuristic: an empty result does not mean
 * that `script` is safe.
 */
export function findRisks(
  script: string,
  shell: ShellDialect,
  budget = { length: MAX_PARSED_LENGTH },
): Map<CommandRisk, string> {
  budget.length -= script.length
  if (budget.length < 0) return new Map([['unchecked', '']])
  const risks = new Map<CommandRisk, string>()
  const addRisk = (risk: CommandRisk | false | undefined, source: string): unknown =>
    risk && risks.getOrInsert(risk, source)
  const downloadPipelineCommands = new Set<SimpleCommand | undefined>()
  const substitutionExecutors = new Set<SimpleCommand | undefined>()
  const queryPipelineCommands = new Set<SimpleCommand | undefined>()
  const { commands, isTruncated } = shell === 'bash' ? parseBash(script) : parsePowerShell(script)
  addRisk(isTruncated && 'unchecked', '')
  for (const command of commands) {
    const { source, upstream, parent } = command
    const { program, args } = resolveProgram(command.argv)
    // In PowerShell, `rm` is an alias of `Remove-Item`.
    addRisk(findRiskRule(shell === 'powershell' && program === 'rm' ? 'remove-item' : program)?.(args), source)
    if (command.outputPaths.some((path) => BLOCK_DEVICE_PATTERN.test(path))) addRisk('overwriteData', source)

    const texts = [args.map(({ value }) => value).join(' '), ...command.stdin]
    if (queryPipelineCommands.has(upstream) || texts.some(isDestructiveQuery)) queryPipelineCommands.add(command)
    if (DATABASE_CLIENT_PATTERN.test(program) && queryPipelineCommands.has(command)) addRisk('deleteDatabase', source)

    const isDownload =
      DOWNLOADER_PATTERN.test(program) || (/^(new-object$|\[)/.test(program) && /webclient/i.test(source))
    if (isDownload || downloadPipelineCommands.has(upstream)) downloadPipelineCommands.add(command)
    if (downloadPipelineCommands.has(upstream) && executesInput(command, true))
      addRisk('runDownload', `${upstream?.source} | ${source}`)
    if (executesInput(command, false)) substitutionExecutors.add(command)
    if (isDownload && parent && substitutionExecutors.has(parent)) addRisk('runDownload', parent.source)

    const innerShell = POSIX_SHELL_PATTERN.test(program) ? 'bash' : WINDOWS_SHELL_PATTERN.test(program) && 'powershell'
    if (!innerShell) continue
    for (const innerScript of [getInlineScript(program, args), ...command.stdin].filter(Boolean))
      for (const [risk, innerSource] of findRisks(innerScript, innerShell, budget)) addRisk(risk, innerSource)
  }
  return risks
}
