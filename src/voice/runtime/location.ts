import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readTextIfPresent } from '../../platform/files.ts'
import { getPackagePath } from '../../platform/paths.ts'
import { getRuntimePackages, type RuntimeName } from './packages.ts'

/** Returns the directory under `root` that `name` is installed into. It holds a `node_modules` directory. */
export function getRuntimeDirectory(root: string, name: RuntimeName): string {
  return join(root, `${name}@${getRuntimePackages(name)[0]?.version}-${process.platform}-${process.arch}`)
}

/**
 * Returns the directory from which `name` can be required: under `root`, or a source checkout with it in
 * devDependencies.
 */
export function findRuntimeDirectory(root: string | undefined, name: RuntimeName): string | undefined {
  const directory = root && getRuntimeDirectory(root, name)
  if (directory && existsSync(directory)) return directory
  const manifest = readTextIfPresent(getPackagePath('node_modules', name, 'package.json'))
  return manifest && JSON.parse(manifest).version === getRuntimePackages(name)[0]?.version
    ? getPackagePath()
    : undefined
}
