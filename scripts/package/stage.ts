import { execSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { getTransparencyFlags } from '../../src/protocol/shell.ts'

export interface BuildTarget {
  os: 'linux' | 'darwin' | 'win32'
  cpu: 'x64' | 'arm64'
}

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'))

export const projectManifest = readJson('package.json')

function removeOtherEntries(directory: string, name: string): void {
  if (!existsSync(directory)) return
  for (const entryName of readdirSync(directory))
    if (entryName !== name) rmSync(join(directory, entryName), { recursive: true })
}

/** Installs the runtime dependencies at their locked versions, with native modules for the given target only. */
function installModules(directory: string, { os, cpu }: BuildTarget): void {
  const { nw: _, ...dependencies } = projectManifest.dependencies
  const { name, version, optionalDependencies } = projectManifest
  writeFileSync(join(directory, 'package.json'), JSON.stringify({ name, version, dependencies, optionalDependencies }))
  cpSync('package-lock.json', join(directory, 'package-lock.json'))
  const libc = os === 'linux' ? '--libc=glibc' : ''
  execSync(`npm install --ignore-scripts --no-bin-links --no-audit --no-fund --os=${os} --cpu=${cpu} ${libc}`, {
    cwd: directory,
    stdio: 'inherit',
  })
  rmSync(join(directory, 'package-lock.json'))

  const modules = join(directory, 'node_modules')
  removeOtherEntries(join(modules, 'node-pty/prebuilds'), `${os}-${cpu}`)
}

/**
 * Returns the NW.js manifest of the packaged app, whose code is in `dist` and which starts without command-line flags.
 */
export function createAppManifest(os: BuildTarget['os']): object {
  const manifest = readJson('app/static/package.json')
  return {
    ...manifest,
    version: projectManifest.version,
    description: projectManifest.description,
    main: 'dist/app/shell.js',
    shell_directory: 'dist/app',
    window: { icon: 'dist/app/icon.png' },
    'chromium-args': [manifest['chromium-args'], ...getTransparencyFlags(os)].join(' '),
  }
}

/** Replaces the contents of `directory` with the published files, their dependencies and the NW.js manifest. */
export function stageAppFiles(directory: string, target: BuildTarget): void {
  rmSync(directory, { recursive: true, force: true })
  for (const path of [...projectManifest.files, 'LICENSE']) cpSync(path, join(directory, path), { recursive: true })
  installModules(directory, target)
  writeFileSync(join(directory, 'package.json'), JSON.stringify(createAppManifest(target.os), null, 2))
}
