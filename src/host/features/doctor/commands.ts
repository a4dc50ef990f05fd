import type { Command } from 'commander'
import { getMessages } from '../../../common/localization.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { CommandContext } from '../../cli/command.ts'
import { printJson, printLine } from '../../cli/output.ts'

const messages = getMessages('doctor', 'commands')

interface DoctorOptions {
  json?: boolean
  report?: string
  selfTest?: boolean
}

interface DoctorDependencies {
  runChecks(paths: Paths): Promise<CheckResult[]>
  runSelfTest(paths: Paths, options: DoctorOptions): Promise<void>
}

export function registerDoctorCommands(
  program: Command,
  { paths }: CommandContext,
  { runChecks, runSelfTest }: DoctorDependencies,
): void {
  program
    .command('doctor')
    .description(messages.doctor())
    .option('--json', messages.json())
    .option('--report <file>', messages.report())
    .option('--self-test', messages.selfTest())
    .action(async (options: DoctorOptions) => {
      if (options.selfTest) return runSelfTest(paths, options)
      const checks = await runChecks(paths)
      if (options.report) (await import('./report.ts')).writeDoctorReport(options.report, paths, checks)
      if (checks.some((check) => check.isEssential && !check.ok)) process.exitCode = 1
      if (options.json) return printJson(checks.map(({ name, ok, detail, fix }) => ({ name, ok, detail, fix })))
      const width = Math.max(...checks.map((check) => check.name.length))
      for (const { name, ok, detail, fix, isEssential } of checks) {
        printLine(`${ok ? '✓' : isEssential ? '✗' : '–'} ${name.padEnd(width)}  ${detail}`)
        if (fix) printLine(`  ${' '.repeat(width)}  → ${fix}`)
      }
    })
}
