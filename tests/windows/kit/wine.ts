// Wine 10 from Debian 13, extracted into the test cache. V8 crashes on the Wine 8 of Debian 12.
import { execFileSync, spawnSync } from 'node:child_process'
import { globSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ensureDirectory, windowsCacheDirectory } from './downloads.ts'

/** Wine names the user's profile directory after it. */
export const USER_NAME = '김 보리'

/** Chromium's font fallback recurses without end unless these families exist. */
const FONT_REPLACEMENTS = {
  'Noto Sans CJK KR': ['Arial', 'Malgun Gothic', 'sans', 'Segoe UI', 'Tahoma', 'Times New Roman'],
  'DejaVu Sans Mono': ['Consolas', 'Courier New'],
}

const DEBIAN_SUITE = 'trixie'
/** Wine, and the libraries that it loads with `dlopen`, on which its package does not depend. */
const DEBIAN_PACKAGES =
  'wine64 libfontconfig1 libgnutls30t64 libxcomposite1 libxcursor1 libxfixes3 libxi6 libxrandr2 libxrender1'

const rootDirectory = join(windowsCacheDirectory, `wine-${DEBIAN_SUITE}`)
const libraryDirectory = join(rootDirectory, 'usr/lib/x86_64-linux-gnu')
export const loaderPath = join(rootDirectory, 'usr/lib/wine/wine64')
const serverPath = join(rootDirectory, 'usr/lib/wine/wineserver64')

/** Extracts `DEBIAN_PACKAGES` and all their dependencies, using a private APT state, so that nothing is installed. */
function extractPackages() {
  const aptDirectory = join(rootDirectory, 'apt')
  for (const name of ['lists/partial', 'archives/partial', 'sources.list.d'])
    mkdirSync(join(aptDirectory, name), { recursive: true })
  const [mirrorUrl] = execFileSync('apt-get', ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'], {
    encoding: 'utf8',
  }).split('\n')
  if (!mirrorUrl) throw new Error('The Windows tests need Debian, after `apt-get update`.')
  writeFileSync(join(aptDirectory, 'status'), '')
  writeFileSync(
    join(aptDirectory, 'sources.list'),
    `deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirrorUrl} ${DEBIAN_SUITE} main\n`,
  )
  const options = Object.entries({
    'Dir::State::lists': 'lists',
    'Dir::State::status': 'status',
    'Dir::Etc::sourcelist': 'sources.list',
    'Dir::Etc::sourceparts': 'sources.list.d',
    'Dir::Cache': '.',
    'Dir::Cache::archives': 'archives',
  }).map(([key, name]) => `--option=${key}=${join(aptDirectory, name)}`)
  for (const command of ['update', `install --download-only --no-install-recommends ${DEBIAN_PACKAGES}`])
    execFileSync('apt-get', ['-qq', ...options, ...command.split(' ')], { stdio: 'inherit' })
  for (const archivePath of globSync(join(aptDirectory, 'archives/*.deb')))
    execFileSync('dpkg-deb', ['--extract', archivePath, rootDirectory])
  rmSync(aptDirectory, { recursive: true })
}

/** Makes the extracted programs use the extracted glibc, and repeats the steps of the packages' install scripts. */
function relocatePrograms() {
  execFileSync('patchelf', [
    '--set-interpreter',
    join(libraryDirectory, 'ld-linux-x86-64.so.2'),
    loaderPath,
    serverPath,
  ])
  rmSync(join(serverPath, '../wineserver'), { force: true })
  symlinkSync('wineserver64', join(serverPath, '../wineserver'))
  // Outside /usr, the server searches `share/wine/wine` for its code page tables.
  symlinkSync('.', join(rootDirectory, 'usr/share/wine/wine'))
  const zlib = readFileSync(join(rootDirectory, 'usr/x86_64-w64-mingw32/lib/zlib1.dll'))
  // A DLL in Wine's own directory must have this signature after its 64-byte DOS header.
  zlib.fill(0, 64, 96).write('Wine builtin DLL', 64)
  writeFileSync(join(libraryDirectory, 'wine/x86_64-windows/zlib1.dll'), zlib)
}

/** Wine exports `ReadConsoleInputExW` as a stub that aborts. `claude` calls it only if it is exported. */
function hideUnimplementedExport() {
  const path = join(libraryDirectory, 'wine/x86_64-windows/kernel32.dll')
  writeFileSync(path, readFileSync(path, 'latin1').replaceAll('ReadConsoleInputExW', 'ReadConsoleInputExZ'), 'latin1')
}

/** Returns the complete environment of a Wine process in `prefix`. */
export function createWineEnvironment(prefix: string): Record<string, string> {
  return {
    PATH: '/usr/bin:/bin',
    HOME: prefix,
    USER: USER_NAME,
    LANG: 'C.UTF-8',
    LD_LIBRARY_PATH: `${libraryDirectory}:${libraryDirectory}/wine/x86_64-unix`,
    WINEPREFIX: prefix,
    WINELOADER: loaderPath,
    WINESERVER: serverPath,
    WINEDEBUG: '-all',
    // Disables the dialogs for a crash and for Wine's browser engine, and desktop menu entries.
    WINEDLLOVERRIDES: 'winedbg.exe,mshtml,winemenubuilder.exe=',
  }
}

/** Terminates every process of `prefix`, and waits until its server has saved the registry. */
export function stopPrefix(prefix: string) {
  for (const option of ['--kill', '--wait']) spawnSync(serverPath, [option], { env: createWineEnvironment(prefix) })
}

function createPrefix(prefix: string) {
  const env = createWineEnvironment(prefix)
  const runWine = (args: string[], variables = {}) =>
    execFileSync(loaderPath, args, { env: { ...env, ...variables }, stdio: 'ignore' })
  // With `mscoree` enabled, the first boot offers to download Mono.
  runWine(['wineboot', '--init'], { WINEDLLOVERRIDES: `${env.WINEDLLOVERRIDES};mscoree=` })
  for (const [replacement, families] of Object.entries(FONT_REPLACEMENTS))
    for (const family of families)
      runWine(['reg', 'add', 'HKCU\\Software\\Wine\\Fonts\\Replacements', '/v', family, '/d', replacement, '/f'])
  stopPrefix(prefix)
}

/** Installs Wine and resolves to an initialized prefix, which tests copy. */
export async function fetchTemplatePrefix() {
  await ensureDirectory(rootDirectory, () => {
    extractPackages()
    relocatePrograms()
    hideUnimplementedExport()
  })
  const prefix = join(windowsCacheDirectory, `prefix-${DEBIAN_SUITE}`)
  return ensureDirectory(prefix, () => createPrefix(prefix))
}
