import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { connectToRunningHost } from '../src/host/cli/connect-host.ts'
import type { askService } from '../src/protocol/chat.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { getPssMegabytes, listSandboxProcesses, waitUntil } from '../tests/kit/processes.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { isHookListenerReady, sendHook } from '../tests/sessions/hook-command.ts'
import { createLineFactory, writeSession } from '../tests/sessions/lines.ts'
import type { BenchmarkRow } from './report.ts'

const [WARM_UP_TURN_COUNT, TURN_COUNT, SESSION_COUNT] = [200, 1000, 50]

/**
 * Measures resource growth with the panel open. Each chat turn is paired with a turn of one of 50 terminal sessions.
 */
export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    await runBori(sandbox, ['connect'])
    const desktop = await startDesktop(sandbox)
    await waitUntil('the listener', () => isHookListenerReady(sandbox))
    const pids = Array.from({ length: SESSION_COUNT }, (_, index) => {
      const pid = desktop.display.start('sleep', ['3600']).pid!
      writeSession(sandbox.paths.claudeConfig, `s${index}`, [createLineFactory(`s${index}`).prompt('go')], {
        pid,
        status: 'idle',
      })
      return pid
    })
    const panel = await desktop.openPanel()
    const inspector = await panel.context().newCDPSession(panel)
    const ask = (await connectToRunningHost(sandbox.paths))!.getService<typeof askService>('ask')

    async function measureResources() {
      await sleep(15_000)
      await inspector.send('HeapProfiler.collectGarbage')
      const { nodes, jsEventListeners } = await inspector.send('Memory.getDOMCounters')
      const processes = listSandboxProcesses(sandbox).filter(({ command }) => !/^\S*claude/.test(command))
      const host = processes.find(({ command }) => command.includes('host.js'))!
      if (process.argv.includes('--detail'))
        for (const processInfo of processes)
          console.error(getPssMegabytes([processInfo]).toFixed(0), processInfo.command.slice(0, 100))
      return {
        'memory (PSS)': getPssMegabytes(processes),
        'the host’s open handles': readdirSync(`/proc/${host.pid}/fd`).length,
        'the pages’ listeners': jsEventListeners,
        'the pages’ nodes': nodes,
      }
    }

    const measurements = []
    for (let turn = 0; turn < WARM_UP_TURN_COUNT + TURN_COUNT; turn++) {
      if (turn === WARM_UP_TURN_COUNT) measurements.push(await measureResources())
      // Starts a new conversation every 100 turns, since each request contains the entire history.
      await ask.call('run', { text: `turn ${turn} **보리**`, startsNewConversation: turn % 100 === 0 })
      const hookPayload = { session_id: `s${turn % SESSION_COUNT}`, prompt_id: `p${turn}` }
      for (const event of ['UserPromptSubmit', 'Stop'])
        await sendHook(sandbox, event, hookPayload, pids[turn % SESSION_COUNT])
    }
    const [before, after] = [measurements[0]!, await measureResources()]
    return Object.entries(after).map(([name, value]) => {
      const start = before[name as keyof typeof before]
      return {
        label: `${name} after 1,000 more turns, 50 sessions`,
        unit: name.startsWith('memory') ? 'MB' : '',
        samples: [value],
        baseline: { label: `after ${WARM_UP_TURN_COUNT}`, samples: [start] },
        budget: 'flat (≤ 1.05×)',
        meetsBudget: value <= start * 1.05,
      }
    })
  } finally {
    await sandbox.close()
  }
}
