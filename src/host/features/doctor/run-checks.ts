import { describeError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { CheckProvider } from '../../core/checks.ts'
import { readSettings } from '../../core/settings/settings-file.ts'

const messages = getMessages('doctor', 'runChecks')

/** Runs `providers` concurrently and lists essential checks first. One that throws yields a failed check named by its key. */
export async function runChecks(paths: Paths, providers: Record<string, CheckProvider>): Promise<CheckResult[]> {
  const settings = readSettings(paths)
  const results = await Promise.all(
    Object.entries(providers).map(([name, provider]) =>
      provider(paths, settings).catch((error) => [
        { name, ok: false, detail: describeError(error).message, fix: messages.genericFix() },
      ]),
    ),
  )
  const checks: CheckResult[] = results.flat()
  return [...checks.filter((check) => check.isEssential), ...checks.filter((check) => !check.isEssential)]
}
