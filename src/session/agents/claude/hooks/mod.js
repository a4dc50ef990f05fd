// Bori's mod for Claude Code. `bori disconnect` removes it.
// It submits the replies that the user types in Bori, and reports the quota. It runs no program but curl.
// The installer replaces the next line.
const RUN_DIRECTORY = ''

const CONFIG_POLL_INTERVAL_MS = 2000
/** A host that crashed leaves its config file, so an unchanged file is retried less often. */
const SAME_CONFIG_RETRY_MS = 30_000
/** A submission that is still pending after this long is reported as queued. */
const QUEUE_REPORT_DELAY_MS = 400

/** Identifies this process to the host. The session id cannot, since `/clear` and `/resume` change it. */
const clientId = crypto.randomUUID()
let isConnected = false
let isInterrupted = false
let measurement
let lastReport = Promise.resolve()

/** `-q` comes first, to exclude the user's .curlrc. The address and the secret are in the file, not in the arguments. */
function createCurlArguments(path) {
  const options = '-q --config hooks.curl --silent --fail --no-buffer --noproxy * --connect-timeout 2 --header Expect:'
  return ['curl', ...options.split(' '), '--request-target', path, '--data-binary', '@-']
}

/** Sends the whole state, and `delivery` if given. Reports are sent one at a time, so that they arrive in order. */
function sendReport($, delivery) {
  const send = async () => {
    if (!isConnected) return
    const quota = measurement && { windows: measurement.windows, ageMs: Date.now() - measurement.measuredAt }
    const stdin = JSON.stringify({ clientId, sessionId: await $.session.id(), isInterrupted, quota, delivery })
    await $.process.run(createCurlArguments('/mod/report'), { cwd: RUN_DIRECTORY, stdin, timeoutMs: 5000 })
  }
  lastReport = lastReport.then(send).catch(() => {})
}

function setInterrupted($, value) {
  if (isInterrupted === value) return
  isInterrupted = value
  sendReport($)
}

async function submitMessage($, { id, sessionId, text }) {
  if (sessionId !== (await $.session.id())) return sendReport($, { id, status: 'otherSession' })
  const timer = $.clock.after(QUEUE_REPORT_DELAY_MS, () => sendReport($, { id, status: 'queued' }))
  const { drop } = await $.prompt.submit({ text, asUser: true }).catch((error) => ({ drop: String(error) }))
  timer.cancel()
  sendReport($, drop === undefined ? { id, status: 'delivered' } : { id, status: 'dropped', detail: drop })
}

/** Resolves when the stream ends. `proof` is never sent, so only the host that wrote it can prefix a line with it. */
async function receiveCommands($, proof) {
  const request = { argv: createCurlArguments('/mod/stream'), cwd: RUN_DIRECTORY, input: JSON.stringify({ clientId }) }
  let partialLine = ''
  for await (const { text } of $.process.spawn(request)) {
    const lines = (partialLine + text).split('\n')
    partialLine = lines.pop()
    for (const line of lines.filter((candidate) => candidate.startsWith(`${proof}{`))) {
      const command = JSON.parse(line.slice(proof.length))
      isConnected = true
      if (command.type === 'report') sendReport($)
      if (command.type === 'submit') submitMessage($, command).catch(() => {})
    }
  }
}

/** Another user can bind the port of a dead host. A running host keeps others from opening `hooks.alive`. */
async function isHostLockHeld($) {
  const path = `${RUN_DIRECTORY}/hooks.alive`
  try {
    await $.fs.read(path)
    return false
  } catch {
    return $.fs.exists(path)
  }
}

async function maintainConnection($, lastAttempt) {
  let attempt = lastAttempt
  try {
    const config = await $.fs.read(`${RUN_DIRECTORY}/hooks.curl`)
    const [, format, , proof] = config.split(/\s/)
    const isAddressValid = config.includes('unix-socket') || (await isHostLockHeld($))
    const isDue = config !== attempt?.config || Date.now() - attempt.startedAt > SAME_CONFIG_RETRY_MS
    if (format === '1' && proof && isAddressValid && isDue) {
      attempt = { config, startedAt: Date.now() }
      await receiveCommands($, proof)
    }
  } catch {
    // Bori is not running, or curl is missing.
  }
  isConnected = false
  $.clock.after(CONFIG_POLL_INTERVAL_MS, () => void maintainConnection($, attempt))
}

export function register(on) {
  on('session.start', async ($, event, next) => {
    const result = await next(event)
    if (event.isInteractive && (await $.env.get('BORI_OWN')) !== '1') void maintainConnection($)
    return result
  })
  on('classic.SessionStart', ($, event, next) => {
    sendReport($)
    return next(event)
  })
  on('session.measure', ($, event, next) => {
    // Any other change repeats the figures of an earlier response.
    if (event.changed.includes('rateLimits') || event.changed.includes('cost')) {
      measurement = { windows: event.rateLimits, measuredAt: Date.now() }
      sendReport($)
    }
    return next(event)
  })
  // After an interruption Claude Code drops a plugin's prompts, until the user enters a prompt or a command.
  on('turn.complete', ($, event, next) => {
    if (!event.agentId) setInterrupted($, event.isAborted)
    return next(event)
  })
  on('turn.start', ($, event, next) => {
    if (!event.agentId) setInterrupted($, false)
    return next(event)
  })
  on('command.run', ($, event, next) => {
    setInterrupted($, false)
    return next(event)
  })
}
