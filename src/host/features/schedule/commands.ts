import { type Command, Option } from 'commander'
import { getMessages } from '../../../common/localization.ts'
import type { RegisterCommands } from '../../cli/command.ts'
import type { ScheduleCommandOptions } from './write-commands.ts'

const messages = getMessages('schedule', 'commands')

export const registerScheduleCommands: RegisterCommands = (program, { paths }) => {
  const loadReadCommands = () => import('./read-commands.ts')
  const loadWriteCommands = () => import('./write-commands.ts')
  // Commander assigns the options to `schedule` at any position in argv, so the subcommands read them from it.
  const schedule: Command = program
    .command('schedule')
    .description(messages.schedule())
    .argument('[sentence...]')
    .option('--when <time>', messages.when())
    .addOption(new Option('--reminder', messages.reminder()).conflicts('prompt'))
    .option('--prompt', messages.prompt())
    .option('--folder <path>', messages.folder())
    .option('--json', messages.json())
    .configureHelp({ showGlobalOptions: true })
    .action((args: string[]) => (args.length > 0 || getOptions().when ? addJob(args) : listAllJobs()))
  const getOptions = (): ScheduleCommandOptions => schedule.opts()
  const addJob = async (args: string[]): Promise<void> =>
    (await loadWriteCommands()).saveJob(paths, { text: args.join(' ') }, getOptions())
  const listAllJobs = async (): Promise<void> => (await loadReadCommands()).listJobs(paths, getOptions())

  schedule.command('add').description(messages.add()).argument('<sentence...>').action(addJob)
  schedule
    .command('edit')
    .description(messages.edit())
    .argument('<id>')
    .argument('[text...]')
    .action(async (id: string, args: string[]) =>
      (await loadWriteCommands()).saveJob(paths, { id, text: args.join(' ') || undefined }, getOptions()),
    )
  schedule.command('list').description(messages.list()).action(listAllJobs)
  schedule
    .command('log')
    .description(messages.log())
    .argument('[id]')
    .action(async (id?: string) => (await loadReadCommands()).listRuns(paths, id, getOptions()))
  for (const action of ['remove', 'pause', 'resume', 'run'] as const) {
    schedule
      .command(action)
      .description(messages[action]())
      .argument('<id>')
      .action(async (id: string) => (await loadWriteCommands()).changeJob(paths, id, action))
  }
}
