import { posix } from 'node:path'
import { z } from 'zod'
import { type DownloadOptions, downloadBytes, type RemoteFile } from '../network/download.ts'
import { HttpError } from '../network/retry.ts'
import type { CatalogModel } from './catalog.ts'
import { MODEL_PINS, type PinnedFile } from './pins.ts'

const listingSchema = z.array(
  z.object({ path: z.string(), size: z.number(), oid: z.string(), lfs: z.object({ oid: z.string() }).optional() }),
)

/** Returns the size and checksum of each file in the directory listing at `url`, by repository path. */
async function fetchListing(url: string, options: DownloadOptions): Promise<Map<string, PinnedFile>> {
  const body = await downloadBytes(url, options)
  try {
    const entries = listingSchema.parse(JSON.parse(body.toString()))
    return new Map(
      entries.map(({ path, size, oid, lfs }) => [path, [size, lfs ? `sha256:${lfs.oid}` : `git-blob:${oid}`]]),
    )
  } catch {
    throw new Error('not a model hub')
  }
}

/** Returns the URL, size and checksum of each of `model.files`. Only files without a pin are looked up on `hub`. */
export async function resolveModelFiles(
  hub: string,
  model: CatalogModel,
  options: DownloadOptions,
): Promise<RemoteFile[]> {
  const { revision = 'main', files: pinnedFiles = {} } = MODEL_PINS[model.id] ?? {}
  const listings = new Map<string, Map<string, PinnedFile>>()
  const files: RemoteFile[] = []
  for (const name of model.files) {
    const path = posix.join(model.subdirectory ?? '', name)
    const listingUrl = `${hub}/${posix.join('api/models', model.repository, 'tree', revision, posix.dirname(path))}`
    const pinnedFile = pinnedFiles[name]
    if (!pinnedFile && !listings.has(listingUrl)) listings.set(listingUrl, await fetchListing(listingUrl, options))
    const [size, checksum] = pinnedFile ?? listings.get(listingUrl)?.get(path) ?? []
    if (size === undefined || !checksum) throw new HttpError(404, undefined, name)
    const getUrl = (ref: string): string => `${hub}/${model.repository}/resolve/${ref}/${path}`
    // Some mirrors serve only `main`. The file is still verified against the pinned checksum.
    files.push({ name, size, checksum, url: getUrl(revision), fallbackUrl: pinnedFile && getUrl('main') })
  }
  return files
}
