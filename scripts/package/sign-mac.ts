import { execFileSync } from 'node:child_process'
import { closeSync, openSync, readdirSync, readSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'plist'
import { runBuildTool } from './finalize.ts'

// V8 needs JIT memory, and native modules are signed separately from the executable that loads them.
const ENTITLEMENTS = [
  'cs.allow-jit',
  'cs.allow-unsigned-executable-memory',
  'cs.disable-library-validation',
  'device.audio-input',
  'automation.apple-events',
]

function isMachO(path: string): boolean {
  const magic = Buffer.alloc(4)
  const descriptor = openSync(path, 'r')
  readSync(descriptor, magic)
  closeSync(descriptor)
  return ['cffaedfe', 'cafebabe'].includes(magic.toString('hex'))
}

/**
 * Signs nested code first, then `appPath`. Without `APPLE_SIGNING_IDENTITY` it signs ad hoc, since Apple silicon does
 * not run unsigned code.
 */
export function signMacApp(appPath: string, entitlementsPath: string): void {
  const identity = process.env.APPLE_SIGNING_IDENTITY
  writeFileSync(
    entitlementsPath,
    build(Object.fromEntries(ENTITLEMENTS.map((name) => [`com.apple.security.${name}`, true]))),
  )
  const options = identity
    ? ['--sign', identity, '--timestamp', '--options', 'runtime', '--entitlements', entitlementsPath]
    : ['--sign', '-']
  const nestedCodePaths = readdirSync(appPath, { recursive: true, withFileTypes: true })
    .map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }))
    .filter(({ entry, path }) =>
      entry.isDirectory() ? /\.(app|framework)$/.test(path) : entry.isFile() && isMachO(path),
    )
    // A framework contains several symlinks to the same binary.
    .map(({ path }) => realpathSync(path))
    // A bundle's main executable is signed with the bundle, after its nested code.
    .filter((path) => !/\/MacOS\/[^/]+$| Framework$/.test(path))
  nestedCodePaths.sort((a, b) => b.length - a.length)
  for (const path of new Set([...nestedCodePaths, appPath])) runBuildTool('codesign', '--force', ...options, path)
  runBuildTool('codesign', '--verify', '--deep', '--strict', appPath)
}

export function notarizeMacApp(appPath: string): void {
  const { APPLE_API_KEY_FILE: key, APPLE_API_KEY_ID: id, APPLE_API_ISSUER: issuer } = process.env
  if (!key || !id || !issuer) return
  const credentialArguments = ['--key', key, '--key-id', id, '--issuer', issuer]
  runBuildTool('ditto', '-c', '-k', '--keepParent', appPath, `${appPath}.zip`)
  const submitArguments = [
    'notarytool',
    'submit',
    `${appPath}.zip`,
    ...credentialArguments,
    '--wait',
    '--output-format',
    'json',
  ]
  const submission = JSON.parse(execFileSync('xcrun', submitArguments, { encoding: 'utf8' }))
  rmSync(`${appPath}.zip`)
  // notarytool exits with 0 even if Apple rejects the app; only its log contains the reason.
  if (submission.status !== 'Accepted') {
    runBuildTool('xcrun', 'notarytool', 'log', submission.id, ...credentialArguments)
    throw new Error(`Notarization failed with status ${submission.status}. See the log above.`)
  }
  runBuildTool('xcrun', 'stapler', 'staple', appPath)
}
