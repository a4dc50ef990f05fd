import { posix } from 'node:path'

export type CommandRisk =
  | 'deleteVariable'
  | 'deleteGlob'
  | 'deleteRecursive'
  | 'discardChanges'
  | 'deleteGitHistory'
  | 'overwriteRemote'
  | 'overwriteData'
  | 'formatDisk'
  | 'deleteDatabase'
  | 'deleteResources'
  | 'changePermissions'
  | 'runDownload'
  | 'unchecked'

/** One word of a command, without its quotes. */
export interface ShellArgument {
  value: string
  /** The shell expands a variable or a command substitution in it. */
  isDynamic?: boolean
  hasGlob?: boolean
}

type RiskRule = (args: ShellArgument[]) => CommandRisk | false | undefined

const GENERATED_DIRECTORY_PATTERN =
  /^(node_modules|dist|build|out|target|coverage|te?mp|__pycache__|\.(cache|next|turbo|venv|pytest_cache|mypy_cache))$/
const DESTRUCTIVE_QUERY_PATTERN =
  /\b(drop\s+(table|database|schema|column)|truncate\s+(table\s+)?[\w"`[]|flush(all|db)\b|drop(Database)?\(\)|deleteMany\(\s*(\{\s*\})?\))/i

const getOperands = (args: ShellArgument[]): ShellArgument[] => args.filter(({ value }) => !value.startsWith('-'))
const hasArgument = (args: ShellArgument[], pattern: RegExp): boolean => args.some(({ value }) => pattern.test(value))

/** Matches `--long`, or one of `letters` in a cluster of short options. */
function hasOption(args: ShellArgument[], letters: string, long: string): boolean {
  const isMatch = (value: string): boolean =>
    /^-[a-z]+$/i.test(value) && [...letters].some((letter) => value.includes(letter))
  return args.some(({ value }) => value === `--${long}` || isMatch(value))
}

/** Whether `path` is build output under the working directory, or is inside the temporary directory. */
function isSafeToDelete(path: string): boolean {
  const normalized = posix.normalize(path.replaceAll('\\', '/'))
  if (/^\/tmp\/[^/]/.test(normalized)) return true
  return !/^([/~]|\.\.|\w:)/.test(normalized) && GENERATED_DIRECTORY_PATTERN.test(posix.basename(normalized))
}

function getDeletionRisk(targets: ShellArgument[], isRecursive: boolean): CommandRisk | undefined {
  if (targets.some(({ isDynamic, hasGlob }) => isDynamic && (isRecursive || hasGlob))) return 'deleteVariable'
  if (targets.some(({ hasGlob }) => hasGlob)) return 'deleteGlob'
  return isRecursive && !(targets.length > 0 && targets.every(({ value }) => isSafeToDelete(value)))
    ? 'deleteRecursive'
    : undefined
}

/** `Remove-Item` with its aliases, and cmd.exe's `rd /s` and `del /s`. */
const checkWindowsDeletion: RiskRule = (args) => {
  if (hasArgument(args, /^-whatif$/i)) return undefined
  const targets = getOperands(args).filter(({ value }) => !/^(\/[a-z]|SilentlyContinue|Ignore|Stop)$/i.test(value))
  const isRecursive = hasArgument(args, /^(-r(e(c(u(r(se?)?)?)?)?)?(:\$true)?|-rf|-fr|\/s)$/i)
  // Without a target, it deletes what it receives from a pipeline.
  return getDeletionRisk(targets, isRecursive) ?? (targets.length === 0 && 'deleteGlob')
}

const checkGit: RiskRule = (allArgs) => {
  const index = allArgs.findIndex(
    ({ value }, position) =>
      !value.startsWith('-') && !/^(-[Cc]|--git-dir|--work-tree)$/.test(allArgs[position - 1]?.value ?? ''),
  )
  const args = allArgs.slice(index + 1)
  const isForced = hasOption(args, 'f', 'force')
  const isDryRun = hasOption(args, 'n', 'dry-run')
  switch (allArgs[index]?.value) {
    case 'reset':
      return hasArgument(args, /^--hard$/) && 'discardChanges'
    case 'clean':
      return !isDryRun && 'discardChanges'
    case 'checkout':
    case 'switch':
      return (isForced || hasArgument(args, /^(--|\.\/?|--discard-changes)$/)) && 'discardChanges'
    case 'restore':
      return (!hasOption(args, 'S', 'staged') || hasOption(args, 'W', 'worktree')) && 'discardChanges'
    case 'rm':
    case 'worktree':
      return isForced && !hasArgument(args, /^(--cached|add|move)$/) && 'discardChanges'
    case 'stash':
      return /^(drop|clear)$/.test(args[0]?.value ?? '') && 'discardChanges'
    case 'push':
      return (
        !isDryRun &&
        (isForced ||
          hasOption(args, 'd', 'delete') ||
          hasArgument(args, /^(--force-with-lease|--mirror|--prune|[+:].)/)) &&
        'overwriteRemote'
      )
    case 'branch':
      return (hasArgument(args, /^-[a-z]*D/) || (isForced && hasOption(args, 'd', 'delete'))) && 'deleteGitHistory'
    case 'reflog':
      return hasArgument(args, /^(expire|delete)$/) && 'deleteGitHistory'
    case 'filter-branch':
    case 'filter-repo':
      return 'deleteGitHistory'
    default:
      return undefined
  }
}

/** Returns a rule that reports `risk` if the arguments, joined by spaces, match `pattern`. */
const matchArguments =
  (pattern: RegExp, risk: CommandRisk): RiskRule =>
  (args) =>
    pattern.test(args.map(({ value }) => value).join(' ')) && risk

/** Each pattern matches a lowercase program name without directory or `.exe`. */
const RISK_RULES: [RegExp, RiskRule][] = [
  [/^rm$/, (args) => getDeletionRisk(getOperands(args), hasOption(args, 'rR', 'recursive'))],
  [/^rimraf$/, (args) => args.length > 0 && getDeletionRisk(getOperands(args), true)],
  [/^(remove-item|ri|del|erase|rd|rmdir)$/, checkWindowsDeletion],
  [/^find$/, (args) => hasArgument(args, /^(-delete|(\S*\/)?rm)$/) && 'deleteGlob'],
  [/^rsync$/, (args) => hasArgument(args, /^--del/) && !hasOption(args, 'n', 'dry-run') && 'deleteGlob'],
  [/^robocopy$/, (args) => hasArgument(args, /^\/(mir|purge)$/i) && 'deleteGlob'],
  [/^git$/, checkGit],
  [/^dd$/, (args) => hasArgument(args, /^of=(?!\/dev\/(null|stdout)$)/) && 'overwriteData'],
  [/^(shred|truncate|clear-content)$/, (args) => args.length > 0 && 'overwriteData'],
  [
    /^(mkfs(\.\w+)?|mke2fs|mkswap|newfs(_\w+)?|wipefs|blkdiscard|diskpart|format-volume|(clear|initialize)-disk|remove-partition)$/,
    () => 'formatDisk',
  ],
  [/^([sc]?fdisk|s?gdisk|parted)$/, (args) => !hasArgument(args, /^(-l|--list|-p|print)$/) && 'formatDisk'],
  [/^diskutil$/, matchArguments(/\b(erase|partition|zero|delete|reformat)/i, 'formatDisk')],
  [/^format(\.com)?$/, matchArguments(/^[a-z]:/i, 'formatDisk')],
  [/^dropdb$/, () => 'deleteDatabase'],
  [/^(prisma|rails|rake)$/, matchArguments(/migrate reset|--force-reset|db:(drop|reset)/, 'deleteDatabase')],
  [/^(chmod|chown|chgrp)$/, (args) => hasOption(args, 'R', 'recursive') && 'changePermissions'],
  [/^(terraform|tofu|pulumi)$/, matchArguments(/^(destroy|apply .*-destroy)\b/, 'deleteResources')],
  [/^(kubectl|helm|gcloud|az)$/, (args) => hasArgument(args, /^(delete|uninstall)$/) && 'deleteResources'],
  [/^aws$/, (args) => hasArgument(args, /^(rm|rb|(delete|terminate)-[\w-]+)$/) && 'deleteResources'],
  [/^gh$/, matchArguments(/^(repo|release) delete\b/, 'deleteResources')],
  [
    /^(docker|podman|docker-compose)$/,
    (args) =>
      (matchArguments(/^(system prune|volume (rm|prune))\b/, 'deleteResources')(args) ||
        (hasArgument(args, /^down$/) && hasOption(args, 'v', 'volumes'))) &&
      'deleteResources',
  ],
  [/^crontab$/, (args) => hasOption(args, 'r', 'remove') && 'deleteResources'],
]

export const DATABASE_CLIENT_PATTERN =
  /^(psql|mysql|mariadb|sqlite3?|duckdb|sqlcmd|invoke-sqlcmd|mongo(sh)?|redis-cli|clickhouse(-client)?)$/
export const DOWNLOADER_PATTERN = /^(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)$/

export const getProgramName = (word: string): string =>
  word
    .replace(/^.*[/\\]/s, '')
    .toLowerCase()
    .replace(/\.exe$/, '')

export const findRiskRule = (program: string): RiskRule | undefined =>
  RISK_RULES.find(([pattern]) => pattern.test(program))?.[1]

/** Whether `query` drops or empties a table, or has a `DELETE` without `WHERE`. */
export function isDestructiveQuery(query: string): boolean {
  const deletesAllRows = (statement: string): boolean =>
    /\bdelete\s+from\b/i.test(statement) && !/\bwhere\b/i.test(statement)
  return DESTRUCTIVE_QUERY_PATTERN.test(query) || query.split(';').some(deletesAllRows)
}
