import type { Paths } from '../../platform/paths.ts'
import type { CheckResult } from '../../protocol/doctor.ts'
import type { Settings } from '../../protocol/settings.ts'

/** Produces results for `bori doctor`. It is read-only and needs no running host. */
export type CheckProvider = (paths: Paths, settings: Settings) => Promise<CheckResult[]>
