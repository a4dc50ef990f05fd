import { describeError, getErrorCode } from '../../common/errors.ts'
import type { SelfTestFailureCause, SelfTestOutcome, SelfTestSkipCause } from '../../protocol/self-test.ts'

export const skipCheck = (cause: SelfTestSkipCause): SelfTestOutcome => ({ status: 'skipped', cause })

/** Returns a failure if there is a `cause`, and otherwise a pass. */
export function createOutcome(
  cause: SelfTestFailureCause | undefined,
  fields?: Pick<SelfTestOutcome, 'measurements' | 'detail'>,
): SelfTestOutcome {
  return cause ? { status: 'failed', cause, ...fields } : { status: 'passed', measurements: fields?.measurements }
}

export function createErrorOutcome(error: unknown): SelfTestOutcome {
  return { status: 'failed', cause: 'error', errorCode: getErrorCode(error), detail: describeError(error).message }
}
