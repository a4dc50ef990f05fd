import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadFfi } from '../../platform/ffi.ts'
import type { RemoteFile } from '../network/download.ts'

/** The libraries of Microsoft's Visual C++ runtime that ONNX Runtime imports, each after its dependencies. */
const LIBRARY_NAMES = [
  'vcruntime140.dll',
  'vcruntime140_1.dll',
  'msvcp140.dll',
  'msvcp140_1.dll',
  'msvcp140_atomic_wait.dll',
]

/** The minor version of the toolset that built ONNX Runtime, which crashes with older libraries. */
const MIN_TOOLSET_MINOR = 44
const PE_HEADER_POINTER_OFFSET = 0x3c
const LINKER_VERSION_OFFSET = 26

/** Microsoft's redistributable libraries as conda-forge packages them. Microsoft's own installer needs elevation. */
export const VISUAL_CPP_ARCHIVE: RemoteFile = {
  name: 'vc14_runtime.conda',
  url: 'https://conda.anaconda.org/conda-forge/win-64/vc14_runtime-14.51.36247-habf1de7_41.conda',
  size: 767_955,
  checksum: 'sha256:4e4cb599cdc41bf2109d1464c127b5bcbddf548ce3e322e612afb691338b48f8',
}

export const getVisualCppDirectory = (root: string): string => join(root, 'visual-cpp@14.51.36247')

/** Whether `directory` has every library, in a recent enough version. */
function hasVisualCpp(directory: string): boolean {
  if (!LIBRARY_NAMES.every((name) => existsSync(join(directory, name)))) return false
  const library = readFileSync(join(directory, 'msvcp140.dll'))
  const [major, minor = 0] = library.subarray(library.readUInt32LE(PE_HEADER_POINTER_OFFSET) + LINKER_VERSION_OFFSET)
  return major === 14 && minor >= MIN_TOOLSET_MINOR
}

let isInSystem: boolean | undefined

/** Whether this is x64 Windows and neither `root` nor the system has the libraries. */
export function isVisualCppMissing(root: string): boolean {
  if (process.platform !== 'win32' || process.arch !== 'x64' || existsSync(getVisualCppDirectory(root))) return false
  isInSystem ||= hasVisualCpp(join(process.env.SystemRoot ?? '', 'System32'))
  return !isInSystem
}

/** Garbage collection would unload a library. */
const libraries = new Map<string, unknown>()

/** Loads the libraries under `root`, if any. Windows resolves an import to an already loaded library of that name. */
export function preloadVisualCpp(root: string): void {
  const directory = getVisualCppDirectory(root)
  if (existsSync(directory))
    for (const name of LIBRARY_NAMES) libraries.getOrInsertComputed(name, () => loadFfi().dlopen(join(directory, name)))
}
