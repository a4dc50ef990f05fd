import { getErrorCode, getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { NoticeItem, RetryStatus } from '../../protocol/chat.ts'
import type { ProcessExit } from './claude-process.ts'
import { MINIMUM_CLAUDE_VERSION } from './claude-version.ts'

export const failureMessages = getMessages('chat', 'failures')

export type TurnFailure = Pick<NoticeItem, 'text' | 'cure'>

export function createApiFailure(error: string | undefined, status: number | undefined, detail: string): TurnFailure {
  if (status === 401 || error === 'authentication_failed' || error === 'no_credential') {
    return { text: failureMessages.notSignedIn(), cure: 'signIn' }
  }
  if (status === 429 || error === 'rate_limit') return { text: failureMessages.rateLimit({ detail }) }
  return { text: status === 529 ? failureMessages.overloaded() : failureMessages.failed({ detail }) }
}

export function createExitFailure({ reason, stderrTail, code }: ProcessExit, wasReady: boolean): TurnFailure {
  if (reason === 'unresponsive')
    return { text: wasReady ? failureMessages.unresponsive() : failureMessages.startupTimeout() }
  if (reason === 'unsupportedVersion')
    return { text: failureMessages.unsupportedVersion({ minimum: MINIMUM_CLAUDE_VERSION }) }
  if (reason === 'wrongDirectory') return { text: failureMessages.wrongDirectory() }
  const detail = stderrTail.trim().split('\n').at(-1) || `exit ${code}`
  return { text: wasReady ? failureMessages.crashed() : failureMessages.cannotStart({ detail }) }
}

export function createLaunchFailure(error: unknown): TurnFailure {
  return { text: getErrorMessage(error), cure: getErrorCode(error) === 'not_installed' ? 'install' : 'settings' }
}

export function createRetryStatus(attempt: number, maxAttempts: number, status: number | undefined): RetryStatus {
  const formatMessage =
    status === 429
      ? failureMessages.retryLimit
      : status === 401
        ? failureMessages.retrySignIn
        : failureMessages.retryOther
  return { attempt, maxAttempts, text: formatMessage({ attempt, maxAttempts }) }
}
