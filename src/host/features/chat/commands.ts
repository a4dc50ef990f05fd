import { getMessages } from '../../../common/localization.ts'
import type { RegisterCommands } from '../../cli/command.ts'

const messages = getMessages('chat', 'commands')

export const registerChatCommands: RegisterCommands = (program, { paths }) => {
  program
    .command('ask')
    .description(messages.ask())
    .argument('<text...>')
    .option('--attach <file>', messages.attach(), (file: string, files: string[] = []) => [...files, file])
    .option('--new', messages.newConversation())
    .action(async (textArguments: string[], options: { attach?: string[]; new?: boolean }) => {
      const { runAskCommand } = await import('./ask-command.ts')
      await runAskCommand(paths, {
        text: textArguments.join(' '),
        files: options.attach ?? [],
        startsNewConversation: options.new ?? false,
      })
    })
}
