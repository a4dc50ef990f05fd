import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { getPackagePath } from '../../../src/platform/paths.ts'
import { fetchProgram, fetchShell, installForWindows } from './downloads.ts'
import { installationDirectory } from './sandbox.ts'
import { fetchTemplatePrefix } from './wine.ts'

/** Fetches every program outside any test's timeout, and installs a tarball of the current build. */
export async function setup() {
  await fetchTemplatePrefix()
  for (const name of ['node', 'nw', 'claude', 'codex', 'gemini'] as const) await fetchProgram(name)
  for (const name of ['pwsh', 'bash'] as const) await fetchShell(name)
  rmSync(installationDirectory, { recursive: true, force: true })
  mkdirSync(installationDirectory, { recursive: true })
  const options = ['--silent', '--ignore-scripts', '--pack-destination', installationDirectory]
  const tarballName = execFileSync('npm', ['pack', ...options], { cwd: getPackagePath(), encoding: 'utf8' }).trim()
  installForWindows(join(installationDirectory, tarballName), installationDirectory)
  const wrapperPath = JSON.stringify(`Z:${join(import.meta.dirname, '../programs/attach-console.cjs')}`)
  appendFileSync(
    join(installationDirectory, 'node_modules/node-pty/lib/index.js'),
    `\nexports.spawn = (file, args, options) => spawn(process.execPath, [${wrapperPath}, file, ...args], options)\n`,
  )
}
