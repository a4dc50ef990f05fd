import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'

const REQUEST_EVENTS = ['permission.asked', 'question.asked']
const RESOLUTION_EVENTS = ['permission.replied', 'question.replied', 'question.rejected']
const PERMISSION_RESPONSES = { allow: 'once', always: 'always', deny: 'reject' }

/** The plugin runs in a worker, whose `process.argv` is not the user's command line. */
function readCommandLine() {
  if (process.platform === 'linux') return readFileSync('/proc/self/cmdline', 'utf8').split('\0')
  if (process.platform !== 'darwin') return []
  return execFileSync('/bin/ps', ['-ww', '-o', 'args=', '-p', String(process.pid)], {
    encoding: 'utf8',
    timeout: 1000,
  }).split(/\s+/)
}

export const BoriPet = async ({ client, directory }) => {
  const parentIds = new Map()
  const busyIds = new Set()
  const writtenStates = new Map()
  /** The agent and model of each session's last prompt. Without them, a message would switch to the defaults. */
  const promptOptions = new Map()
  const mode = process.argv[2] === 'run' ? 'headless' : ''

  const getRootId = (id) => (parentIds.has(id) ? getRootId(parentIds.get(id)) : id)

  const bridge = createBoriBridge(BORI_DATA_DIRECTORY, {
    answerRequest({ id, payload: { type, properties } }, { choice, answers }) {
      if (type === 'permission.asked') {
        const path = { id: properties.sessionID, permissionID: id }
        return client.postSessionIdPermissionsPermissionId({ path, body: { response: PERMISSION_RESPONSES[choice] } })
      }
      // The plugin's client has no method for questions.
      if (choice !== 'allow') return client._client.post({ url: `/question/${id}/reject` })
      const body = { answers: properties.questions.map(({ question }) => [answers?.[question] ?? []].flat()) }
      return client._client.post({
        url: `/question/${id}/reply`,
        body,
        headers: { 'content-type': 'application/json' },
      })
    },
    deliverMessage(id, text) {
      const body = { ...promptOptions.get(id), parts: [{ type: 'text', text }] }
      return client.session.promptAsync({ path: { id }, body, throwOnError: true })
    },
  })

  function writeState(id, state) {
    if (writtenStates.get(id) === state || !/^[\w-]+$/.test(id)) return
    writtenStates.set(id, state)
    const lines = [1, state, process.pid, '', process.env.WINDOWID, process.env.TMUX, mode, directory, '']
    try {
      writeFileSync(join(BORI_DATA_DIRECTORY, 'sessions', id), lines.join('\n'), { mode: 0o600 })
    } catch {
      // Bori was disconnected.
    }
  }

  function reportState(id) {
    const isWaiting = bridge.listRequests().some(({ sessionId }) => sessionId === id)
    writeState(id, isWaiting ? 'waiting' : busyIds.has(id) ? 'working' : 'idle')
    bridge.addSession(id)
  }

  function recordPrompt({ sessionID, agent, model: { variant, ...model } }) {
    promptOptions.set(sessionID, { agent, model, variant })
  }

  /** Resuming a session fires no event. */
  async function reportResumedSession() {
    const args = readCommandLine().flatMap((argument) =>
      argument.startsWith('--session=') ? argument.split('=') : argument,
    )
    if (mode || args.includes('--fork')) return
    const optionIndex = args.findIndex((argument) => argument === '-s' || argument === '--session')
    const findLatestId = async () =>
      (await client.session.list()).data
        .filter(({ parentID }) => !parentID)
        .sort((a, b) => b.time.updated - a.time.updated)[0].id
    const isContinued = args.includes('-c') || args.includes('--continue')
    const id = optionIndex >= 0 ? args[optionIndex + 1] : isContinued && (await findLatestId())
    if (!id) return
    const { data: messages } = await client.session.messages({ path: { id }, throwOnError: true })
    if (writtenStates.has(id)) return
    recordPrompt(messages.findLast(({ info }) => info.role === 'user').info)
    writeState(id, 'opened')
    bridge.addSession(id)
  }
  // The server answers only after its plugins have loaded.
  setTimeout(() => reportResumedSession().catch(() => {}))

  function handleEvent({ type, properties }) {
    const { sessionID, info } = properties
    const sessionId = getRootId(sessionID)
    if (type === 'session.created' || type === 'session.updated') {
      if (info.parentID) parentIds.set(info.id, info.parentID)
    } else if (type === 'message.updated' && info.role === 'user') {
      // An earlier prompt is updated when its summary is written.
      if (!info.summary) recordPrompt(info)
    } else if (type === 'session.status') {
      const isIdle = properties.status.type === 'idle'
      busyIds[isIdle ? 'delete' : 'add'](sessionID)
      // An interruption closes the session's dialogs without an event.
      for (const { id, payload } of isIdle ? bridge.listRequests() : [])
        if (payload.properties.sessionID === sessionID) bridge.removeRequest(id)
      reportState(sessionId)
    } else if (REQUEST_EVENTS.includes(type)) {
      writeState(sessionId, 'waiting')
      bridge.addRequest({
        id: properties.id,
        sessionId,
        payload: { type, properties, fromSubagent: sessionId !== sessionID },
      })
    } else if (RESOLUTION_EVENTS.includes(type)) {
      bridge.removeRequest(properties.requestID)
      reportState(sessionId)
    }
  }

  return {
    async event({ event }) {
      try {
        handleEvent(event)
      } catch {
        // An event of an unknown shape must not fail in opencode.
      }
    },
    async dispose() {
      for (const id of writtenStates.keys()) writeState(id, 'closed')
      bridge.close()
    },
  }
}
