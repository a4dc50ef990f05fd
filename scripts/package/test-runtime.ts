// The tests' NW.js and Node in place of the official downloads. Not for release builds.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { zipSync } from 'fflate'
import { fetchRuntime } from '../../src/host/launch/runtime.ts'
import { getPackagedNodeName } from '../../src/protocol/shell.ts'
import { testCacheDirectory } from '../../tests/kit/cache.ts'
import { fetchProgram } from '../../tests/windows/kit/downloads.ts'
import type { BuildTarget } from './stage.ts'

export async function copyTestNode(appDirectory: string, { os }: BuildTarget): Promise<void> {
  const nodePath = os === 'win32' ? await fetchProgram('node') : process.execPath
  copyFileSync(nodePath, join(appDirectory, getPackagedNodeName(os)))
}

function writeZip(directory: string, archivePath: string): void {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [relative(dirname(directory), path), readFileSync(path)])
  writeFileSync(archivePath, zipSync(Object.fromEntries(files), { level: 0 }))
}

/** Archives the tests' NW.js into `cacheDirectory` in nw-builder's layout. Resolves to the options that select it. */
export async function prepareTestRuntime(cacheDirectory: string, { os }: BuildTarget): Promise<object> {
  const directory = dirname(await (os === 'win32' ? fetchProgram('nw') : fetchRuntime(testCacheDirectory)))
  const [, version, platform] = /-v([\d.]+)-(.+)/.exec(basename(directory)) ?? []
  const archivePath = join(cacheDirectory, `${basename(directory)}.${os === 'win32' ? 'zip' : 'tar.gz'}`)
  mkdirSync(join(cacheDirectory, 'shasum'), { recursive: true })
  if (os === 'win32') writeZip(directory, archivePath)
  else execFileSync('tar', ['-I', 'gzip -1', '-cf', archivePath, '-C', dirname(directory), basename(directory)])
  const checksum = createHash('sha256').update(readFileSync(archivePath)).digest('hex')
  writeFileSync(join(cacheDirectory, 'shasum', `${version}.txt`), `${checksum}  ${basename(archivePath)}\n`)
  const manifestPath = join(cacheDirectory, 'versions.json')
  const versions = [{ version: `v${version}`, flavors: ['sdk'], files: [platform], components: {} }]
  writeFileSync(manifestPath, JSON.stringify({ versions }))
  return { version, flavor: 'sdk', manifestUrl: pathToFileURL(manifestPath).href }
}
