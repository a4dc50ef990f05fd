import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, connect } from 'node:net'
import { pipeline } from 'node:stream'
import { getCACertificates, setDefaultCACertificates, TLSSocket } from 'node:tls'
import { onTestFinished } from 'vitest'

const OPENSSL_ARGS =
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -subj /CN=service.test -addext subjectAltName=DNS:service.test'

/**
 * Starts a loopback CONNECT proxy for the current test. It answers every tunnel as `https://service.test`, with a
 * certificate that this process trusts, and forwards the plaintext to the loopback server at `targetUrl`.
 */
export async function startProxy(targetUrl: string) {
  const pem = execFileSync('openssl', OPENSSL_ARGS.split(' '), { encoding: 'utf8', stdio: 'pipe' })
  const certificates = getCACertificates()
  setDefaultCACertificates([pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'))])
  /** The authority of each tunnel, followed by any credentials. */
  const requests: string[] = []
  const server = createServer((request, response) => {
    requests.push(request.url!)
    response.writeHead(502).end()
  }).on('connect', ({ url, headers }, socket) => {
    requests.push(`${url} ${atob(headers['proxy-authorization']?.slice('Basic '.length) ?? '')}`.trim())
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    const tlsSocket = new TLSSocket(socket, { isServer: true, key: pem, cert: pem })
    pipeline(tlsSocket, connect(Number(new URL(targetUrl).port), '127.0.0.1'), tlsSocket, () => {})
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    setDefaultCACertificates(certificates)
    server.close()
  })
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, requests }
}
