import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import envPaths from 'env-paths'
import { findAncestorContaining } from './containment.ts'

export interface Paths {
  /** The root directory of Bori's data. */
  home: string
  /** The directory for downloads that can be fetched again. */
  cache: string
  /** The directory for runtime files, which are valid only while a host runs. */
  run: string
  settings: string
  log: string
  /** Claude Code's config directory, and the path of its `.claude.json`. */
  claudeConfig: string
  claudeState: string
  /** The environment variables that locate other programs' files: `HOME`, `XDG_DATA_HOME` and the like. */
  homeVariables: Record<string, string | undefined>
}

export function resolvePaths(environment: NodeJS.ProcessEnv = process.env): Paths {
  const defaults = envPaths('bori', { suffix: '' })
  const home = environment.BORI_HOME ? resolve(environment.BORI_HOME) : defaults.data
  const claudeConfigOverride = environment.CLAUDE_CONFIG_DIR ? resolve(environment.CLAUDE_CONFIG_DIR) : undefined
  return {
    home,
    cache: environment.BORI_HOME ? join(home, 'cache') : defaults.cache,
    run: join(home, 'run'),
    settings: join(home, 'settings.json'),
    log: join(home, 'bori.log'),
    claudeConfig: claudeConfigOverride ?? join(homedir(), '.claude'),
    claudeState: join(claudeConfigOverride ?? homedir(), '.claude.json'),
    homeVariables: Object.fromEntries(Object.entries(environment).filter(([name]) => /HOME$|^USERPROFILE$/.test(name))),
  }
}

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir())

/** Resolves user `input` against the home directory, stripping surrounding quotes and expanding a leading `~`. */
export const resolveUserPath = (input: string): string =>
  resolve(homedir(), expandHome(input.trim().replace(/^(["'])(.*)\1$/, '$2')))

const moduleDirectory = dirname(fileURLToPath(import.meta.url))
const packageRoot = findAncestorContaining('brain', moduleDirectory) ?? moduleDirectory

/** Whether this is the packaged app, and not an npm install. */
export const isPackaged = packageRoot.endsWith('.nw')

const APP_EXECUTABLE_PATHS: Record<string, string> = { darwin: '../../MacOS/Bori', win32: '../Bori.exe' }

/** The path of the packaged app's executable. */
export const appExecutablePath = join(packageRoot, APP_EXECUTABLE_PATHS[process.platform] ?? '../Bori')

/** Returns the absolute path of a file in the package, both when run from source and from the build. */
export function getPackagePath(...segments: string[]): string {
  return join(packageRoot, ...segments)
}

/** Returns the path of the bundle built from `NAME.entry.ts`, for `fork` or `Worker`. */
export function getEntryPath(name: string): string {
  return getPackagePath('dist', 'node', `${name}.js`)
}
