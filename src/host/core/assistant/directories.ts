import { existsSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { type Paths, resolveUserPath } from '../../../platform/paths.ts'
import { JsonStore } from '../../../platform/store.ts'
import type { Settings } from '../../../protocol/settings.ts'
import type { PermissionBroker } from '../permissions/permissions.ts'

const messages = getMessages('host', 'directories')

export const getDefaultBrainDirectory = (paths: Paths): string => join(paths.home, 'brain')

export function getBrainDirectory(paths: Paths, settings: Settings): string {
  return settings.chat.brain ? resolveUserPath(settings.chat.brain) : getDefaultBrainDirectory(paths)
}

/** Returns `chat.brain` if it exists, otherwise the default, so that a mistyped setting creates no directory. */
export function getWritableBrainDirectory(paths: Paths, settings: Settings): string {
  const configuredDirectory = getBrainDirectory(paths, settings)
  return existsSync(configuredDirectory) ? configuredDirectory : getDefaultBrainDirectory(paths)
}

const trustSchema = z.object({ folders: z.array(z.string()).default([]) })

/** The directories in which the user has allowed `claude` to start. */
export class TrustedDirectoryStore {
  readonly #store: JsonStore<typeof trustSchema>
  readonly #pendingPrompts = new Map<string, Promise<boolean>>()
  readonly #paths: Paths
  readonly #permissions: PermissionBroker

  constructor(paths: Paths, permissions: PermissionBroker) {
    this.#paths = paths
    this.#permissions = permissions
    this.#store = new JsonStore(join(paths.home, 'trusted-folders.json'), 1, trustSchema)
  }

  /** Throws a UserError if `directory` does not exist or is not trusted. */
  assertTrusted(directory: string): void {
    if (!this.#isTrusted(directory)) throw new UserError(messages.untrusted({ directory }), 'untrusted_folder')
  }

  /**
   * Resolves to whether `directory` is trusted, prompting in a bubble if necessary. Aborting `signal` withdraws the
   * prompt.
   */
  confirm(directory: string, signal?: AbortSignal): Promise<boolean> {
    if (this.#isTrusted(directory)) return Promise.resolve(true)
    if (signal) return this.#promptForTrust(directory, signal)
    const pendingPrompt =
      this.#pendingPrompts.get(directory) ??
      this.#promptForTrust(directory).finally(() => this.#pendingPrompts.delete(directory))
    this.#pendingPrompts.set(directory, pendingPrompt)
    return pendingPrompt
  }

  async #promptForTrust(directory: string, signal?: AbortSignal): Promise<boolean> {
    const realPath = realpathSync(directory)
    const consent = {
      title: messages.title(),
      body: [realPath, messages.explanation()],
      confirmLabel: messages.confirmLabel(),
      cancelLabel: messages.cancelLabel(),
    }
    if (!(await this.#permissions.confirm(consent, signal))) return false
    this.#store.write({ folders: [...this.#store.read().folders, realPath] })
    return true
  }

  #isTrusted(directory: string): boolean {
    if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
      throw new UserError(messages.missing({ directory }))
    return (
      directory === getDefaultBrainDirectory(this.#paths) ||
      this.#store.read().folders.includes(realpathSync(directory))
    )
  }
}
