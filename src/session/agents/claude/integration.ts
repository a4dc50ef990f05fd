import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { Emitter } from '../../../common/emitter.ts'
import type { SessionSnapshot } from '../../../protocol/session-status.ts'
import type { AgentContext, AgentIntegration, IntegrationStatus } from '../agent.ts'
import { HookPlugin, type HookShell } from './hooks/plugin.ts'
import { isSameProfile, listProfiles, setProfileConnected } from './profiles.ts'
import type { RegistryEntry } from './session-registry.ts'
import { getTranscriptProfile } from './transcripts/files.ts'

/** On Windows, Claude Code runs hooks in Git Bash. Without it, a hook must request PowerShell. */
function detectHookShell(): HookShell {
  if (process.platform !== 'win32') return 'sh'
  const gitDirectories = (process.env.PATH ?? '').split(';').filter((path) => existsSync(join(path, 'git.exe')))
  const bashPaths = [
    process.env.CLAUDE_CODE_GIT_BASH_PATH,
    'C:\\Program Files\\Git\\bin\\bash.exe',
    ...gitDirectories.map((directory) => join(dirname(directory), 'bin', 'bash.exe')),
  ]
  return bashPaths.some((path) => path && existsSync(path)) ? 'sh' : 'powershell'
}

type PluginStatus = IntegrationStatus & { installedAt?: number }

/**
 * The connected profiles, the cached status of the plugin in each, and which sessions have loaded it. A `profile`
 * parameter defaults to the profile that Bori was started with.
 */
export class ClaudeIntegration implements AgentIntegration {
  readonly changed = new Emitter()
  readonly profilesChanged = new Emitter()
  readonly reloadCommand = '/reload-plugins'
  readonly directory: string
  readonly #context: AgentContext
  readonly #statuses = new Map<string, PluginStatus>()
  #profiles: string[] | undefined

  constructor(context: AgentContext) {
    this.#context = context
    this.directory = this.getPlugin().directory
  }

  /** The cached result of `listProfiles`. */
  get profiles(): string[] {
    this.#profiles ??= listProfiles(this.#context.paths)
    return this.#profiles
  }

  /** Must be called when the file of connected profiles may have changed. */
  reloadProfiles(): void {
    const previous = this.profiles
    this.#profiles = undefined
    if (this.profiles.join('\0') !== previous.join('\0')) this.profilesChanged.emit()
  }

  /** Adds the profile of `transcriptPath` if it is not on record, although its plugin reports to this home. */
  discoverProfile(transcriptPath: string): void {
    const profile = getTranscriptProfile(transcriptPath)
    if (!isAbsolute(profile) || this.profiles.some((known) => isSameProfile(known, profile))) return
    if (this.getPlugin(profile).getInstallTime() === undefined) return
    try {
      setProfileConnected(this.#context.paths.home, profile, true)
      this.reloadProfiles()
    } catch (error) {
      this.#context.log('failed to record profile', { profile, error })
    }
  }

  getPlugin(profile = this.#context.paths.claudeConfig): HookPlugin {
    return new HookPlugin({ claudeConfig: profile, run: this.#context.paths.run }, detectHookShell)
  }

  getStatus(profile = this.#context.paths.claudeConfig): PluginStatus {
    return this.#statuses.getOrInsertComputed(profile, () => {
      const plugin = this.getPlugin(profile)
      const installedAt = plugin.getInstallTime()
      return { installedAt, isInstalled: installedAt !== undefined, otherHome: plugin.findOtherHome() }
    })
  }

  /** Must be called when a plugin directory may have changed. */
  invalidateStatus(): void {
    this.#statuses.clear()
    this.changed.emit()
  }

  async install(): Promise<boolean> {
    return this.#setInstalled(this.#context.paths.claudeConfig, true)
  }

  async uninstall({ isEveryProfile = false } = {}): Promise<boolean> {
    const profiles = isEveryProfile ? this.profiles : [this.#context.paths.claudeConfig]
    return profiles.map((profile) => this.#setInstalled(profile, false)).includes(true)
  }

  /** Updates the installed plugin of every profile but the first, which `install` updates. */
  updateOtherProfiles(): void {
    for (const profile of this.profiles.slice(1)) {
      try {
        if (this.getStatus(profile).isInstalled) this.getPlugin(profile).install()
      } catch (error) {
        this.#context.log('failed to update plugin', { profile, error })
      }
    }
  }

  /** Whether the process of `entry` started before the installation and has not contacted Bori since. */
  needsReload(session: SessionSnapshot, entry: RegistryEntry | undefined): boolean {
    return session.live && !session.headless && this.#isUnconfirmed(session.id, entry, entry?.pid)
  }

  /** Records that process `pid` has loaded the plugin, unless its start time already implies that. */
  recordPluginLoaded(sessionId: string, entry: RegistryEntry | undefined, pid: number | undefined): void {
    if (!pid || !this.#isUnconfirmed(sessionId, entry, pid)) return
    this.#context.flags.update({ host: null, id: sessionId }, { hooked: { pid, at: Date.now() } })
  }

  #setInstalled(profile: string, isInstalled: boolean): boolean {
    const plugin = this.getPlugin(profile)
    const isChanged = isInstalled ? plugin.install() : plugin.remove()
    this.invalidateStatus()
    setProfileConnected(this.#context.paths.home, profile, isInstalled)
    return isChanged
  }

  #isUnconfirmed(id: string, entry: RegistryEntry | undefined, pid: number | undefined): boolean {
    const { installedAt = 0 } = this.getStatus(entry?.profile)
    if ((entry?.startedAt ?? installedAt) >= installedAt) return false
    const { hooked } = this.#context.flags.get({ host: null, id })
    return !hooked || hooked.pid !== pid || hooked.at < installedAt
  }
}
