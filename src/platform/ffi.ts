/** Loads `node:ffi` without its ExperimentalWarning, which would appear in the output of every command. */
export function loadFfi(): typeof import('node:ffi') {
  const { emitWarning } = process
  process.emitWarning = () => {}
  try {
    return process.getBuiltinModule('node:ffi')
  } finally {
    process.emitWarning = emitWarning
  }
}
