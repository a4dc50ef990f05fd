import { disposeAsync } from '../../../../common/disposable.ts'
import { UserError } from '../../../../common/errors.ts'
import { getMessages } from '../../../../common/localization.ts'
import { forkChild } from '../../../../platform/child-process.ts'
import { RpcChild } from '../../../../platform/child-rpc.ts'
import { OnDemandChild } from '../../../../platform/on-demand-child.ts'
import { getEntryPath } from '../../../../platform/paths.ts'
import { withTimeout } from '../../../../platform/timeout.ts'
import type { TokenUsage } from '../../../../protocol/usage.ts'
import type { TokenCounter } from './counter.ts'

const messages = getMessages('usage', 'errors')

const IDLE_TIMEOUT_MS = 2 * 60_000
const READ_TIMEOUT_SECONDS = 120

export type TokenFunctions = Pick<TokenCounter, 'countTokens'>

/** Counts tokens in a child process, since a week of transcripts may take seconds to read. */
export class TokenSource implements AsyncDisposable {
  readonly #child = new OnDemandChild(
    () => new RpcChild<TokenFunctions>(forkChild(getEntryPath('claude-tokens')), {}),
    IDLE_TIMEOUT_MS,
  )

  countTokens(profiles: string[], activeSince: number): Promise<TokenUsage[]> {
    const counting = this.#child.run(({ remote }) => remote.countTokens(profiles, activeSince))
    return withTimeout(counting, READ_TIMEOUT_SECONDS * 1000, (): never => {
      void disposeAsync(this)
      throw new UserError(messages.timedOut({ seconds: READ_TIMEOUT_SECONDS }))
    })
  }

  [Symbol.asyncDispose](): Promise<void> {
    return disposeAsync(this.#child)
  }
}
