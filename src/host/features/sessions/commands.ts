import { getMessages } from '../../../common/localization.ts'
import type { RegisterCommands } from '../../cli/command.ts'

const messages = getMessages('sessions', 'commands')
const sshMessages = getMessages('ssh', 'commands')

export const registerSessionCommands: RegisterCommands = (program, { paths }) => {
  program
    .command('sessions')
    .description(messages.sessions())
    .option('--json', messages.json())
    .option('--watch', messages.watch())
    .action(async (options) => (await import('./list-command.ts')).listSessions(paths, options))
  for (const name of ['connect', 'disconnect'] as const) {
    program
      .command(name)
      .description(messages[name]())
      .option('--json', messages.json())
      .option('--ssh <host>', sshMessages.option())
      .action(async (options) =>
        options.ssh === undefined
          ? (await import('./connect-command.ts')).setConnected(paths, name === 'connect', options)
          : (await import('./ssh-command.ts')).setSshHostConnected(paths, options.ssh, name === 'connect', options),
      )
  }
}
