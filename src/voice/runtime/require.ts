import { createRequire } from 'node:module'
import { join } from 'node:path'
import { findRuntimeDirectory } from './location.ts'
import type { RuntimeName } from './packages.ts'
import { preloadVisualCpp } from './visual-cpp.ts'

/** Loads a runtime package in the engine process, whose first argument is the runtime root directory. */
export function requireRuntime<Exports>(name: RuntimeName): Exports {
  const root = process.argv[2]
  const directory = findRuntimeDirectory(root, name)
  if (!directory) throw new Error(`${name} is not installed`)
  if (root) preloadVisualCpp(root)
  return createRequire(join(directory, 'package.json'))(name)
}
