import { rmSync } from 'node:fs'
import type { FSWatcher } from 'chokidar'
import { Emitter } from '../../../common/emitter.ts'
import { writePrivateFile } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { SettingPath, Settings, SettingsState } from '../../../protocol/settings.ts'
import { assertHotkeyAvailable } from './hotkey-rules.ts'
import { getLastGoodPath, getSettingsStamp, type LastGoodRecord, readLastGood } from './last-good.ts'
import type { ResolvedSettings } from './resolve-settings.ts'
import { loadSettings, saveSetting } from './settings-file.ts'

/** The host's effective settings, reloaded when `settings.json` changes. */
export class LiveSettings {
  readonly changed = new Emitter<Settings>()
  readonly #paths: Paths
  #resolved: ResolvedSettings
  #stamp?: string
  #watcher?: Promise<FSWatcher>

  constructor(paths: Paths) {
    this.#paths = paths
    this.#resolved = this.#load()
  }

  /** Calls `stat` once, so an edit takes effect before the watcher reports it. */
  get current(): Settings {
    this.refresh()
    return this.#resolved.settings
  }

  get state(): SettingsState {
    return { values: this.current, issues: this.#resolved.issues, filePath: this.#paths.settings }
  }

  /** Throws a UserError, and changes nothing, when `value` is invalid or the file must be corrected first. */
  set(path: SettingPath, value: unknown): void {
    assertHotkeyAvailable(this.current, path, value)
    saveSetting(this.#paths, this.#resolved.lastGood ?? {}, path, value)
    this.#resolved = this.#load(this.#resolved)
  }

  refresh(): void {
    if (getSettingsStamp(this.#paths) !== this.#stamp) this.#resolved = this.#load(this.#resolved)
  }

  #load(previous?: ResolvedSettings): ResolvedSettings {
    this.#stamp = getSettingsStamp(this.#paths)
    const resolved = loadSettings(this.#paths, previous?.lastGood)
    try {
      this.#storeLastGood(resolved)
    } catch {
      // The values stay in memory. After a restart a guarded setting takes the last stored or its strictest value.
    }
    queueMicrotask(() => this.changed.emit(this.#resolved.settings))
    return resolved
  }

  #storeLastGood({ lastGood: values, issues }: ResolvedSettings): void {
    const path = getLastGoodPath(this.#paths)
    if (!values || this.#stamp === undefined) {
      rmSync(path, { force: true })
      return
    }
    const record: LastGoodRecord = { version: 1, values, validStamp: issues.length === 0 ? this.#stamp : undefined }
    const content = JSON.stringify(record)
    if (content !== JSON.stringify(readLastGood(this.#paths))) writePrivateFile(path, content)
  }

  watch(): void {
    const { home, settings } = this.#paths
    this.#watcher = import('chokidar').then(({ watch }) =>
      watch(home, {
        depth: 0,
        ignored: (path) =>
          ![home, settings].some((watchedPath) => watchedPath.replaceAll('\\', '/') === path.replaceAll('\\', '/')),
      })
        // An editor may save in two steps, the second too soon after the first for another event.
        .on('all', () => setTimeout(() => this.refresh(), 60).unref())
        .on('error', () => {}),
    )
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await (await this.#watcher)?.close()
  }
}
