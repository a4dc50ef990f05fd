import { appendFileSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { disposeAsync } from '../src/common/disposable.ts'
import { VaultSearchClient } from '../src/host/features/vault/search/client.ts'
import { runProgram } from '../src/platform/child-process.ts'
import type { vaultService } from '../src/protocol/vault.ts'
import { runBori, startHost } from '../tests/kit/bori.ts'
import { listSandboxProcesses } from '../tests/kit/processes.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { type BenchmarkRow, collectSamples, collectTimingsMs, measureMs } from './report.ts'
import { createSearchRows } from './search-rows.ts'
import { createStallProbe, createStallRow, getHostPid } from './stalls.ts'
import { createTextGenerator, SEARCH_QUERIES } from './text.ts'

const NOTE_COUNTS = [3_000, 30_000]
const YEAR_MS = 365 * 86_400_000

/** Half of the notes are in the root, Obsidian's default for a new note, and the rest in directories of 50. */
const getNotePath = (root: string, index: number) =>
  join(root, index % 2 ? `Topic ${Math.floor(index / 100)}` : '', `노트 ${index}.md`)

/** Writes `noteCount` notes of about 2 kB, and returns their size in bytes. */
function writeNotes(root: string, noteCount: number): number {
  const { random, english, korean, createSentence } = createTextGenerator()
  let bytes = 0
  for (let index = 0; index < noteCount; index++) {
    const content = [
      `---\ntitle: ${createSentence(english, 4)}\ntags:\n  - area${index % 20}/topic${index % 300}\n---`,
      `${createSentence(index % 3 ? korean : english, 150)} ${createSentence(english, 80)}`,
      index % 200 === 7 ? 'A quokka smiled.' : '',
      index % 50 === 3 ? '부분환불을 처리했어요.' : '',
    ].join('\n')
    const path = getNotePath(root, index)
    if (index % 100 === 1) mkdirSync(join(path, '..'))
    writeFileSync(path, content)
    const modifiedAt = new Date(Date.now() - random() * YEAR_MS)
    utimesSync(path, modifiedAt, modifiedAt)
    bytes += Buffer.byteLength(content)
  }
  return bytes
}

const getRssMegabytes = (pid: number) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024

/** Times the call that `search_notes` makes. `smallSamples` has each query's timings at a tenth of `noteCount`. */
async function measureSearch(sandbox: Sandbox, root: string, noteCount: number, smallSamples: Map<string, number[]>) {
  const bytes = writeNotes(root, noteCount)
  // A note that changed in the last 2 s would be read again by the next process.
  await sleep(2000)
  await using client = new VaultSearchClient(sandbox.paths.cache, () => ({ directory: root, isBuiltIn: false }))
  const findNotes = (query: string) => client.findNotes({ query, limit: 20, hasSnippets: true })
  const countLabel = `${noteCount.toLocaleString('en')} notes`
  const indexingMs = await measureMs(() => findNotes(''))
  const indexMegabytes = Math.round(statSync(join(sandbox.paths.cache, 'vault', 'index-1.db')).size / 1e6)
  const label = `vault: index ${countLabel}, ${Math.round(bytes / 1e6)} MB, into ${indexMegabytes} MB`
  const rows: BenchmarkRow[] = [{ label, unit: 'ms', samples: [indexingMs] }]
  for (const [kind, query] of Object.entries(SEARCH_QUERIES)) {
    const samples = await collectTimingsMs(40, () => findNotes(query))
    const tenthSamples = smallSamples.get(query)
    smallSamples.set(query, samples)
    if (!tenthSamples) continue
    const grepSamples = await collectTimingsMs(3, () =>
      runProgram('grep', ['-rliF', query, root], { env: sandbox.env }),
    )
    rows.push(...createSearchRows(`vault search, ${countLabel}: ${kind}`, 20, { samples, grepSamples, tenthSamples }))
  }
  const editSamples = await collectSamples(9, (index) => {
    appendFileSync(getNotePath(root, 2 * index), ' wombat')
    return measureMs(async () => {
      if ((await findNotes('wombat')).totalCount !== index + 1) throw new Error('The search missed an edit.')
    })
  })
  const coldSamples = await collectSamples(3, () =>
    disposeAsync(client).then(() => measureMs(() => findNotes('quokka'))),
  )
  return [
    ...rows,
    { label: `vault search, ${countLabel}, after an edit outside Bori`, unit: 'ms', samples: editSamples },
    { label: `vault search, ${countLabel}, the first of a new process`, unit: 'ms', samples: coldSamples },
  ]
}

async function measureHost(sandbox: Sandbox, root: string, noteCount: number): Promise<BenchmarkRow[]> {
  sandbox.writeSettings({ vault: { folder: root } })
  const { env, measureStall } = createStallProbe(sandbox)
  const host = await startHost(sandbox, { env })
  const vault = host.page.getService<typeof vaultService>('vault')
  const countLabel = `${noteCount.toLocaleString('en')} notes`
  const listTagged = () => vault.call('listTagged', { tag: 'area7' })
  const readNote = () => vault.call('read', { link: '노트 1001' })
  const askForSearch = async () => {
    const { stdout } = await runBori(sandbox, ['ask', 'tool: mcp__bori__search_notes {"query": "환불"}'])
    if (!stdout.includes(`${noteCount / 50} found`)) throw new Error(stdout)
  }
  const askSamples = await collectTimingsMs(3, askForSearch)
  const stalls = await collectSamples(3, () => measureStall(() => askForSearch().then(listTagged).then(readNote)))
  const searchPid = listSandboxProcesses(sandbox).find(({ command }) => command.includes('vault-search'))!.pid
  const [earlyMegabytes, lateMegabytes] = await collectSamples(2, async () => {
    await collectSamples(500, listTagged)
    return getRssMegabytes(getHostPid(sandbox)) + getRssMegabytes(searchPid)
  })
  const rows: BenchmarkRow[] = [
    { label: `\`bori ask\` with one search, ${countLabel}`, unit: 'ms', samples: askSamples },
    { label: `the note page lists a tag, ${countLabel}`, unit: 'ms', samples: await collectTimingsMs(20, listTagged) },
    { label: `the note page reads a note, ${countLabel}`, unit: 'ms', samples: await collectTimingsMs(5, readNote) },
    createStallRow(`those three, ${countLabel}`, stalls),
    {
      label: `memory (RSS) of the host and the search process after 1,000 searches, ${countLabel}`,
      unit: 'MB',
      samples: [lateMegabytes!],
      baseline: { label: 'after 500', samples: [earlyMegabytes!] },
      budget: 'flat',
      meetsBudget: lateMegabytes! <= earlyMegabytes! * 1.05,
    },
  ]
  await host.stop()
  return rows
}

export default async function (): Promise<BenchmarkRow[]> {
  const rows: BenchmarkRow[] = []
  const smallSamples = new Map<string, number[]>()
  for (const noteCount of NOTE_COUNTS) {
    const sandbox = await createSandbox()
    try {
      const root = sandbox.createDirectory('vault')
      rows.push(...(await measureSearch(sandbox, root, noteCount, smallSamples)))
      rows.push(...(await measureHost(sandbox, root, noteCount)))
    } finally {
      await sandbox.close()
    }
  }
  return rows
}
