import { fetchTestRuntime } from './desktop.ts'

/** Fetches NW.js once, outside any test's timeout. */
export async function setup() {
  if (process.platform === 'linux' && process.arch === 'x64') await fetchTestRuntime()
}
