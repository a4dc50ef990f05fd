import type { Command } from 'commander'
import { getMessages } from '../../../common/localization.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'
import type { CommandContext } from '../../cli/command.ts'

const messages = getMessages('usage', 'command')

export function registerUsageCommands(
  program: Command,
  { paths }: CommandContext,
  createMonitor: (paths: Paths) => Promise<SessionMonitor>,
): void {
  program
    .command('usage')
    .description(messages.description())
    .option('--json', messages.json())
    .option('--tokens', messages.tokens())
    .action(async (options) => {
      await using monitor = await createMonitor(paths)
      await (await import('./usage-command.ts')).printUsage(monitor, options)
    })
}
