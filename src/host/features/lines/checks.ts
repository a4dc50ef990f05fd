import type { Paths } from '../../../platform/paths.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { Settings } from '../../../protocol/settings.ts'
import { lineProviders } from './registry.ts'

export async function checkLines(
  paths: Paths,
  { lines }: Settings,
  canTranscribe: () => boolean,
): Promise<CheckResult[]> {
  const results = Object.values(lineProviders).map((provider) => provider.runChecks(paths, lines, canTranscribe))
  return (await Promise.all(results)).flat()
}
