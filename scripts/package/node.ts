import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'fflate'
import { getPackagedNodeName } from '../../src/protocol/shell.ts'
import { downloadBytes } from '../../src/voice/network/download.ts'
import { describeNetworkError, getProxyConfig } from '../../src/voice/network/proxy.ts'
import type { BuildTarget } from './stage.ts'

async function downloadFile(url: string): Promise<Buffer> {
  return downloadBytes(url, { proxy: getProxyConfig(process.env) }).catch((error) => {
    throw new Error(`${url} could not be downloaded (${describeNetworkError(error)}).`)
  })
}

/**
 * Downloads the official build of `process.version`, verifies its checksum, and extracts the executable and license
 * into `appDirectory`.
 */
export async function installNodeRuntime(
  appDirectory: string,
  { os, cpu }: BuildTarget,
  releasesUrl = 'https://nodejs.org/dist',
): Promise<void> {
  const isWindows = os === 'win32'
  const root = `node-${process.version}-${isWindows ? 'win' : os}-${cpu}`
  const name = `${root}.${isWindows ? 'zip' : 'tar.gz'}`
  const archive = await downloadFile(`${releasesUrl}/${process.version}/${name}`)
  const checksums = await downloadFile(`${releasesUrl}/${process.version}/SHASUMS256.txt`)
  if (!checksums.includes(`${createHash('sha256').update(archive).digest('hex')}  ${name}`))
    throw new Error(`The checksum of ${name} is wrong.`)

  const extractFile = (path: string): Uint8Array => {
    if (!isWindows) return execFileSync('tar', ['-xzOf', '-', path], { input: archive, maxBuffer: 1e9 })
    const file = unzipSync(archive, { filter: (entry) => entry.name === path })[path]
    if (!file) throw new Error(`${name} has no ${path}.`)
    return file
  }
  const program = getPackagedNodeName(os)
  writeFileSync(join(appDirectory, program), extractFile(`${root}/${isWindows ? '' : 'bin/'}${program}`), {
    mode: 0o755,
  })
  mkdirSync(join(appDirectory, 'licenses'), { recursive: true })
  writeFileSync(join(appDirectory, 'licenses', 'Node.js.txt'), extractFile(`${root}/LICENSE`))
}
