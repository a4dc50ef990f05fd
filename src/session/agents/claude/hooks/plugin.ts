import { existsSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { getErrorCode, getErrorMessage, UserError } from '../../../../common/errors.ts'
import { getMessages } from '../../../../common/localization.ts'
import { listDirectory } from '../../../../platform/directory.ts'
import { createPrivateDirectory, readTextIfPresent, writePrivateFile } from '../../../../platform/files.ts'
import type { Paths } from '../../../../platform/paths.ts'
import { quoteForPowerShell, quoteForShell, unquoteArgument } from '../../../shell-quoting.ts'
import { findOtherHome } from '../../shared/other-home.ts'
import { HOOK_EVENTS } from './events.ts'
import powerShellScript from './hook.ps1?raw'
import shellScript from './hook.sh?raw'
import modScript from './mod.js?raw'
import { PLUGIN_NAME } from './plugin-id.ts'

const messages = getMessages('sessions', 'hooksPlugin')

export type HookShell = 'sh' | 'powershell'

const MANIFEST = join('.claude-plugin', 'plugin.json')
const SCRIPT = join('hooks', 'hook.sh')
const MOD = join('hooks', 'mod.js')
const HOOKS = join('hooks', 'hooks.json')
/** Files left by a file manager or an interrupted installation. */
const IGNORED_FILE_NAME = /^(?:\.DS_Store|Thumbs\.db|hook\.sh\.\d+\.tmp)$/
const RUN_DIRECTORY_ASSIGNMENT = /^(?:bori_run=|\$boriRun = )(.*?)(?: bori_wait=\d|; (?:\$boriWait =|try ))/s
const REPORT_TIMEOUT_SECONDS = 5
/** The terminal prompts concurrently, and the hook exits within seconds of the host's last heartbeat. */
const REQUEST_TIMEOUT_SECONDS = 24 * 60 * 60

/** The Claude Code plugin that contains the hooks and the mod. Its only reference to Bori is `paths.run`. */
export class HookPlugin {
  readonly directory: string
  readonly #paths: Pick<Paths, 'claudeConfig' | 'run'>
  readonly #getShell: () => HookShell

  constructor(paths: Pick<Paths, 'claudeConfig' | 'run'>, shell: () => HookShell) {
    this.#paths = paths
    this.#getShell = shell
    this.directory = join(paths.claudeConfig, 'skills', PLUGIN_NAME)
  }

  /** Sessions started after this timestamp load the hooks. Undefined if they are absent or another home's. */
  getInstallTime(): number | undefined {
    return this.findOtherHome() ? undefined : this.#getManifestTime()
  }

  /** Returns the home that the installed hooks report to, if it is not this one and still exists. */
  findOtherHome(): string | undefined {
    try {
      const { hooks } = JSON.parse(readTextIfPresent(join(this.directory, HOOKS)) ?? '')
      const { command, shell = 'sh' } = hooks.PermissionRequest[0].hooks[0]
      const [, quotedRunDirectory = ''] = RUN_DIRECTORY_ASSIGNMENT.exec(command) ?? []
      const home = quotedRunDirectory && dirname(unquoteArgument(quotedRunDirectory, shell))
      return this.#getManifestTime() === undefined ? undefined : findOtherHome(home, dirname(this.#paths.run))
    } catch {
      return undefined
    }
  }

  #getManifestTime(): number | undefined {
    try {
      const manifest = join(this.directory, MANIFEST)
      return JSON.parse(readTextIfPresent(manifest) ?? '').name === PLUGIN_NAME ? statSync(manifest).mtimeMs : undefined
    } catch {
      return undefined
    }
  }

  isCurrent(): boolean {
    return this.#listOutdatedFiles().length === 0
  }

  /** Idempotent. Returns whether any file changed. Replaces another home's hooks. */
  install(): boolean {
    this.#assertNoForeignFiles()
    // The run directory must exist, or another home would treat these hooks as orphaned and adopt them.
    createPrivateDirectory(this.#paths.run)
    // The manifest's new mtime identifies the open sessions, which report to the other home until they reload.
    if (this.findOtherHome()) this.#runWrite(() => rmSync(join(this.directory, MANIFEST)))
    const files = this.#listOutdatedFiles()
    this.#runWrite(() => {
      for (const [name, content] of files) writePrivateFile(join(this.directory, name), content)
    })
    return files.length > 0
  }

  /** Returns whether there was anything to remove. Another home's hooks stay, and so do the user's files. */
  remove(): boolean {
    if (!existsSync(this.directory) || this.findOtherHome()) return false
    this.#assertNoForeignFiles()
    const files = [MANIFEST, HOOKS, MOD, SCRIPT].map((name) => join(this.directory, name))
    const wasInstalled = files.some((file) => existsSync(file))
    this.#runWrite(() => {
      for (const file of files) rmSync(file, { force: true })
    })
    for (const directory of [...files.map(dirname), this.directory, dirname(this.directory)]) {
      try {
        rmdirSync(directory)
      } catch {
        // The directory contains user files.
      }
    }
    return wasInstalled
  }

  #runWrite(write: () => void): void {
    try {
      write()
    } catch (error) {
      if (getErrorCode(error) === 'ENOSPC') throw error
      throw new UserError(
        messages.unwritable({ path: dirname(this.directory), cause: getErrorCode(error) ?? getErrorMessage(error) }),
      )
    }
  }

  #assertNoForeignFiles(): void {
    const isBoriPlugin = this.#getManifestTime() !== undefined || existsSync(join(this.directory, SCRIPT))
    const names = listDirectory(this.directory).flatMap((name) =>
      [dirname(SCRIPT), dirname(MANIFEST)].includes(name) ? listDirectory(join(this.directory, name)) : name,
    )
    if (!isBoriPlugin && names.some((name) => !IGNORED_FILE_NAME.test(name)))
      throw new UserError(messages.directoryInUse({ path: this.directory }))
  }

  #listOutdatedFiles(): [string, string][] {
    return this.listFiles().filter(([name, content]) => readTextIfPresent(join(this.directory, name)) !== content)
  }

  /** Returns each relative path and content. The manifest is last, so that Claude Code never loads a partial plugin. */
  listFiles(): [string, string][] {
    const toJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`
    const shell = this.#getShell()
    const hooks = Object.fromEntries(
      HOOK_EVENTS.map((event) => [event, [{ hooks: [this.#createHookConfig(event, shell)] }]]),
    )
    const description = 'Shows this session on Bori, the desktop pet. Remove it with `bori disconnect`.'
    return [
      [SCRIPT, shellScript.replaceAll('\r', '')],
      [
        MOD,
        modScript
          .replaceAll('\r', '')
          .replace("RUN_DIRECTORY = ''", () => `RUN_DIRECTORY = ${JSON.stringify(this.#paths.run)}`),
      ],
      [HOOKS, toJson({ hooks, modules: ['./mod.js'] })],
      [MANIFEST, toJson({ name: PLUGIN_NAME, version: '1.0.0', description })],
    ]
  }

  #createHookConfig(event: string, shell: HookShell): object {
    const isPermissionRequest = event === 'PermissionRequest'
    const seconds = isPermissionRequest ? REQUEST_TIMEOUT_SECONDS : REPORT_TIMEOUT_SECONDS
    const baseConfig = { type: 'command', timeout: seconds + 5, ...(!isPermissionRequest && { async: true }) }
    if (shell === 'powershell') {
      const script = powerShellScript.replace(/^#.*$/gm, '').replace(/\s+/g, ' ').trim()
      const command = `$boriRun = ${quoteForPowerShell(this.#paths.run)}; ${script}`
      return { ...baseConfig, shell, command }
    }
    // On Windows, Claude Code puts `bash` before a command in which a space follows `.sh`. A drive's colon gets the path
    // quoted, so none does.
    const quote = (path: string): string =>
      quoteForShell(process.platform === 'win32' ? path.replaceAll('\\', '/') : path)
    const script = quote(join(this.directory, SCRIPT))
    // Sourcing saves starting a second shell. The test is for sessions that outlive `bori disconnect`.
    const sourceCommand = `[ -r ${script} ] && . ${script} ${isPermissionRequest ? '' : '>/dev/null '}2>/dev/null; exit 0`
    return { ...baseConfig, command: `bori_run=${quote(this.#paths.run)} bori_wait=${seconds}; ${sourceCommand}` }
  }
}
