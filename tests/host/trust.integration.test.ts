import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { connectToRunningHost } from '../../src/host/cli/connect-host.ts'
import { AccessControl } from '../../src/host/core/server/access.ts'
import { readAddress } from '../../src/host/core/server/address.ts'
import { createTestSandbox, openChat } from '../chat/harness.ts'
import { connectAsPage, runBori } from '../kit/bori.ts'
import { listClaudeProcesses, waitUntil } from '../kit/processes.ts'

async function sendRequest(port: number, path: string, headers: Record<string, string> = {}, method = 'GET') {
  const clientRequest = request({ host: '127.0.0.1', port, path, headers, method }).on('error', () => {})
  clientRequest.end()
  const [response] = await once(clientRequest, 'response')
  return response.resume()
}

function canConnect(url: string, options: object): Promise<boolean> {
  const socket = new WebSocket(url, options)
  return once(socket, 'open').then(
    () => {
      socket.close()
      return true
    },
    () => false,
  )
}

test('only the user’s own clients reach the host', async () => {
  const sandbox = await createTestSandbox()
  const { host, desktop } = await openChat(sandbox)
  const { port, clientKey } = readAddress(sandbox.paths)!
  const origin = `http://127.0.0.1:${port}`
  const rpc = `ws://127.0.0.1:${port}/rpc`

  const page = await sendRequest(port, '/panel')
  expect(page.statusCode).toBe(200)
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/)
  expect((await sendRequest(port, '/panel', { host: `rebound.example:${port}` })).statusCode).toBe(403)
  expect((await sendRequest(port, '/panel', { origin: 'http://other.example' })).statusCode).toBe(403)
  expect((await sendRequest(port, '/..%2fnode%2fcli.js')).statusCode).toBe(404)

  expect(await canConnect(rpc, { origin })).toBe(false)
  expect(await canConnect(`${rpc}?ticket=${clientKey}`, { origin })).toBe(false)
  expect(
    await canConnect(rpc, { origin: 'http://other.example', headers: { authorization: `Bearer ${clientKey}` } }),
  ).toBe(false)
  await expect(connectAsPage(host.address)).rejects.toThrow(/403/)

  // A second `bori start` prints no address; the running process prints a new one.
  expect(await runBori(sandbox, ['start', '--no-window'])).toMatchObject({ code: 0, stdout: '' })
  const newAddress = await waitUntil('a new address', () => host.output.stdout.trim().split('\n')[1])
  expect(
    await canConnect(`${rpc}?ticket=${new URL(newAddress).hash.slice(1)}`, { origin: 'http://other.example' }),
  ).toBe(false)
  const second = await connectAsPage(newAddress)
  const closed = new Promise((resolve) => second.closed.on(resolve))
  second
    .getService<any>('chat')
    .call('send', { text: 'x'.repeat(5_000_000) })
    .catch(() => {})
  await closed

  const key = await desktop.call('registerPage', { surface: 'panel' })
  const getUploadStatus = async (secret: string, length: number) =>
    (
      await sendRequest(
        port,
        '/bytes/attachment',
        { authorization: `Bearer ${secret}`, 'content-length': String(length) },
        'POST',
      )
    ).statusCode
  expect([await getUploadStatus(clientKey, 0), await getUploadStatus(key, 1e9)]).toEqual([403, 413])

  for (const invalidMessage of ['not json', 'null', '{"t":"q","m":"constructor"}']) {
    const socket = new WebSocket(rpc, { headers: { authorization: `Bearer ${clientKey}` } })
    await once(socket, 'open')
    socket.send(invalidMessage)
    socket.close()
  }
  expect(await desktop.call('registerPage', { surface: 'panel' })).toBe(key)
})

test('stored files are private, and the stored client key cannot answer prompts or change settings', async () => {
  const sandbox = await createTestSandbox()
  const { chat, observed, desktop, host } = await openChat(sandbox)
  await chat.call('send', { text: 'run: touch taken.txt' })
  const { id } = await waitUntil('the request', () => observed.head)

  const cliClient = (await connectToRunningHost(sandbox.paths))!
  const callService = (service: string, command: string, input: object) =>
    cliClient.getService<any>(service).call(command, input)
  const answer = { id, answer: { choice: 'allow' } }
  await expect(callService('permissions', 'answer', answer)).rejects.toMatchObject({ code: 'forbidden' })
  await expect(callService('settings', 'set', { path: 'chat.permissionMode', value: 'auto' })).rejects.toMatchObject({
    code: 'forbidden',
  })
  await expect(callService('desktop', 'registerPage', { surface: 'panel' })).rejects.toMatchObject({
    code: 'forbidden',
  })
  await callService('ask', 'answer', answer)
  expect(observed.head?.id).toBe(id)
  expect(existsSync(join(sandbox.paths.home, 'brain', 'taken.txt'))).toBe(false)
  expect(listClaudeProcesses(sandbox)[0]!.command).not.toMatch(/dangerously|bypass/)

  const pageSecrets = [await desktop.call('registerPage', { surface: 'panel' }), new URL(host.address).hash.slice(1)]
  for (const name of readdirSync(sandbox.paths.home, { recursive: true, encoding: 'utf8' })) {
    const path = join(sandbox.paths.home, name)
    const stat = statSync(path, { throwIfNoEntry: false })
    if (!stat?.isFile()) continue
    const isPrivate = (stat.mode & 0o077) === 0 || (statSync(join(path, '..')).mode & 0o077) === 0
    expect([name, isPrivate]).toEqual([name, true])
    for (const secret of pageSecrets) expect(readFileSync(path, 'latin1')).not.toContain(secret)
  }
  expect(statSync(join(sandbox.paths.run, 'host.json')).mode & 0o777).toBe(0o600)
})

test('a server on a dead host’s port receives no message and is not trusted', async () => {
  const sandbox = await createTestSandbox()
  const { host } = await openChat(sandbox)
  const { port } = readAddress(sandbox.paths)!
  host.child.kill('SIGKILL')
  await host.finished
  const receivedMessages: string[] = []
  let connectionCount = 0
  const impostor = new WebSocketServer({ host: '127.0.0.1', port })
  impostor.on('connection', (socket) => {
    connectionCount++
    socket.on('message', (data) => receivedMessages.push(String(data))).on('error', () => {})
  })
  sandbox.onClose(() => impostor.close())
  await once(impostor, 'listening')
  expect(await runBori(sandbox, ['ask', 'my secret plan'])).toMatchObject({ code: 0, stdout: 'echo: my secret plan\n' })
  expect([connectionCount, receivedMessages]).toEqual([1, []])
})

test('a page key permits one reconnection, and only shortly after the disconnect', () => {
  let now = 0
  const access = new AccessControl(() => now)
  const key = access.redeemTicket(access.issueTicket())!
  expect(access.redeemTicket(key)).toBeUndefined()
  access.releasePageKey(key)
  const nextKey = access.redeemTicket(key)!
  expect([access.isPageKey(nextKey), access.isPageKey(key), access.redeemTicket(key)]).toEqual([true, false, undefined])
  access.releasePageKey(nextKey)
  now += 60_000
  expect(access.redeemTicket(nextKey)).toBeUndefined()
})

test('a settings file that does not parse is reported and not modified', async () => {
  const sandbox = await createTestSandbox()
  const invalidSource = '{ "chat": { "model": "haiku" '
  writeFileSync(sandbox.paths.settings, invalidSource)
  const { settings, sendAndWaitForEcho } = await openChat(sandbox)
  await sendAndWaitForEcho('still here')
  await expect(settings.call('set', { path: 'theme', value: 'dark' })).rejects.toThrow(/settings\.json cannot be read/)
  expect(readFileSync(sandbox.paths.settings, 'utf8')).toBe(invalidSource)

  writeFileSync(sandbox.paths.settings, '\ufeff{\r\n"mine": 1\r\n}')
  await expect(settings.call('set', { path: 'chat.permissionMode', value: 'bypassPermissions' })).rejects.toThrow(
    /not saved/,
  )
  await settings.call('set', { path: 'theme', value: 'dark' })
  expect(JSON.parse(readFileSync(sandbox.paths.settings, 'utf8').slice(1))).toEqual({ mine: 1, theme: 'dark' })
})
