// `npm run package [-- TARGET...] [--test-runtime]` builds the app into out/bori-TARGET.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import nwbuild from 'nw-builder'
import png2icons from 'png2icons'
import { COPYRIGHT_NOTICE, finalizeLinuxBuild, finalizeWindowsBuild } from './finalize.ts'
import { finalizeMacBuild } from './finalize-mac.ts'
import { installNodeRuntime } from './node.ts'
import { type BuildTarget, projectManifest, stageAppFiles } from './stage.ts'
import { copyTestNode, prepareTestRuntime } from './test-runtime.ts'

const TARGETS: Record<string, BuildTarget> = {
  'linux-x64': { os: 'linux', cpu: 'x64' },
  'darwin-arm64': { os: 'darwin', cpu: 'arm64' },
  'darwin-x64': { os: 'darwin', cpu: 'x64' },
  'win32-x64': { os: 'win32', cpu: 'x64' },
}
const PLATFORMS = { linux: 'linux', darwin: 'osx', win32: 'win' } as const
const FINALIZERS = { linux: finalizeLinuxBuild, darwin: finalizeMacBuild, win32: finalizeWindowsBuild }
const workDirectory = resolve('out', 'work')
const cacheDir = join(workDirectory, 'runtimes')

function createAppOptions({ os }: BuildTarget): object {
  if (os === 'linux') return { name: 'Bori', icon: 'dist/app/icon.png' }
  const pngBytes = readFileSync('app/static/icon.png')
  const icon = join(workDirectory, os === 'darwin' ? 'bori.icns' : 'bori.ico')
  const iconBytes =
    os === 'darwin'
      ? png2icons.createICNS(pngBytes, png2icons.BICUBIC, 0)
      : png2icons.createICO(pngBytes, png2icons.BICUBIC, 0, false, true)
  if (!iconBytes) throw new Error('Failed to convert app/static/icon.png to an icon.')
  writeFileSync(icon, iconBytes)
  if (os === 'win32')
    return {
      name: 'Bori',
      icon,
      company: 'Bori',
      productName: 'Bori',
      fileDescription: 'Bori',
      legalCopyright: COPYRIGHT_NOTICE,
    }
  return {
    name: 'Bori',
    icon,
    CFBundleIdentifier: 'pet.bori',
    CFBundleName: 'Bori',
    CFBundleDisplayName: 'Bori',
    CFBundleSpokenName: 'Bori',
    LSApplicationCategoryType: 'public.app-category.developer-tools',
    NSHumanReadableCopyright: COPYRIGHT_NOTICE,
  }
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'test-runtime': { type: 'boolean' } } })
const targetNames =
  positionals.length > 0 ? positionals : Object.keys(TARGETS).filter((name) => name.startsWith(process.platform))
mkdirSync(workDirectory, { recursive: true })
try {
  for (const name of targetNames) {
    const target = TARGETS[name]
    if (!target) throw new Error(`Unknown target ${name}. Expected one of: ${Object.keys(TARGETS).join(', ')}.`)
    const [srcDir, outDir] = [join(workDirectory, name), resolve('out', `bori-${name}`)]
    stageAppFiles(srcDir, target)
    await (values['test-runtime'] ? copyTestNode : installNodeRuntime)(srcDir, target)
    const runtimeOptions = values['test-runtime']
      ? await prepareTestRuntime(cacheDir, target)
      : { version: projectManifest.dependencies.nw.replace(/^\D/, '') }
    const platform = PLATFORMS[target.os]
    await nwbuild({
      ...runtimeOptions,
      mode: 'build',
      platform,
      arch: target.cpu,
      srcDir,
      outDir,
      cacheDir,
      glob: false,
      logLevel: 'warn',
      app: createAppOptions(target),
    })
    FINALIZERS[target.os](outDir, workDirectory)
    console.log(outDir)
  }
} catch (error) {
  console.error(`Packaging failed: ${error instanceof Error ? error.message : error}`)
  console.error(
    'Without access to nwjs.io and nodejs.org, `npm run package -- --test-runtime` builds a Linux or Windows app on the tests’ NW.js.',
  )
  process.exit(1)
}
