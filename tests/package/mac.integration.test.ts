import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { build, parse } from 'plist'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { writeBundleMetadata } from '../../scripts/package/finalize-mac.ts'
import { notarizeMacApp, signMacApp } from '../../scripts/package/sign-mac.ts'

const MACH_O_MAGIC = Buffer.from('cffaedfe', 'hex')
const FRAMEWORK_PATH = 'Bori.app/Contents/Frameworks/nwjs Framework.framework'

let directory: string
let app: string
const readText = (path: string) => readFileSync(join(directory, path), 'utf8')
function writeExecutable(path: string, content: string | Buffer) {
  mkdirSync(dirname(join(directory, path)), { recursive: true })
  writeFileSync(join(directory, path), content, { mode: 0o755 })
}

/** Creates a stub of the Apple tool `name` that logs its arguments and then runs `script`. */
const createStubTool = (name: string, script = '') =>
  writeExecutable(`bin/${name}`, `#!/bin/sh\necho "${name} $*" >>'${directory}/calls'\n${script}\n`)
const readCalls = () => readText('calls').replaceAll(`${directory}/`, '').trim().split('\n')

beforeEach(() => {
  directory = realpathSync(mkdtempSync(join(tmpdir(), 'bori-mac-')))
  app = join(directory, 'Bori.app')
  vi.stubEnv('PATH', join(directory, 'bin'))
  vi.stubEnv('APPLE_SIGNING_IDENTITY', '')
})
afterEach(() => {
  vi.unstubAllEnvs()
  rmSync(directory, { recursive: true })
})

test('the bundle declares no document types, and is named Bori in every language', () => {
  writeExecutable('Bori.app/Contents/Info.plist', build({ CFBundleExecutable: 'Bori', CFBundleDocumentTypes: [] }))
  writeExecutable('Bori.app/Contents/Resources/ja.lproj/InfoPlist.strings', 'CFBundleDisplayName = "nwjs";')
  writeBundleMetadata(app)
  const info = parse(readText('Bori.app/Contents/Info.plist'))
  expect(info).toMatchObject({ LSUIElement: true, NSAudioCaptureUsageDescription: expect.stringContaining('Bori') })
  expect(info).not.toHaveProperty('CFBundleDocumentTypes')
  expect(readText('Bori.app/Contents/Resources/ja.lproj/InfoPlist.strings')).not.toContain('nwjs')
  expect(readText('Bori.app/Contents/Resources/ko.lproj/InfoPlist.strings')).toContain('보리')
})

test('code is signed once, innermost first, and then verified', () => {
  createStubTool('codesign')
  for (const path of ['nwjs Framework', 'libnode.dylib', 'Helpers/Bori Helper.app/Contents/MacOS/Bori Helper'])
    writeExecutable(`${FRAMEWORK_PATH}/Versions/1/${path}`, MACH_O_MAGIC)
  symlinkSync('1', join(directory, FRAMEWORK_PATH, 'Versions/Current'))
  writeExecutable('Bori.app/Contents/MacOS/Bori', MACH_O_MAGIC)
  writeExecutable('Bori.app/Contents/Resources/app.nw/pty.node', MACH_O_MAGIC)
  writeExecutable('Bori.app/Contents/Resources/app.nw/host.js', '')
  signMacApp(app, join(directory, 'entitlements.plist'))
  expect(readCalls().map((call) => call.replace('codesign --force --sign - ', ''))).toEqual([
    `${FRAMEWORK_PATH}/Versions/1/Helpers/Bori Helper.app`,
    `${FRAMEWORK_PATH}/Versions/1/libnode.dylib`,
    FRAMEWORK_PATH,
    'Bori.app/Contents/Resources/app.nw/pty.node',
    'Bori.app',
    'codesign --verify --deep --strict Bori.app',
  ])
})

test('an app that Apple rejects is not stapled, and its log is shown', () => {
  for (const name of ['KEY_FILE', 'KEY_ID', 'ISSUER']) vi.stubEnv(`APPLE_API_${name}`, 'given')
  createStubTool('ditto', ': >"$5"')
  createStubTool('xcrun', `[ "$2" != submit ] || echo '{"id":"7","status":"Invalid"}'`)
  expect(() => notarizeMacApp(app)).toThrow(/Invalid/)
  expect(readCalls().at(-1)).toMatch(/^xcrun notarytool log 7 /)
})
