import type { SelfTestCheckName, SelfTestOutcome } from '../../protocol/self-test.ts'

export type SelfTestResult = SelfTestOutcome & { name: SelfTestCheckName; durationMs: number }

/** Returns what the report and `--json` contain: fixed identifiers and numbers, and no free text. */
export function serializeResult({ name, status, cause, errorCode, measurements, durationMs }: SelfTestResult): object {
  const code = errorCode?.match(/^\w+$/)?.[0]
  return { name, status, cause: cause ?? null, errorCode: code ?? null, measurements: measurements ?? {}, durationMs }
}
