import { createHash } from 'node:crypto'
import { createReadStream, createWriteStream, mkdirSync, rmSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { fetchWithProxy, type ProxyConfig } from './proxy.ts'
import { HttpError, retryRequest } from './retry.ts'

const STALL_TIMEOUT_MS = 60_000
/** The hub's rate limit window is five minutes. */
const MAX_RETRY_DELAY_MS = 330_000

/** `git-blob` is the SHA-1 object id, which the hub lists for files that are not in Git LFS. */
export type Checksum = `${'sha256' | 'sha512' | 'git-blob'}:${string}`

export interface RemoteFile {
  name: string
  url: string
  /** Requested if `url` responds with 404. */
  fallbackUrl?: string
  size: number
  /** The digest is hexadecimal. */
  checksum: Checksum
}

export interface DownloadOptions {
  proxy: ProxyConfig
  /** `fetch` drops `authorization` on a redirect to another origin. */
  headers?: Record<string, string>
  signal?: AbortSignal
  /** The maximum interval without received data. */
  stallTimeoutMs?: number
  onProgress?(receivedBytes: number): void
  /** Called before a wait for `Retry-After`. */
  onDelay?(delayMs: number): void
}

export class ChecksumError extends Error {}

/** Streams the body of `url` from `offset`. Throws `HttpError`, or an `Error` after `stallTimeoutMs` without data. */
async function* streamBody(
  url: string,
  { proxy, headers, signal, stallTimeoutMs = STALL_TIMEOUT_MS }: DownloadOptions,
  offset = 0,
): AsyncGenerator<Uint8Array> {
  const controller = new AbortController()
  const stallTimer = setTimeout(
    () => controller.abort(new Error(`no data for ${stallTimeoutMs / 1000} s`)),
    stallTimeoutMs,
  )
  try {
    const init = {
      headers: { ...headers, ...(offset > 0 && { range: `bytes=${offset}-` }) },
      signal: AbortSignal.any(signal ? [signal, controller.signal] : [controller.signal]),
    }
    const response = await fetchWithProxy(url, init, proxy)
    if (!response.ok) throw new HttpError(response.status, response.headers.get('retry-after'))
    // A server that ignores `range` sends the whole file.
    let skippedBytes = response.status === 206 ? offset : 0
    for await (const chunk of response.body ?? []) {
      stallTimer.refresh()
      const start = Math.min(chunk.length, offset - skippedBytes)
      skippedBytes += start
      yield chunk.subarray(start)
    }
  } finally {
    clearTimeout(stallTimer)
    controller.abort()
  }
}

export async function downloadBytes(url: string, options: DownloadOptions): Promise<Buffer> {
  const readBody = (): Promise<Uint8Array[]> => Array.fromAsync(streamBody(url, options))
  return Buffer.concat(await retryRequest(readBody, { ...options, maxDelayMs: MAX_RETRY_DELAY_MS }))
}

function getFileSize(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0
}

async function hasChecksum(path: string, { size, checksum }: RemoteFile): Promise<boolean> {
  const [algorithm = '', digest] = checksum.split(':')
  const hash = algorithm === 'git-blob' ? createHash('sha1').update(`blob ${size}\0`) : createHash(algorithm)
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk)
  return hash.digest('hex') === digest
}

async function appendMissingBytes({ url, size }: RemoteFile, path: string, options: DownloadOptions): Promise<void> {
  let receivedBytes = getFileSize(path)
  let networkError: unknown
  // The error is deferred so that the bytes received before it are flushed, not discarded.
  await pipeline(
    async function* () {
      try {
        for await (const chunk of streamBody(url, options, receivedBytes)) {
          receivedBytes += chunk.length
          options.onProgress?.(Math.min(receivedBytes, size))
          yield chunk
          if (receivedBytes > size) return
        }
      } catch (error) {
        networkError = error
      }
    },
    createWriteStream(path, { flags: 'a', flush: true }),
  )
  if (receivedBytes < size) throw networkError ?? new Error('the connection closed early')
}

/** Reconnects after a stall or a reset for as long as each connection adds bytes to `path`. */
async function resumeDownload(file: RemoteFile, path: string, options: DownloadOptions): Promise<void> {
  for (let size = getFileSize(path); size < file.size; size = getFileSize(path)) {
    try {
      await retryRequest(() => appendMissingBytes(file, path, options), { ...options, maxDelayMs: MAX_RETRY_DELAY_MS })
    } catch (error) {
      if (error instanceof HttpError && error.status === 404 && file.fallbackUrl) {
        return resumeDownload({ ...file, url: file.fallbackUrl, fallbackUrl: undefined }, path, options)
      }
      if (options.signal?.aborted || getFileSize(path) === size) throw error
    }
  }
}

/**
 * Downloads the missing bytes of `path` and verifies its checksum. On a mismatch, deletes it and throws
 * `ChecksumError`.
 */
export async function downloadFile(file: RemoteFile, path: string, options: DownloadOptions): Promise<void> {
  mkdirSync(dirname(path), { recursive: true })
  const isResumed = getFileSize(path) > 0
  await resumeDownload(file, path, options)
  options.onProgress?.(file.size)
  if (await hasChecksum(path, file)) return
  rmSync(path)
  // The partial file may have come from another revision.
  if (isResumed) return downloadFile(file, path, options)
  throw new ChecksumError(file.name)
}
