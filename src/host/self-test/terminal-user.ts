import { Emitter } from '../../common/emitter.ts'
import { getMessages } from '../../common/localization.ts'
import { withTimeout } from '../../platform/timeout.ts'
import type { SelfTestFailureCause, SelfTestOutcome } from '../../protocol/self-test.ts'

const messages = getMessages('selfTest', 'questions')

const ANSWER_TIMEOUT_MS = 60_000

/** The user at the command's terminal. At most one `question` is open. */
export class TerminalUser {
  readonly changed = new Emitter()
  question?: { id: number; text: string }
  #lastQuestionId = 0
  #resolveAnswer?: (text: string) => void

  /** Resolves with the typed line, with the value of `observed` if that comes first, or with '' after the timeout. */
  async askQuestion<Observed = never>(text: string, observed?: Promise<Observed>): Promise<string | Observed> {
    const { promise, resolve } = Promise.withResolvers<string>()
    this.#resolveAnswer = resolve
    this.question = { id: ++this.#lastQuestionId, text }
    this.changed.emit()
    try {
      return await withTimeout(observed ? Promise.race([promise, observed]) : promise, ANSWER_TIMEOUT_MS, () => '')
    } finally {
      this.question = undefined
      this.changed.emit()
    }
  }

  /** Shows `instruction` until `observed` resolves. No typed answer passes: `n` fails with `cause`, and any other skips. */
  async requestAction<Observed extends object>(
    instruction: string,
    observed: Promise<Observed>,
    cause: SelfTestFailureCause,
  ): Promise<Observed | SelfTestOutcome> {
    const result = await this.askQuestion(`${instruction} ${messages.actionHint()}`, observed)
    if (typeof result !== 'string') return result
    return isNo(result) ? { status: 'failed', cause } : { status: 'skipped', cause: 'noAnswer' }
  }

  submitAnswer(id: number, text: string): void {
    if (id === this.question?.id) this.#resolveAnswer?.(text.trim())
  }
}

/** `ㅜ` is the N key of the Korean layout. */
export const isNo = (answer: string): boolean => /^(n|no|아니요|아니|ㄴ|ㅜ)$/i.test(answer)
