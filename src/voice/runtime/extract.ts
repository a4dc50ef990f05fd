import { mkdirSync, readFileSync } from 'node:fs'
import { zstdDecompressSync } from 'node:zlib'
import { unzipSync } from 'fflate'
import { extractSync } from 'tar'

/** A conda package is a ZIP file whose `pkg-*.tar.zst` holds the files. */
function readCondaTarball(path: string): Buffer {
  const [tarball = ''] = Object.values(unzipSync(readFileSync(path), { filter: ({ name }) => name.startsWith('pkg-') }))
  return zstdDecompressSync(tarball)
}

/** Unpacks an npm or conda package into `directory`, without the binaries of other platforms. Runs no install script. */
export function extractPackage(path: string, directory: string): void {
  mkdirSync(directory, { recursive: true })
  const filter = (entry: string): boolean =>
    !entry.startsWith('package/bin/napi-') || entry.includes(`/${process.platform}/${process.arch}/`)
  const source = path.endsWith('.conda') ? { input: readCondaTarball(path) } : { file: path, strip: 1 }
  extractSync({ ...source, cwd: directory, filter, strict: true, preserveOwner: false })
}
