import { rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { Emitter } from '../../../common/emitter.ts'
import { getErrorCode, getErrorMessage, UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { createPrivateDirectory, readTextIfPresent, writePrivateFile } from '../../../platform/files.ts'
import type { AgentIntegration, IntegrationStatus } from '../agent.ts'
import { findOtherHome } from './other-home.ts'

const messages = getMessages('agents', 'integration')

/** Returns the directory in `home` for the files that Bori keeps for one agent. */
export const getAgentDataDirectory = (home: string, agentId: string): string => join(home, 'agents', agentId)

/** Returns the path of the file that records what an `Installation` must keep or remove. */
export const getRecordPath = (dataDirectory: string): string => join(dataDirectory, 'installation.json')

/** The change that Bori makes to one file of an agent's configuration. */
export interface Installation {
  readonly path: string
  /** Returns the data directory that the installed copy reports to. Throws a UserError if the file is unusable. */
  readDataDirectory(): string | undefined
  isCurrent(): boolean
  write(): void
  remove(): void
}

const getHome = (dataDirectory: string): string => dirname(dirname(dataDirectory))

export class FileIntegration implements AgentIntegration {
  readonly changed = new Emitter()
  readonly directory: string
  readonly installation: Installation
  readonly #dataDirectory: string
  #status: IntegrationStatus | undefined

  constructor(installation: Installation, dataDirectory: string) {
    this.installation = installation
    this.directory = dirname(installation.path)
    this.#dataDirectory = dataDirectory
  }

  getStatus(): IntegrationStatus {
    this.#status ??= this.#readStatus()
    return this.#status
  }

  /** Must be called when `installation.path` may have changed. */
  refreshStatus(): void {
    const previous = this.#status
    this.#status = this.#readStatus()
    if (!isDeepStrictEqual(previous, this.#status)) this.changed.emit()
  }

  async install(): Promise<boolean> {
    createPrivateDirectory(join(this.#dataDirectory, 'sessions'))
    // A plugin watches the run directory for the host's address.
    createPrivateDirectory(join(getHome(this.#dataDirectory), 'run'))
    this.#inheritRecord()
    return this.#applyChange(() => !this.installation.isCurrent(), 'write')
  }

  async uninstall(): Promise<boolean> {
    const isChanged = this.#applyChange(() => this.#readStatus().isInstalled, 'remove')
    rmSync(this.#dataDirectory, { recursive: true, force: true })
    return isChanged
  }

  /** After a takeover, this home must know what the user's files held before the other home changed them. */
  #inheritRecord(): void {
    const { otherHome } = this.#readStatus()
    const record =
      otherHome && readTextIfPresent(getRecordPath(getAgentDataDirectory(otherHome, basename(this.#dataDirectory))))
    if (record) writePrivateFile(getRecordPath(this.#dataDirectory), record)
  }

  #applyChange(isNeeded: () => boolean, operation: 'write' | 'remove'): boolean {
    try {
      if (!isNeeded()) return false
      this.installation[operation]()
      return true
    } catch (error) {
      if (error instanceof UserError || getErrorCode(error) === 'ENOSPC') throw error
      const cause = getErrorCode(error) ?? getErrorMessage(error)
      throw new UserError(messages.unwritable({ path: this.installation.path, cause }))
    } finally {
      this.refreshStatus()
    }
  }

  #readStatus(): IntegrationStatus {
    try {
      const installedDirectory = this.installation.readDataDirectory()
      const otherHome = findOtherHome(installedDirectory && getHome(installedDirectory), getHome(this.#dataDirectory))
      return { isInstalled: installedDirectory !== undefined && !otherHome, otherHome }
    } catch {
      // `install` and `bori doctor` report the error.
      return { isInstalled: false }
    }
  }
}
