import { getMessages } from '../../common/localization.ts'
import type { RegisterCommands } from '../cli/command.ts'
import { printStderr } from '../cli/output.ts'

const messages = getMessages('host', 'launchCommands')

export const registerLaunchCommands: RegisterCommands = (program, { paths }) => {
  program
    .command('start', { isDefault: true })
    .description(messages.start())
    .option('--no-window', messages.noWindow())
    .option('--fetch-runtime', messages.fetchRuntime())
    .action(async (options) => (await import('./start.ts')).startBori(paths, options))

  program
    .command('quit')
    .description(messages.quit())
    .action(async () => {
      if (!(await (await import('./quit.ts')).quitBori(paths))) printStderr(messages.notRunning())
    })

  program
    .command('uninstall')
    .description(messages.uninstall())
    .action(async () => (await import('./uninstall.ts')).uninstallBori(paths))
}
