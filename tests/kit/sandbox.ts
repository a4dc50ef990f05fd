import { mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { getPackagePath, resolvePaths } from '../../src/platform/paths.ts'
import { getScriptedClaudeVariables, writeScriptedClaudeState } from '../../src/session/scripted/claude.ts'
import { type ModelScript, startScriptedModel } from './scripted-model.ts'

/** The project's own copy of Claude Code, the only one that tests run. */
export const projectClaudePath = getPackagePath('node_modules', '@anthropic-ai', 'claude-code', 'bin', 'claude.exe')

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>

/** Creates a temporary home and a scripted model. `env` is the complete environment for processes in the sandbox. */
export async function createSandbox(script?: ModelScript) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bori-')))
  const createDirectory = (name: string) => {
    mkdirSync(join(root, name), { recursive: true })
    return join(root, name)
  }
  const model = await startScriptedModel(script)
  const systemDirectories =
    process.platform === 'win32' ? [join(process.env.SystemRoot!, 'System32')] : ['/usr/bin', '/bin']
  // The system directories may hold an older Node, and Node's own directory may hold the developer's `claude`.
  const nodeDirectory = process.platform === 'win32' ? dirname(process.execPath) : createDirectory('node-bin')
  if (process.platform !== 'win32') symlinkSync(process.execPath, join(nodeDirectory, 'node'))
  const env: Record<string, string> = {
    PATH: [createDirectory('bin'), nodeDirectory, ...systemDirectories].join(delimiter),
    HOME: createDirectory('home'),
    TMPDIR: createDirectory('tmp'),
    LANG: 'C.UTF-8',
    CLAUDE_CONFIG_DIR: createDirectory('claude'),
    BORI_HOME: createDirectory('bori'),
    BORI_CLAUDE: projectClaudePath,
    // Keeps Bori from using or starting the machine's adb server, which may reach a real phone.
    ADB_SERVER_SOCKET: `localfilesystem:${join(root, 'adb.sock')}`,
    ...getScriptedClaudeVariables(model.url),
    ...(process.platform === 'win32' && { SystemRoot: process.env.SystemRoot!, USERPROFILE: createDirectory('home') }),
  }
  const paths = resolvePaths(env)
  const trustedDirectories: string[] = []
  writeScriptedClaudeState(paths.claudeState, trustedDirectories)
  // Skips the first-run greeting, which would appear in every screenshot. Delete the file to enable it.
  writeFileSync(join(paths.home, 'welcome.json'), '{ "version": 1, "done": true }', { mode: 0o600 })
  const cleanups: (() => unknown)[] = []
  return {
    root,
    env,
    paths,
    model,
    /** Creates a directory in the sandbox. `createDirectory('bin')` is first on PATH, for stub executables. */
    createDirectory,
    /** Creates a directory that interactive `claude` opens without a trust dialog. Call it before `claude` starts. */
    createTrustedProject(name: string) {
      trustedDirectories.push(createDirectory(name))
      writeScriptedClaudeState(paths.claudeState, trustedDirectories)
      return createDirectory(name)
    },
    /** Replaces Bori's `settings.json`. */
    writeSettings(settings: object) {
      writeFileSync(paths.settings, JSON.stringify({ version: 1, ...settings }))
    },
    /** Registers `cleanup` to run at `close`, in reverse order of registration. */
    onClose(cleanup: () => unknown) {
      cleanups.unshift(cleanup)
    },
    async close() {
      for (const cleanup of cleanups.splice(0)) await cleanup()
      await model.close()
      // An exiting process may still write a file, which must not fail the test.
      await rm(root, { recursive: true, force: true, maxRetries: 5 }).catch(() => {})
    },
  }
}
