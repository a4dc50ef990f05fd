import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { runProgram } from '../src/platform/child-process.ts'
import type { chatService } from '../src/protocol/chat.ts'
import type { historyService } from '../src/protocol/history.ts'
import { runBori, startHost } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { listSandboxProcesses } from '../tests/kit/processes.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { writeCorpus } from './history/corpus.ts'
import { type BenchmarkRow, collectTimingsMs, measureMs } from './report.ts'
import { createSearchRows } from './search-rows.ts'
import { SEARCH_QUERIES } from './text.ts'

const CONVERSATION_COUNTS = [1_000, 10_000]

/** Each query's timings at the previous size. */
const previousSamples = new Map<string, number[]>()

/** Returns the indexer's peak RSS. The process stays alive for a few seconds after indexing. */
function getIndexerPeakMegabytes(sandbox: Sandbox): number {
  const { pid } = listSandboxProcesses(sandbox).find(({ command }) => command.includes('history-indexer'))!
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024
}

async function measureHost(sandbox: Sandbox, conversationCount: number, bytes: number): Promise<BenchmarkRow[]> {
  const countLabel = `${conversationCount.toLocaleString('en')} conversations`
  const host = await startHost(sandbox)
  const history = host.page.getService<typeof historyService>('history')
  const roundTripSamples: number[] = []
  const measureRoundTrip = async () =>
    roundTripSamples.push(await measureMs(() => host.page.getService<typeof chatService>('chat').call('load')))
  const probeTimer = setInterval(measureRoundTrip, 50)
  const indexingMs = await measureMs(() => history.call('refresh', { rebuild: true })).finally(() =>
    clearInterval(probeTimer),
  )
  const rows: BenchmarkRow[] = [
    { label: `history: index ${countLabel}, ${Math.round(bytes / 1e6)} MB`, unit: 'ms', samples: [indexingMs] },
    {
      label: `history: the indexer's peak memory (RSS), ${countLabel}`,
      unit: 'MB',
      samples: [getIndexerPeakMegabytes(sandbox)],
    },
    {
      label: `history: the chat's round trip to the host while ${countLabel} are indexed`,
      unit: 'ms',
      samples: roundTripSamples,
    },
  ]
  const projects = join(sandbox.paths.claudeConfig, 'projects')
  for (const [kind, query] of Object.entries(SEARCH_QUERIES)) {
    const samples = await collectTimingsMs(40, () => history.call('search', { query, limit: 30, snippets: true }))
    const tenthSamples = previousSamples.get(query)
    previousSamples.set(query, samples)
    if (!tenthSamples) continue
    const grepSamples = await collectTimingsMs(5, () =>
      runProgram('grep', ['-rciF', query, projects], { env: sandbox.env }),
    )
    const label = `history search, ${countLabel}, in the running pet: ${kind}`
    rows.push(...createSearchRows(label, 100, { samples, grepSamples, tenthSamples }))
  }
  const measureCommand = () =>
    collectTimingsMs(4, () => runBori(sandbox, ['history', '--json', SEARCH_QUERIES['a rare word']]))
  rows.push({
    label: `\`bori history QUERY\`, ${countLabel}, pet running`,
    unit: 'ms',
    samples: await measureCommand(),
  })
  await host.stop()
  rows.push({ label: `\`bori history QUERY\`, ${countLabel}, no pet`, unit: 'ms', samples: await measureCommand() })
  return rows
}

async function measureWindow(sandbox: Sandbox, conversationCount: number): Promise<BenchmarkRow> {
  const panel = await (await startDesktop(sandbox)).openPanel('History')
  await panel.locator('bori-history .hit').first().waitFor()
  const samples: number[] = []
  for (const query of Array.from({ length: 7 }, () => Object.values(SEARCH_QUERIES)).flat()) {
    const elapsedMs = await panel.evaluate(`new Promise((resolve) => {
      const page = document.querySelector('bori-panel').shadowRoot.querySelector('bori-history').shadowRoot
      const box = page.querySelector('bori-history-search').shadowRoot.querySelector('input')
      const start = performance.now()
      box.value = ${JSON.stringify(query)}
      box.dispatchEvent(new InputEvent('input', { bubbles: true }))
      const poll = () => page.querySelector('mark')?.textContent === box.value
        ? setTimeout(() => resolve(performance.now() - start))
        : requestAnimationFrame(poll)
      requestAnimationFrame(poll)
    })`)
    samples.push(Number(elapsedMs))
  }
  return {
    label: `history page: key → results painted, ${conversationCount.toLocaleString('en')} conversations`,
    unit: 'ms',
    samples,
  }
}

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    const rows: BenchmarkRow[] = []
    let [writtenCount, bytes] = [0, 0]
    for (const conversationCount of CONVERSATION_COUNTS) {
      bytes += writeCorpus(sandbox.paths.claudeConfig, writtenCount, conversationCount)
      writtenCount = conversationCount
      rmSync(join(sandbox.paths.home, 'history'), { recursive: true, force: true })
      rows.push(...(await measureHost(sandbox, conversationCount, bytes)))
    }
    return [...rows, await measureWindow(sandbox, writtenCount)]
  } finally {
    await sandbox.close()
  }
}
