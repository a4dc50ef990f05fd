import { Command, CommanderError } from 'commander'
import { describeError, getErrorCode } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import { resolvePaths } from '../platform/paths.ts'
import { printStderr } from './cli/output.ts'
import { COMMAND_REGISTRARS } from './commands.ts'
import { prepareCommandSettings } from './core/settings/command-settings.ts'

const messages = getMessages('host', 'cli')

async function runCli(): Promise<number> {
  const paths = resolvePaths()
  const settingsIssues = await prepareCommandSettings(paths)
  const program = new Command('bori').description(messages.about()).version(import.meta.env.VERSION)
  program.exitOverride().showHelpAfterError(messages.help()).helpCommand(true)
  program.hook('preAction', () => settingsIssues.forEach(printStderr))
  // The error echoes the invalid argument, which may be an untrusted file name from shell expansion.
  program.configureOutput({ outputError: (message) => printStderr(message.trimEnd()) })
  for (const registerCommands of COMMAND_REGISTRARS) registerCommands(program, { paths })
  try {
    // `start` is the default command, so commander would parse a mistyped command as its argument.
    const [, , name = '-'] = process.argv
    const commandNames = ['help', ...program.commands.map((command) => command.name())]
    if (!name.startsWith('-') && !commandNames.includes(name)) program.error(messages.unknown({ name }))
    await program.parseAsync()
    return Number(process.exitCode ?? 0)
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2
    printStderr(describeError(error).message)
    return getErrorCode(error) === 'usage' ? 2 : 1
  }
}

// EPIPE from a reader that exits early, such as `head`, is not an error.
process.stdout.on('error', (error) => process.exit(getErrorCode(error) === 'EPIPE' ? 0 : 1))
// No top-level await: chunks that import this module would deadlock on it.
void runCli().then((code) => process.stdout.write('', () => process.stderr.write('', () => process.exit(code))))
