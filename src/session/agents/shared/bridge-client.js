import { readFileSync, watch } from 'node:fs'
import { connect } from 'node:net'
import { basename, join } from 'node:path'
import { createInterface } from 'node:readline'

/**
 * Connects to Bori whenever it runs. Nothing here throws or waits, so a Bori that is off or frozen changes nothing.
 * `answerRequest(request, answer)` and `deliverMessage(sessionId, text)` call the agent.
 */
// biome-ignore lint/correctness/noUnusedVariables: The plugin that is appended to this file calls it.
function createBoriBridge(dataDirectory, { answerRequest, deliverMessage }) {
  const runDirectory = join(dataDirectory, '..', '..', 'run')
  const addressPath = join(runDirectory, `${basename(dataDirectory)}-bridge.json`)
  const requests = new Map()
  const sessionIds = new Set()
  let socket
  let verifiedSocket
  let watcher
  let currentToken

  const send = (message) => void verifiedSocket?.write(`${JSON.stringify(message)}\n`)

  async function handleMessage(message) {
    if (message.type === 'answer' && requests.has(message.id)) {
      await answerRequest(requests.get(message.id), message.answer)
    } else if (message.type === 'message') {
      try {
        await deliverMessage(message.sessionId, message.text)
        send({ type: 'delivered', id: message.id })
      } catch (error) {
        send({ type: 'delivered', id: message.id, error: String(error?.message ?? error) })
      }
    }
  }

  function connectToHost() {
    try {
      const { version, port, token, proof } = JSON.parse(readFileSync(addressPath, 'utf8'))
      if (version !== 1 || token === currentToken) return
      currentToken = token
      socket?.destroy()
      const candidate = connect({ port, host: '127.0.0.1', noDelay: true }).unref()
      socket = candidate
      verifiedSocket = undefined
      candidate.on('error', () => {}).write(`${token}\n`)
      const lines = createInterface({ input: candidate }).on('error', () => {})
      lines.on('line', (line) => {
        if (verifiedSocket === candidate) return void (async () => handleMessage(JSON.parse(line)))().catch(() => {})
        // Another program may have taken the port of a Bori that crashed.
        if (line !== proof) return void candidate.destroy()
        verifiedSocket = candidate
        for (const sessionId of sessionIds) send({ type: 'session', sessionId })
        for (const request of requests.values()) send({ type: 'request', ...request })
      })
    } catch {
      // Bori is not running.
    }
  }

  try {
    watcher = watch(runDirectory, { persistent: false }, connectToHost).on('error', () => {})
  } catch {
    // Bori's home was deleted.
  }
  connectToHost()

  return {
    /** Declares that this process can deliver messages to `sessionId`. */
    addSession(sessionId) {
      if (!sessionIds.has(sessionId)) send({ type: 'session', sessionId })
      sessionIds.add(sessionId)
    },
    /** `request` has an `id`, a `sessionId` and the agent's own `payload`. */
    addRequest(request) {
      requests.set(request.id, request)
      send({ type: 'request', ...request })
    },
    removeRequest(id) {
      if (requests.delete(id)) send({ type: 'resolved', id })
    },
    listRequests: () => [...requests.values()],
    close() {
      watcher?.close()
      socket?.destroy()
    },
  }
}
