// Prepares a fresh clone: installs npm packages, builds and, with --tests, installs system packages. Plain JavaScript,
// since it runs before anything is installed.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

const BUILD_INPUTS = ['src', 'app', 'vite.config.ts', 'scripts/inline-messages.ts', 'package.json', 'package-lock.json']

const DEBIAN_PACKAGES = [
  // The X11 desktop for the end-to-end tests.
  'xvfb openbox picom hsetroot xdotool x11-utils xterm imagemagick fonts-dejavu-core fonts-noto-cjk',
  // Shared libraries that NW.js needs.
  'libnss3 libgtk-3-0 libasound2 libgbm1 libatomic1',
  // SIP peers and command-line tools.
  'curl openssl tmux ffmpeg sox espeak-ng baresip-core sip-tester',
  // The SSH peer.
  'openssh-client openssh-server',
  // The adb server, and the tools that give it a network namespace.
  'adb iproute2 util-linux',
  // Relocates the Wine of the Windows tests.
  ...(process.argv.includes('--windows') ? ['patchelf'] : []),
].flatMap((line) => line.split(' '))

function runCommand(command, environment = {}) {
  console.error(`> ${command}`)
  // Redirects the command's stdout to stderr, so that stdout contains only Bori's output.
  const { status } = spawnSync(command, {
    shell: true,
    stdio: ['inherit', 2, 2],
    env: { ...process.env, ...environment },
  })
  if (status !== 0) process.exit(status ?? 1)
}

function installPackages() {
  const hashPath = join('node_modules', '.bori-lock')
  const expectedHash = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex')
  if (existsSync(hashPath) && readFileSync(hashPath, 'utf8') === expectedHash) return
  runCommand('npm install --include=dev --no-audit --no-fund')
  writeFileSync(hashPath, createHash('sha256').update(readFileSync('package-lock.json')).digest('hex'))
}

function getLatestMtimeMs(path) {
  const stat = statSync(path)
  const names = stat.isDirectory() ? readdirSync(path).filter((name) => !name.endsWith('.tsbuildinfo')) : []
  return Math.max(stat.mtimeMs, ...names.map((name) => getLatestMtimeMs(join(path, name))))
}

function buildIfStale() {
  // The shell is built last.
  const builtAtMs = statSync(join('dist', 'app', 'shell.js'), { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (BUILD_INPUTS.some((source) => getLatestMtimeMs(source) > builtAtMs)) runCommand('npm run --silent build')
}

function installSystemPackages() {
  const format = ['db:Status-Status', 'Package', 'Provides'].map((field) => `\${${field}}`).join(' ')
  const { stdout } = spawnSync('dpkg-query', ['--show', `--showformat=${format}\n`], {
    encoding: 'utf8',
    maxBuffer: 1e8,
  })
  if (!stdout) return console.error('The tests that need a desktop or a SIP peer run on Debian and Ubuntu.')
  const installed = new Set(
    stdout.split('\n').flatMap((line) => (line.startsWith('installed ') ? line.split(/[ ,]+/) : [])),
  )
  const missing = DEBIAN_PACKAGES.filter((name) => !installed.has(name))
  if (missing.length === 0) return
  // On Ubuntu, some library packages have a `t64` suffix.
  const resolvePackageName = (name) =>
    spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name
  // With this file present, installing the SSH server does not start a service that listens on the network.
  const sshdGuard = missing.includes('openssh-server')
    ? 'mkdir -p /etc/ssh && touch /etc/ssh/sshd_not_to_be_run && '
    : ''
  const getInstallCommand = () =>
    `${sshdGuard}apt-get install -y --no-install-recommends ${missing.map(resolvePackageName).join(' ')}`
  if (process.getuid() !== 0) {
    console.error(
      `The tests need some system packages. Install them with:\n\n  sudo sh -c 'apt-get update && ${getInstallCommand()}'\n`,
    )
    process.exit(1)
  }
  runCommand('apt-get update')
  runCommand(getInstallCommand(), { DEBIAN_FRONTEND: 'noninteractive' })
}

if (process.argv.includes('--tests')) installSystemPackages()
if (!process.argv.includes('--system-only')) {
  installPackages()
  buildIfStale()
}
