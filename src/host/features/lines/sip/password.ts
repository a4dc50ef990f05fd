import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { getErrorCode, UserError } from '../../../../common/errors.ts'
import type { Paths } from '../../../../platform/paths.ts'
import { JsonStore } from '../../../../platform/store.ts'
import { messages } from './messages.ts'

const passwordSchema = z.object({ password: z.string().default('') })

/** Stores the SIP password outside `settings.json`, which users share and pages receive. */
export class SipPasswordStore {
  readonly #store: JsonStore<typeof passwordSchema>

  constructor({ home }: Paths) {
    this.#store = new JsonStore(join(home, 'sip-password.json'), 1, passwordSchema)
  }

  get exists(): boolean {
    return existsSync(this.#store.path)
  }

  read(): string {
    return this.#withRedactedErrors(() => this.#store.read().password)
  }

  write(password: string): void {
    if (password) this.#withRedactedErrors(() => this.#store.write({ password }))
    else rmSync(this.#store.path, { force: true })
  }

  /** Replaces a JSON parse error, whose message quotes the file's content, including the password. */
  #withRedactedErrors<Result>(operation: () => Result): Result {
    try {
      return operation()
    } catch (error) {
      if (getErrorCode(error) !== 'unreadable_store') throw error
      throw new UserError(messages.invalidPasswordFile({ path: this.#store.path }), 'line_not_ready')
    }
  }
}
