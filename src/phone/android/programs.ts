import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import which from 'which'
import { UserError } from '../../common/errors.ts'
import { isVersionAtLeast } from '../../common/version.ts'
import { runProgram } from '../../platform/child-process.ts'
import { callMessages } from './messages.ts'

/** scrcpy 3.2 added the call audio sources. */
const MIN_SCRCPY_VERSION = '3.2'
const SCRCPY_TIMEOUT_MS = 15_000

/** The server half of the user's scrcpy, which runs on the phone. It exits unless it is given its own `version`. */
export interface ScrcpyServer {
  path: string
  version: string
}

function findScrcpyProgram(environment: NodeJS.ProcessEnv): string | undefined {
  const program = which.sync('scrcpy', { path: environment.PATH ?? '', nothrow: true })
  return program ? realpathSync(program) : undefined
}

/** Searches PATH, the directory of scrcpy, whose archives include adb, and Android Studio's SDK. */
export function findAdbProgram(environment: NodeJS.ProcessEnv): string | undefined {
  const scrcpy = findScrcpyProgram(environment)
  const sdkDirectories = [
    environment.ANDROID_HOME,
    join(homedir(), 'Library', 'Android', 'sdk'),
    join(environment.LOCALAPPDATA ?? homedir(), 'Android', 'Sdk'),
  ]
  const directories = [
    environment.PATH,
    scrcpy && dirname(scrcpy),
    ...sdkDirectories.map((directory) => directory && join(directory, 'platform-tools')),
  ]
  return which.sync('adb', { path: directories.filter(Boolean).join(delimiter), nothrow: true }) ?? undefined
}

/** Rejects with a UserError if scrcpy is missing, is too old or has no server file. */
export async function findScrcpyServer(environment: NodeJS.ProcessEnv): Promise<ScrcpyServer> {
  const createError = (cause: string): UserError =>
    new UserError(`${cause} ${callMessages.installScrcpy({ platform: process.platform })}`, 'line_not_ready')
  const program = findScrcpyProgram(environment)
  if (!program) throw createError(callMessages.noScrcpy())
  const { stdout } = await runProgram(program, ['--version'], { env: environment, timeoutMs: SCRCPY_TIMEOUT_MS })
  const version = /^scrcpy (\d[\w.-]*)/m.exec(stdout.toString())?.[1]
  if (version && !isVersionAtLeast(version, MIN_SCRCPY_VERSION))
    throw createError(callMessages.oldScrcpy({ version, minVersion: MIN_SCRCPY_VERSION }))
  const path = [
    environment.SCRCPY_SERVER_PATH,
    join(dirname(program), 'scrcpy-server'),
    join(dirname(program), '..', 'share', 'scrcpy', 'scrcpy-server'),
  ].find((candidate) => candidate && existsSync(candidate))
  if (!version || !path) throw createError(callMessages.brokenScrcpy({ path: program }))
  return { path, version }
}
