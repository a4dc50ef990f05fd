import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import type { HostClient } from '../../common/client.ts'
import { UserError } from '../../common/errors.ts'
import { getMessages, getUiLocale } from '../../common/localization.ts'
import { spawnChild, stopChild } from '../../platform/child-process.ts'
import { createPrivateDirectory, writePrivateFile } from '../../platform/files.ts'
import { getEntryPath, type Paths, resolvePaths } from '../../platform/paths.ts'
import type { selfTestService } from '../../protocol/self-test.ts'
import { findClaude } from '../../session/chat/find-claude.ts'
import { getScriptedClaudeVariables, writeScriptedClaudeState } from '../../session/scripted/claude.ts'
import { startModelServer } from '../../session/scripted/model.ts'
import { connectToRunningHost } from '../cli/connect-host.ts'
import { readSettings } from '../core/settings/settings-file.ts'
import { createPositionStore } from '../features/pet/stores.ts'
import { quitBori } from '../launch/quit.ts'
import { findRuntime, getDisplayError } from '../launch/runtime.ts'
import { getDirectoryVariables, getInheritedVariables } from './environment.ts'
import { createSelfTestScript, getProjectDirectory } from './script.ts'
import { pollUntil } from './wait.ts'

const messages = getMessages('selfTest', 'command')

const START_TIMEOUT_MS = 90_000
/** Away from the default position, where the user's own pet may be, and with room for a bubble above. */
const PET_POSITION = { screen: 0, across: 0.2, down: 0.75 }

function findClaudeOr(fallbackPath: string): string {
  try {
    return findClaude()
  } catch {
    return fallbackPath
  }
}

function writeInitialFiles(paths: Paths, hotkeyNames: string[]): void {
  const hotkeys = Object.fromEntries(hotkeyNames.map((name) => [name, '']))
  const settings = { version: 1, language: getUiLocale(), hotkeys, pet: { pinned: true, reduceMotion: true } }
  writePrivateFile(paths.settings, JSON.stringify(settings))
  writePrivateFile(join(paths.home, 'welcome.json'), JSON.stringify({ version: 1, done: true }))
  createPositionStore(paths).write({ spot: PET_POSITION })
  createPrivateDirectory(getProjectDirectory(paths))
  writeScriptedClaudeState(paths.claudeState, [getProjectDirectory(paths)])
}

/**
 * Runs `bori start` in a temporary directory, against a scripted model, and connects to its host. Disposing `resources`
 * stops it and deletes the directory. `userPaths` is only read.
 */
export async function startTemporaryBori(userPaths: Paths, resources: AsyncDisposableStack): Promise<HostClient> {
  const runtime = findRuntime(userPaths.cache)
  if ('errorMessage' in runtime) throw new UserError(runtime.errorMessage, 'no_runtime')
  const displayError = getDisplayError()
  if (displayError) throw new UserError(displayError, 'no_display')

  // The name is short because Unix socket paths below it are limited to about 100 bytes.
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'bori-')))
  resources.defer(() => rm(root, { recursive: true, force: true, maxRetries: 10 }))
  const directoryVariables = getDirectoryVariables(root)
  for (const directory of Object.values(directoryVariables)) createPrivateDirectory(directory)
  const paths = resolvePaths(directoryVariables)
  writeInitialFiles(paths, Object.keys(readSettings(userPaths).hotkeys))
  const model = await startModelServer(createSelfTestScript(paths))
  resources.defer(() => model.close())

  const env = {
    ...getInheritedVariables(process.env),
    ...directoryVariables,
    ...getScriptedClaudeVariables(model.url),
    BORI_CLAUDE: findClaudeOr(join(root, 'missing')),
    BORI_NW: runtime.program,
    BORI_SELF_TEST: '1',
  }
  const launcher = spawnChild(process.execPath, [getEntryPath('cli'), 'start'], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const stderr = launcher.stderr ? text(launcher.stderr) : ''
  resources.defer(() => stopChild(launcher))
  resources.defer(async () => void (await quitBori(paths).catch(() => {})))

  const hasExited = (): boolean => launcher.exitCode !== null || launcher.signalCode !== null
  const host = await pollUntil(() => connectIfReady(paths), {
    isAccepted: (client) => client !== undefined || hasExited(),
    timeoutMs: START_TIMEOUT_MS,
  })
  if (host) return resources.adopt(host, (client) => client.close())
  if (hasExited()) throw new UserError((await stderr).trim(), 'exited')
  throw new UserError(messages.startTimeout({ seconds: START_TIMEOUT_MS / 1000 }), 'timeout')
}

/** Resolves to undefined until the host provides the self-test's service and knows its screens. */
async function connectIfReady(paths: Paths): Promise<HostClient | undefined> {
  const host = await connectToRunningHost(paths).catch(() => undefined)
  const selfTest = host?.getService<typeof selfTestService>('selfTest')
  const display = await selfTest?.call('getDisplay').catch(() => undefined)
  return display?.screens.length ? host : void host?.close()
}
