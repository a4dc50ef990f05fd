import { getMessages } from '../../../common/localization.ts'
import type { RegisterCommands } from '../../cli/command.ts'
import type { HistoryCommandOptions } from './history-command.ts'

const messages = getMessages('history', 'commands')

export const registerHistoryCommands: RegisterCommands = (program, { paths }) => {
  program
    .command('history')
    .description(messages.history())
    .argument('[query...]')
    .option('--from <date>', messages.from())
    .option('--to <date>', messages.to())
    .option('--project <name>', messages.project())
    .option('--limit <count>', messages.limit())
    .option('--show <id>', messages.show())
    .option('--rebuild', messages.rebuild())
    .option('--json', messages.json())
    .action(async (queryTerms: string[], options: HistoryCommandOptions) => {
      const { runHistoryCommand } = await import('./history-command.ts')
      await runHistoryCommand(paths, queryTerms.join(' '), options)
    })
}
