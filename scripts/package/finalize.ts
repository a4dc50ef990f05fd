import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const COPYRIGHT_NOTICE = 'The Bori authors. MIT licence.'

export const runBuildTool = (program: string, ...args: string[]): unknown =>
  execFileSync(program, args, { stdio: 'inherit' })

/** Writes the `bori` shell script to `path`. `appDirectory` is relative to the script's directory. */
export function writeLauncherScript(path: string, appDirectory: string): void {
  mkdirSync(join(path, '..'), { recursive: true })
  const script = `#!/bin/sh\nfiles=$(dirname "$(readlink -f "$0")")/${appDirectory}\nexec "$files/node" "$files/bin/bori.js" "$@"\n`
  writeFileSync(path, script, { mode: 0o755 })
}

export function finalizeLinuxBuild(outputDirectory: string): void {
  for (const name of readdirSync(outputDirectory, { recursive: true, encoding: 'utf8' }))
    chmodSync(join(outputDirectory, name), 0o755)
  // nw-builder writes absolute paths of the build machine into this file.
  rmSync(join(outputDirectory, 'Bori.desktop'))
  writeLauncherScript(join(outputDirectory, 'bin', 'bori'), '../package.nw')
}

export function finalizeWindowsBuild(outputDirectory: string): void {
  mkdirSync(join(outputDirectory, 'bin'))
  writeFileSync(
    join(outputDirectory, 'bin', 'bori.cmd'),
    '@"%~dp0..\\package.nw\\node.exe" "%~dp0..\\package.nw\\bin\\bori.js" %*\r\n',
  )
  const thumbprint = process.env.WINDOWS_CERTIFICATE_SHA1
  if (!thumbprint) return
  // If /td precedes /tr, signtool requests a SHA-1 timestamp.
  const timestampArguments = ['/tr', 'http://timestamp.digicert.com', '/td', 'SHA256']
  runBuildTool(
    'signtool',
    'sign',
    '/sha1',
    thumbprint,
    '/fd',
    'SHA256',
    ...timestampArguments,
    join(outputDirectory, 'Bori.exe'),
  )
}
