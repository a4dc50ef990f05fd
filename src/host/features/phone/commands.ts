import { Option } from 'commander'
import { getMessages } from '../../../common/localization.ts'
import { DIALABLE_LINE_IDS } from '../../../protocol/line-ids.ts'
import type { RegisterCommands } from '../../cli/command.ts'
import type { ScanOptions } from './ads-command.ts'
import type { UnsubscribeOptions } from './unsubscribe-command.ts'

const messages = getMessages('phone', 'commands')
const androidMessages = getMessages('android', 'command')
const adsMessages = getMessages('ads', 'commands')

export const registerPhoneCommands: RegisterCommands = (program, { paths }) => {
  const ads = program.command('ads').description(messages.ads())
  ads
    .command('scan')
    .description(messages.scan())
    .argument('[file]', messages.file())
    .option('--android', androidMessages.android())
    .option('--json', messages.json())
    .action(async (file: string | undefined, options: ScanOptions) => {
      await (await import('./ads-command.ts')).scanAds(paths, file, options)
    })
  ads
    .command('ledger')
    .description(messages.ledger())
    .option('--json', messages.json())
    .action(async ({ json = false }) => (await import('./ledger-command.ts')).printLedger(paths, json))
  ads
    .command('undo')
    .description(adsMessages.undo())
    .argument('<number>')
    .option('--code <code>', adsMessages.code())
    .action(async (number: string, { code }) =>
      (await import('./ledger-command.ts')).undoOptOuts(paths, { number, code }),
    )
  ads
    .command('report')
    .description(adsMessages.report())
    .argument('<number>')
    .argument('[file]', adsMessages.reportFile())
    .option('--code <code>', adsMessages.code())
    .option('--csv', adsMessages.csv())
    .action(async (number: string, file: string | undefined, { code, csv = false }) => {
      await (await import('./ledger-command.ts')).printSpamReport(paths, { number, code }, file, csv)
    })
  program
    .command('unsubscribe')
    .description(messages.unsubscribe())
    .argument('<number>')
    .option('--code <code>', messages.code())
    .option('--my-number <number>', messages.myNumber())
    .addOption(new Option('--line <line>', messages.line()).choices(DIALABLE_LINE_IDS))
    .option('--yes', messages.yes())
    .option('--flow <file>', messages.flow())
    .option('--text', messages.text())
    .option('--json', messages.json())
    .action(async (number: string, options: UnsubscribeOptions) => {
      await (await import('./unsubscribe-command.ts')).runUnsubscribeCommand(paths, number, options)
    })
}
