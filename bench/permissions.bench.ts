import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { waitUntil } from '../tests/kit/processes.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { isHookListenerReady } from '../tests/sessions/hook-command.ts'
import { createLineFactory, writeSession } from '../tests/sessions/lines.ts'
import { type BenchmarkRow, collectSamples, measureMs } from './report.ts'
import { createStallProbe, createStallRow } from './stalls.ts'

const SESSION_COUNT = 50
const REQUEST_COUNTS = [20, 200]

/** Posts what a hook posts. Without a process for each, all events reach the host in one burst. */
async function postHookEvent(runDirectory: string, pid: number, payload: object): Promise<void> {
  const config = readFileSync(join(runDirectory, 'hooks.curl'), 'utf8')
  const headers = { host: '127.0.0.1', authorization: /Bearer \w+/.exec(config)![0], 'bori-pid': pid }
  const socketPath = JSON.parse(/unix-socket = (.+)/.exec(config)![1]!)
  const [response] = await once(
    request({ socketPath, method: 'POST', headers }).end(JSON.stringify(payload)),
    'response',
  )
  await once(response.resume(), 'end')
}

/** Sends many requests at once, lets them wait, and withdraws them. */
export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    await runBori(sandbox, ['connect'])
    const { env, measureStall } = createStallProbe(sandbox)
    const desktop = await startDesktop(sandbox, { env })
    const bubbles = await desktop.getPage('bubbles')
    await waitUntil('the listener', () => isHookListenerReady(sandbox))
    const pids = Array.from({ length: SESSION_COUNT }, (_, index) => {
      const line = createLineFactory(`s${index}`)
      const pid = desktop.display.start('sleep', ['600']).pid!
      writeSession(sandbox.paths.claudeConfig, `s${index}`, [line.prompt('go')], { pid, status: 'waiting' })
      return pid
    })
    desktop.display.start('xterm', ['-e', 'cat'])
    await sleep(3000)

    let turnCount = 0
    async function raiseAndWithdraw(requestCount: number, listedSamples: number[]): Promise<void> {
      const promptId = `p${turnCount++}`
      const sendEvent = (name: string, index: number, payload = {}) =>
        postHookEvent(sandbox.paths.run, pids[index % SESSION_COUNT]!, {
          hook_event_name: name,
          session_id: `s${index % SESSION_COUNT}`,
          prompt_id: promptId,
          ...payload,
        })
      const hooks = Array.from({ length: requestCount }, (_, index) =>
        sendEvent('PermissionRequest', index, { tool_name: 'Bash', tool_input: { command: `make target-${index}` } }),
      )
      const lastRow = bubbles.getByRole('alertdialog').getByText(`${requestCount - 1} more`)
      listedSamples.push(await measureMs(() => lastRow.waitFor({ timeout: 60_000 })))
      await sleep(3000)
      await Promise.all([...pids.map((_, index) => sendEvent('Interrupt', index)), ...hooks])
    }
    const rows: BenchmarkRow[] = []
    for (const requestCount of REQUEST_COUNTS) {
      const samples: number[] = []
      const stalls = await collectSamples(3, () => measureStall(() => raiseAndWithdraw(requestCount, samples)))
      rows.push(
        { label: `${requestCount} requests at once → all listed in the bubble`, unit: 'ms', samples },
        createStallRow(`${requestCount} requests arrive, wait and leave`, stalls),
      )
    }
    return rows
  } finally {
    await sandbox.close()
  }
}
