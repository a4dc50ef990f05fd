import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { writeConversations } from './conversations/corpus.ts'
import { measureCpuUsage } from './cpu.ts'
import { type BenchmarkRow, collectSamples, measureMs } from './report.ts'

const CONVERSATION_COUNT = 200

/** Returns the CPU time of the host and the pages, in milliseconds, while `bori ask` streams `kilobytes` of text. */
async function measureStreamingCpuMs(sandbox: Sandbox, kilobytes: number): Promise<number> {
  const paragraph = 'Streaming paragraphs with **bold** words and `code` that runs on for a while.\n\n'
  sandbox.model.script = () => paragraph.repeat((kilobytes * 1000) / paragraph.length)
  let elapsedMs = 0
  const { cpuPercent } = await measureCpuUsage(sandbox, async () => {
    elapsedMs = await measureMs(() => runBori(sandbox, ['ask', '--new', 'stream']))
  })
  return (cpuPercent / 100) * elapsedMs
}

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    writeConversations(sandbox.paths.home, CONVERSATION_COUNT)
    const panel = await (await startDesktop(sandbox)).openPanel()
    await panel.getByText('Reply 99 of topic 0.').waitFor()
    const listSamples: number[] = []
    const switchSamples = await collectSamples(9, async (index) => {
      const row = panel.locator('bori-conversations button.select').nth(index + 1)
      listSamples.push(
        await measureMs(() =>
          panel
            .locator('button.title')
            .dispatchEvent('click')
            .then(() => row.waitFor()),
        ),
      )
      return measureMs(async () => {
        await row.dispatchEvent('click')
        await panel.locator(`.item[data-id=r99] strong`, { hasText: `topic ${index + 1}` }).waitFor()
      })
    })
    const smallMs = await measureStreamingCpuMs(sandbox, 100)
    const largeMs = await measureStreamingCpuMs(sandbox, 1000)
    return [
      { label: `opening the list of ${CONVERSATION_COUNT} conversations`, unit: 'ms', samples: listSamples },
      { label: 'switching to one of 100 replies', unit: 'ms', samples: switchSamples },
      {
        label: 'CPU time for a streamed reply of 1 MB, chat open',
        unit: 'ms',
        samples: [largeMs],
        baseline: { label: '100 KB', samples: [smallMs] },
        budget: 'linear',
        meetsBudget: largeMs <= smallMs * 10,
      },
    ]
  } finally {
    await sandbox.close()
  }
}
