import { spawn } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import type { sessionsService } from '../src/protocol/sessions.ts'
import { startHost } from '../tests/kit/bori.ts'
import { waitUntil } from '../tests/kit/processes.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { createLineFactory, writeSession } from '../tests/sessions/lines.ts'
import { type BenchmarkRow, collectSamples, measureMs } from './report.ts'
import { createEditLines } from './sessions/corpus.ts'

const SESSION_COUNT = 50
const FILE_COUNT = 500
const SAMPLE_COUNT = 7

async function measureOverview(sandbox: Sandbox): Promise<BenchmarkRow[]> {
  const writeLines = (id: string, lines: object[], entry?: { pid: number; status: string }) =>
    writeSession(sandbox.paths.claudeConfig, id, lines, entry)
  const ids = Array.from({ length: SESSION_COUNT }, (_, index) => `s${index}`)
  for (const [index, id] of ids.entries()) {
    const child = spawn('sleep', ['600'], { stdio: 'ignore' })
    sandbox.onClose(() => child.kill())
    writeLines(id, [createLineFactory(id).prompt('go'), ...(index < 2 ? createEditLines(id, FILE_COUNT) : [])], {
      pid: child.pid!,
      status: 'busy',
    })
  }
  const sessions = (await startHost(sandbox)).page.getService<typeof sessionsService>('sessions')
  const getKey = (id: string) => ({ host: null, agent: 'claude', id })
  sessions.watch(() => {})
  sessions.on('listChanged', () => void sessions.call('list').catch(() => {}))
  await waitUntil('the sessions', async () => (await sessions.call('list')).sessions.length === SESSION_COUNT)
  await sleep(1000)

  // Alternating between two sessions makes each sample read a whole transcript.
  const firstReads = await collectSamples(SAMPLE_COUNT, (index) =>
    measureMs(async () => {
      const activity = await sessions.call('getActivity', getKey(`s${index % 2}`))
      if (activity?.changes.edits.totalCount !== FILE_COUNT) throw new Error(`Expected ${FILE_COUNT} changed files`)
    }),
  )
  const refreshes = await collectSamples(SAMPLE_COUNT, () =>
    measureMs(() => sessions.call('getActivity', getKey('s0'))),
  )
  const diffs = await collectSamples(SAMPLE_COUNT, (index) =>
    measureMs(() => sessions.call('getFileChanges', { ...getKey('s0'), group: 'edits', path: `src/file${index}.ts` })),
  )
  return [
    {
      label: "a session's detail, 500 changed files in 30 MB: first read",
      unit: 'ms',
      samples: firstReads,
    },
    { label: 'the same, again', unit: 'ms', samples: refreshes },
    { label: 'one diff of 400 lines', unit: 'ms', samples: diffs },
  ]
}

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  return measureOverview(sandbox).finally(() => sandbox.close())
}
