import { mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { getPackagePath } from '../../src/platform/paths.ts'
import { parseRetryAfter } from '../../src/voice/network/retry.ts'
import { resolveNpmRegistry } from '../../src/voice/runtime/npm-config.ts'
import { getRuntimePackages } from '../../src/voice/runtime/packages.ts'

const lockedPackages = JSON.parse(readFileSync(getPackagePath('package-lock.json'), 'utf8')).packages

test.each(['linux-x64', 'linux-arm64', 'darwin-arm64', 'darwin-x64', 'win32-x64', 'win32-arm64'])(
  'the runtime pins for %s match package-lock.json',
  (target) => {
    for (const runtime of ['onnxruntime-node', 'sherpa-onnx-node', 'phonemizer'] as const) {
      const packages = getRuntimePackages(runtime, ...target.split('-'))
      expect(packages[0]!.name).toBe(runtime)
      for (const { name, version, integrity } of packages) {
        if (target === 'darwin-x64' && runtime === 'onnxruntime-node') expect(version).toBe('1.23.2')
        else expect(lockedPackages[`node_modules/${name}`]).toMatchObject({ version, integrity, dev: true })
      }
    }
  },
)

function resolveWithNpmrc(npmrc: string, variables = {}) {
  using home = mkdtempDisposableSync(join(tmpdir(), 'bori-npmrc-'))
  writeFileSync(join(home.path, '.npmrc'), npmrc)
  mkdirSync(join(home.path, 'etc'))
  writeFileSync(join(home.path, 'etc', 'npmrc'), 'registry=https://global.test')
  return resolveNpmRegistry({ HOME: home.path, npm_config_prefix: home.path, ...variables })
}

test('the registry comes from the environment, then the user npmrc, then the global one', () => {
  expect(resolveWithNpmrc('').url).toBe('https://global.test/')
  const npmrc = '\uFEFF; mirror\r\nregistry = "https://user.test/npm"\r\n'
  expect(resolveWithNpmrc(npmrc).url).toBe('https://user.test/npm/')
  expect(resolveWithNpmrc(npmrc, { NPM_CONFIG_REGISTRY: 'http://variable.test/' }).url).toBe('http://variable.test/')
  expect(() => resolveWithNpmrc('registry=user.test')).toThrow('"user.test" is not an HTTP URL')
})

test.each([
  [`//a.test/npm/:_authToken=\${TOKEN}`, 'Bearer from-variable'],
  ['//a.test/:_auth=dTpw', 'Basic dTpw'],
  ['//a.test/npm:username=u\n//a.test/npm:_password=cA==', 'Basic dTpw'],
  ['registry=https://u:p@a.test/npm/', 'Basic dTpw'],
  ['//b.test/:_authToken=other\n//a.test/other/:_authToken=other\n_authToken=unscoped', undefined],
])('only credentials for the registry are sent: %j', (lines, authorization) => {
  const { url, headers } = resolveWithNpmrc(`registry=https://a.test/npm/\n${lines}`, { TOKEN: 'from-variable' })
  expect([url, headers.authorization]).toEqual(['https://a.test/npm/', authorization])
})

test("npm's proxy settings override the environment's", () => {
  const variables = { HTTPS_PROXY: 'variable.test:1', NO_PROXY: 'a.test' }
  expect(resolveWithNpmrc('proxy=false', variables).proxy).toEqual({
    https_proxy: 'http://variable.test:1',
    no_proxy: 'a.test',
  })
  expect(resolveWithNpmrc('https-proxy=http://npm.test:2\nnoproxy=b.test', variables).proxy).toMatchObject({
    https_proxy: 'http://npm.test:2',
    no_proxy: 'b.test',
  })
})

test('Retry-After parses as seconds or a date, and never as a negative or NaN delay', async () => {
  const nowMs = Date.UTC(2027, 0, 1)
  const property = fc.property(fc.nat(1e6), fc.string(), (seconds, arbitraryText) => {
    expect(parseRetryAfter(`${seconds}`, nowMs)).toBe(seconds * 1000)
    expect(parseRetryAfter(new Date(nowMs + seconds * 1000).toUTCString(), nowMs)).toBe(seconds * 1000)
    expect(parseRetryAfter(arbitraryText, nowMs) ?? 0).toBeGreaterThanOrEqual(0)
  })
  await fc.assert(property, { seed: 12 })
})
