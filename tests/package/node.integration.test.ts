import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { installNodeRuntime } from '../../scripts/package/node.ts'
import { createTestSandbox } from '../chat/harness.ts'

test('Node and its license are extracted from a release, and a checksum mismatch is rejected', async () => {
  const sandbox = await createTestSandbox()
  const [mac, windows] = ['darwin-arm64', 'win-x64'].map((system) => `node-${process.version}-${system}`)
  writeFileSync(join(sandbox.createDirectory(`${mac}/bin`), 'node'), 'for macOS')
  writeFileSync(join(sandbox.createDirectory(mac!), 'LICENSE'), 'terms')
  const files: Record<string, Uint8Array | string> = {
    [`${mac}.tar.gz`]: execFileSync('tar', ['-czf', '-', mac!], { cwd: sandbox.root }),
    [`${windows}.zip`]: zipSync({ [windows!]: { 'node.exe': strToU8('for Windows'), LICENSE: strToU8('terms') } }),
  }
  files['SHASUMS256.txt'] = Object.entries(files)
    .map(([name, bytes]) => `${createHash('sha256').update(bytes).digest('hex')}  ${name}\n`)
    .join('')
  const server = createServer(({ url }, response) => response.end(files[url!.replace(`/${process.version}/`, '')]))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  sandbox.onClose(() => server.close())
  const releasesUrl = `http://127.0.0.1:${(server.address() as any).port}`

  const app = sandbox.createDirectory('app')
  await installNodeRuntime(app, { os: 'darwin', cpu: 'arm64' }, releasesUrl)
  await installNodeRuntime(app, { os: 'win32', cpu: 'x64' }, releasesUrl)
  const extractedTexts = ['node', 'node.exe', 'licenses/Node.js.txt'].map((name) =>
    readFileSync(join(app, name), 'utf8'),
  )
  expect(extractedTexts).toEqual(['for macOS', 'for Windows', 'terms'])
  expect(statSync(join(app, 'node')).mode & 0o100).toBe(0o100)
  await expect(installNodeRuntime(app, { os: 'linux', cpu: 'x64' }, releasesUrl)).rejects.toThrow(/checksum/)
})
