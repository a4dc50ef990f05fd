export function quoteForShell(argument: string): string {
  return /^[\w/.-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`
}

/** PowerShell treats curly quotes as straight quotes. */
export function quoteForPowerShell(argument: string): string {
  return `'${argument.replace(/['‘’‚‛]/g, '$&$&')}'`
}

/** The inverse of `quoteForShell` and `quoteForPowerShell`. */
export function unquoteArgument(argument: string, shell: 'sh' | 'powershell'): string {
  if (!argument.startsWith("'")) return argument
  const inner = argument.slice(1, -1)
  return shell === 'sh' ? inner.replaceAll("'\\''", "'") : inner.replace(/(['‘’‚‛])\1/g, '$1')
}

const getQuoter = (platform: NodeJS.Platform): typeof quoteForShell =>
  platform === 'win32' ? quoteForPowerShell : quoteForShell

/** Quotes `argument` for the default shell of `platform`, unless it is a plain identifier. */
export function quoteArgument(argument: string, platform: NodeJS.Platform): string {
  return /^\w[\w-]*$/.test(argument) ? argument : getQuoter(platform)(argument)
}

/** Prefixes `command` with a `cd` to `cwd`, unless `cwd` is empty or unsafe to paste. */
export function formatCommandInDirectory(command: string, cwd: string, platform: NodeJS.Platform): string {
  // A pasted control character acts as a key press, even inside quotes.
  if (!cwd || /\p{Cc}/u.test(cwd)) return command
  const directory = getQuoter(platform)(cwd)
  return platform === 'win32' ? `cd -LiteralPath ${directory}; ${command}` : `cd ${directory} && ${command}`
}
