import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { posix } from 'node:path'

/**
 * Starts a loopback model hub that serves `files`, keyed by repository and path, and responds 403 to other
 * repositories.
 */
export async function startModelHub(files: Record<string, Record<string, Buffer>>) {
  const hub = {
    url: '',
    requests: [] as { path: string; range?: string }[],
    /** Writes a response body. Tests replace it to corrupt, delay or truncate a download. */
    send: (response: ServerResponse, bytes: Buffer, _path: string): unknown => response.end(bytes),
    supportsRanges: true,
    /** A mirror may serve only `main`. */
    servesCommits: true,
    revisions: [] as string[],
    /** While this is not empty, each request dequeues one `Retry-After` value and receives a 429. */
    retryAfterQueue: [] as string[],
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  const server = createServer(({ url = '', headers: { range } }, response) => {
    const [, repository = '', kind, revision = '', path = ''] =
      /^(?:\/api\/models)?\/([^/]+\/[^/]+)\/(tree|resolve)\/(\w+)\/?(.*)$/.exec(url) ?? []
    const retryAfter = hub.retryAfterQueue.shift()
    if (retryAfter) return response.writeHead(429, { 'retry-after': retryAfter }).end()
    hub.revisions.push(revision)
    const repositoryFiles = files[repository]
    if (!repositoryFiles) return response.writeHead(403).end()
    if (revision !== 'main' && !hub.servesCommits) return response.writeHead(404).end()
    if (kind === 'tree') {
      const entries = Object.entries(repositoryFiles).filter(([name]) => posix.dirname(name) === (path || '.'))
      const listing = entries.map(([name, bytes]) => ({
        path: name,
        size: bytes.length,
        oid: createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex'),
        ...(bytes.length > 100_000 && { lfs: { oid: createHash('sha256').update(bytes).digest('hex') } }),
      }))
      return response.end(JSON.stringify(listing))
    }
    hub.requests.push({ path, range })
    const offset = hub.supportsRanges ? Number(/\d+/.exec(range ?? '0')) : 0
    const bytes = repositoryFiles[path]!.subarray(offset)
    return hub.send(response.writeHead(offset > 0 ? 206 : 200, { 'content-length': bytes.length }), bytes, path)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  hub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return hub
}
