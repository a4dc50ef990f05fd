import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, cpSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { resolvePaths } from '../../../src/platform/paths.ts'
import { quoteForShell } from '../../../src/session/shell-quoting.ts'
import { openTerminal } from '../../agents/kit/terminal.ts'
import { startDesktop } from '../../kit/desktop.ts'
import { startDisplay } from '../../kit/display.ts'
import { waitUntil } from '../../kit/processes.ts'
import { createSandbox } from '../../kit/sandbox.ts'
import { fetchProgram, fetchShell, windowsCacheDirectory } from './downloads.ts'
import { createWineEnvironment, fetchTemplatePrefix, loaderPath, stopPrefix, USER_NAME } from './wine.ts'

/** Where the global set-up installs the tarball. */
export const installationDirectory = join(windowsCacheDirectory, '설치한 보리')

const INHERITED_VARIABLE_PATTERN = /^(ANTHROPIC_|CLAUDE_CODE_|DISABLE_)/

export type WindowsSandbox = Awaited<ReturnType<typeof createWindowsSandbox>>

/** Creates a Wine prefix on its own X display, with a scripted model. Every path is a Linux path unless converted. */
export async function createWindowsSandbox() {
  const base = await createSandbox()
  const prefix = mkdtempSync(join(windowsCacheDirectory, 'sandbox-'))
  base.onClose(() => rmSync(prefix, { recursive: true, force: true, maxRetries: 5 }))
  // Hard links suffice, since Wine replaces its registry files by renaming.
  execFileSync('cp', ['--archive', '--link', `${await fetchTemplatePrefix()}/.`, prefix])
  const display = await startDisplay(base)
  base.onClose(() => stopPrefix(prefix))

  const drive = join(prefix, 'drive_c')
  const toWindowsPath = (path: string) =>
    (path.startsWith(drive) ? `C:${path.slice(drive.length)}` : `Z:${path}`).replaceAll('/', '\\')
  const home = join(drive, 'users', USER_NAME)
  const paths = resolvePaths({ BORI_HOME: join(home, '보리 데이터'), CLAUDE_CONFIG_DIR: join(home, '.claude') })
  const project = join(home, '내 프로젝트')
  mkdirSync(project)
  cpSync(base.paths.home, paths.home, { recursive: true })
  const claudeState = JSON.parse(readFileSync(base.paths.claudeState, 'utf8'))
  for (const directory of [project, join(paths.home, 'brain')])
    claudeState.projects[toWindowsPath(directory).replaceAll('\\', '/')] = { hasTrustDialogAccepted: true }
  mkdirSync(paths.claudeConfig)
  writeFileSync(paths.claudeState, JSON.stringify(claudeState))

  const nodePath = await fetchProgram('node')
  const env: Record<string, string> = {
    ...createWineEnvironment(prefix),
    ...Object.fromEntries(Object.entries(base.env).filter(([name]) => INHERITED_VARIABLE_PATTERN.test(name))),
    DISPLAY: display.name,
    WINEPATH: [nodePath, await fetchShell('pwsh')].map((path) => toWindowsPath(dirname(path))).join(';'),
    BORI_HOME: toWindowsPath(paths.home),
    CLAUDE_CONFIG_DIR: toWindowsPath(paths.claudeConfig),
    BORI_CLAUDE: toWindowsPath(await fetchProgram('claude')),
    BORI_NW: toWindowsPath(await fetchProgram('nw')),
    ADB_SERVER_SOCKET: base.env.ADB_SERVER_SOCKET!,
    NW_PRE_ARGS: '--remote-debugging-port=0',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  }

  let processCount = 0
  /** Output goes to files, since Node under Wine cannot write to a Unix pipe. An undefined variable is removed. */
  function spawnProgram(program: string, args: string[], variables: Record<string, string | undefined> = {}) {
    const outputPaths = ['stdout', 'stderr'].map((name) => join(base.root, `${processCount}.${name}`))
    processCount++
    const descriptors = outputPaths.map((path) => openSync(path, 'a'))
    const options = { env: { ...env, ...variables }, cwd: project }
    const child = spawn(loaderPath, [program, ...args], { ...options, stdio: ['ignore', ...descriptors] })
    for (const descriptor of descriptors) closeSync(descriptor)
    const output = {
      get stdout() {
        return readFileSync(outputPaths[0]!, 'utf8')
      },
      get stderr() {
        return readFileSync(outputPaths[1]!, 'utf8')
      },
    }
    const finished = once(child, 'exit').then(([code]) => ({ code: code as number | null, ...output }))
    return { child, output, finished }
  }
  const boriScript = toWindowsPath(join(installationDirectory, 'node_modules/bori-pet/bin/bori.js'))
  const spawnBori = (args: string[], variables?: Record<string, string | undefined>) =>
    spawnProgram(nodePath, [boriScript, ...args], variables)
  /** Runs the file `name` of tests/windows/programs in the Windows Node. */
  const runScript = (name: string, ...args: string[]) =>
    spawnProgram(nodePath, [toWindowsPath(join(import.meta.dirname, '../programs', name)), ...args]).finished

  /** Resolves to the result of the query `name` in programs/query.ts. */
  async function runQuery(name: string, ...args: unknown[]) {
    const { stdout, stderr } = await runScript('query.ts', name, ...args.map((value) => JSON.stringify(value)))
    if (!stdout) throw new Error(`Query ${name} failed: ${stderr}`)
    return JSON.parse(stdout)
  }

  // The first process starts Wine's services, which inherit its output files.
  await spawnProgram('cmd', ['/c', 'exit']).finished

  return {
    ...base,
    env,
    paths,
    home,
    project,
    display,
    toWindowsPath,
    boriScript,
    spawnProgram,
    spawnBori,
    runBori: (...args: string[]) => spawnBori(args).finished,
    runScript,
    runQuery,
    /** Resolves to the command lines of the running processes of Bori, NW.js and `claude`. */
    listBoriCommands: async () =>
      (await runQuery('listCommands')).filter((command) =>
        /bori-pet|nw\.exe|Bori\.exe|package\.nw|claude\.exe/.test(command),
      ),
    listSessions: async () => JSON.parse((await spawnBori(['sessions', '--json']).finished).stdout),
    /** Runs a console program in an emulated terminal, in `project`. */
    openTerminal(...argv: string[]) {
      // The terminal's shell cannot start with Wine's glibc.
      const { LD_LIBRARY_PATH, ...shellEnvironment } = env
      const command = ['exec', 'env', `LD_LIBRARY_PATH=${LD_LIBRARY_PATH}`, loaderPath, ...argv].map(quoteForShell)
      return openTerminal({ env: shellEnvironment, onClose: base.onClose }, command.join(' '), project)
    },
    writeSettings: (settings: object) => writeFileSync(paths.settings, JSON.stringify({ version: 1, ...settings })),
  }
}

/** Runs the installed tarball's `bori start`, or else `spawnApp`, and attaches to its pages. */
export function startWindowsDesktop(
  sandbox: WindowsSandbox,
  spawnApp = () => sandbox.spawnBori(['start']),
  profileDirectory?: string,
) {
  const { display } = sandbox
  async function launch() {
    const bori = spawnApp()
    // Playwright may miss a page that opens while it attaches.
    const hasWindows = async () => {
      const tree = await display.run('xwininfo', '-root', '-tree').catch(() => '')
      return tree.includes('"Bori pet"') && tree.includes('"Bori bubbles"')
    }
    await waitUntil('the windows', hasWindows, 120_000)
    return bori
  }
  return startDesktop(sandbox, { display, launch, profileDirectory })
}
