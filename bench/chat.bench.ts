import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from 'playwright'
import { ConversationLog } from '../src/session/chat/conversation-log.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop, type TestDesktop } from '../tests/kit/desktop.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { spawnBareClaude } from './chat/bare-claude.ts'
import { createPaintScript } from './chat/paint.ts'
import { measureCpuUsage } from './cpu.ts'
import { type BenchmarkRow, collectSamples, getMedian, measureMs } from './report.ts'

const TURN_COUNT = 21
const START_COUNT = 7

/** The jitter spreads key presses over the display's frame interval. */
const sleepWithJitter = () => sleep(250 + Math.random() * 17)

const REPLY_PAINT_SCRIPT = createPaintScript(
  `document.querySelector('bori-panel').shadowRoot.querySelector('bori-chat').shadowRoot
    .querySelector('bori-messages').shadowRoot.querySelector('.items')`,
  `added.some((node) => node.localName === 'bori-markdown' || node.querySelector?.('bori-markdown'))`,
)
/** The bubble's Markdown element renders into its own shadow root, which this script also observes. */
const BUBBLE_PAINT_SCRIPT = createPaintScript(
  `document.querySelector('bori-stack').shadowRoot.querySelector('bori-message-bubble').shadowRoot`,
  `(() => {
    const text = root.querySelector('bori-markdown')?.shadowRoot
    if (text) observer.observe(text, { childList: true, subtree: true })
    return text?.textContent.includes('echo:')
  })()`,
)

/** Returns the times from the hotkey to the box having the keyboard, and from Enter to the painted reply. */
async function measureQuickAsk(desktop: TestDesktop, text: string): Promise<{ openMs: number; replyMs: number }> {
  const bubbles = await desktop.getPage('bubbles')
  const { xdotool } = desktop.display
  // Longer than the gap within which a hotkey counts as auto-repeat.
  await sleep(800)
  const openMs = await measureMs(async () => {
    await xdotool('key', 'ctrl+alt+q')
    while ((await xdotool('getactivewindow', 'getwindowname').catch(() => '')) !== 'Bori bubbles');
  })
  await bubbles.getByRole('textbox', { name: 'Quick ask' }).fill(text)
  await bubbles.evaluate(BUBBLE_PAINT_SCRIPT)
  await sleepWithJitter()
  await bubbles.keyboard.press('Enter')
  const replyMs: number = await bubbles.evaluate('painted')
  await bubbles.getByRole('button', { name: 'Dismiss' }).dispatchEvent('click')
  return { openMs, replyMs }
}

async function measurePaintedTurn(panel: Page, text: string): Promise<number> {
  await panel.getByRole('textbox', { name: 'Message' }).fill(text)
  await panel.evaluate(REPLY_PAINT_SCRIPT)
  await sleepWithJitter()
  await panel.keyboard.press('Enter')
  const milliseconds: number = await panel.evaluate('painted')
  await panel.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden' })
  return milliseconds
}

async function measureBareTurn(claude: ReturnType<typeof spawnBareClaude>, text: string): Promise<number> {
  await sleepWithJitter()
  const start = performance.now()
  return (await claude.runTurn(text)) - start
}

function measureSpawnPerMessage(sandbox: Sandbox, cwd: string, id: string): Promise<number[]> {
  return collectSamples(START_COUNT, async (index) => {
    const start = performance.now()
    const claude = spawnBareClaude(sandbox, cwd, ['--resume', id])
    const firstTextAt = await claude.runTurn(`spawned ${index}`)
    await claude.close()
    return firstTextAt - start
  })
}

function createOverheadRow(
  label: string,
  samples: number[],
  baselineLabel: string,
  bareSamples: number[],
): BenchmarkRow {
  return {
    label,
    unit: 'ms',
    samples,
    baseline: { label: baselineLabel, samples: bareSamples },
    budget: 'baseline + 15 ms',
    meetsBudget: getMedian(samples) <= getMedian(bareSamples) + 15,
  }
}

function createSpeedupRow(label: string, samples: number[], spawnSamples: number[], minSpeedup: number): BenchmarkRow {
  const baseline = { label: 'a spawn per message', samples: spawnSamples }
  return {
    label,
    unit: 'ms',
    samples,
    baseline,
    budget: `≥ ${minSpeedup}× faster`,
    meetsBudget: getMedian(samples) * minSpeedup <= getMedian(spawnSamples),
  }
}

/** Measures CPU usage while a reply streams at 40 chunks per second. */
async function measureStreamingCpu(sandbox: Sandbox, panel: Page, paragraphCount: number): Promise<BenchmarkRow> {
  const text = `${'A-line-with-**bold**-words-and-`code`-that-runs-on-for-a-while.\n\n'.repeat(paragraphCount)}Done${paragraphCount}.`
  sandbox.model.script = () => ({ text, wordDelayMs: 25 })
  const { cpuPercent } = await measureCpuUsage(sandbox, async () => {
    await measurePaintedTurn(panel, 'stream')
    await panel.getByText(`Done${paragraphCount}.`).waitFor()
  })
  sandbox.model.script = undefined
  return {
    label: `CPU while a reply of ${Math.round(text.length / 1000)} KB streams`,
    unit: '% of a core',
    samples: [cpuPercent],
  }
}

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    const desktop = await startDesktop(sandbox)
    const panel = await desktop.openPanel()
    const brain = join(sandbox.paths.home, 'brain')
    const startNewConversation = async (settleMs: number) => {
      await panel.getByRole('button', { name: 'New conversation', exact: true }).click()
      await sleep(settleMs)
    }

    const bareFirstTurnSamples: number[] = []
    const firstTurnSamples = await collectSamples(START_COUNT, async (index) => {
      const claude = spawnBareClaude(sandbox, brain, [])
      await startNewConversation(1500)
      bareFirstTurnSamples.push(await measureBareTurn(claude, `first ${index}`))
      await claude.close()
      return measurePaintedTurn(panel, `first ${index}`)
    })

    // Interleaved, so that both are measured under the same machine load.
    const id = randomUUID()
    const claude = spawnBareClaude(sandbox, brain, ['--session-id', id])
    await claude.runTurn('first')
    const bareWarmSamples: number[] = []
    const warmSamples = await collectSamples(TURN_COUNT, async (index) => {
      bareWarmSamples.push(await measureBareTurn(claude, `warm ${index}`))
      return measurePaintedTurn(panel, `warm ${index}`)
    })
    await claude.close()
    const spawnSamples = await measureSpawnPerMessage(sandbox, brain, id)
    const askSamples = await collectSamples(START_COUNT, (index) =>
      measureMs(() => runBori(sandbox, ['ask', `asked ${index}`])),
    )

    await panel.getByRole('button', { name: 'Close', exact: true }).click()
    const quickAsks = await collectSamples(11, (index) => measureQuickAsk(desktop, `quick ${index}`))
    await desktop.openPanel()

    const streamingRows = [
      await measureStreamingCpu(sandbox, panel, 60),
      await measureStreamingCpu(sandbox, panel, 600),
    ]

    const conversationId = JSON.parse(readFileSync(join(sandbox.paths.home, 'chat.json'), 'utf8')).id
    const createReplyItem = (index: number) => ({
      kind: 'reply' as const,
      id: `old${index}`,
      text: `Reply **${index}**\n\n\`\`\`js\nlet a = ${index}\n\`\`\``,
    })
    new ConversationLog(sandbox.paths.home, conversationId).append(
      Array.from({ length: 20_000 }, (_, index) => ({ type: 'put', item: createReplyItem(index) })),
    )
    const openMs = await measureMs(async () => {
      await panel.reload()
      await panel.getByText('let a = 19999').waitFor()
    })
    const longChatSamples = await collectSamples(START_COUNT, (index) => measurePaintedTurn(panel, `long ${index}`))

    const state = JSON.parse(readFileSync(sandbox.paths.claudeState, 'utf8'))
    const slowServer = { command: process.execPath, args: [join(import.meta.dirname, 'chat', 'slow-server.js')] }
    writeFileSync(sandbox.paths.claudeState, JSON.stringify({ ...state, mcpServers: { slow: slowServer } }))
    await startNewConversation(3500)
    const serverSamples = await collectSamples(11, (index) => measurePaintedTurn(panel, `server ${index}`))
    const serverSpawnSamples = await measureSpawnPerMessage(sandbox, brain, id)

    await runBori(sandbox, ['quit'])
    const coldAskSamples = await collectSamples(START_COUNT, (index) =>
      measureMs(() => runBori(sandbox, ['ask', `cold ${index}`])),
    )
    return [
      createOverheadRow('Enter → first reply text painted', warmSamples, 'bare warm CLI', bareWarmSamples),
      createSpeedupRow('the same', warmSamples, spawnSamples, 5),
      createSpeedupRow('the same, with a 1.5 s MCP server', serverSamples, serverSpawnSamples, 20),
      createOverheadRow('the same, first message', firstTurnSamples, 'bare pre-spawned CLI', bareFirstTurnSamples),
      createOverheadRow(
        'the same, in quick ask',
        quickAsks.map(({ replyMs }) => replyMs),
        'bare warm CLI',
        bareWarmSamples,
      ),
      { label: 'hotkey → quick ask has the keyboard', unit: 'ms', samples: quickAsks.map(({ openMs }) => openMs) },
      { label: 'Enter → reply painted, after 20,000 messages', unit: 'ms', samples: longChatSamples },
      ...streamingRows,
      { label: 'opening a chat of 20,000 messages', unit: 'ms', samples: [openMs] },
      {
        label: '`bori ask`, whole, pet running',
        unit: 'ms',
        samples: askSamples,
        baseline: { label: 'a spawn per message', samples: spawnSamples },
      },
      {
        label: '`bori ask`, whole, pet off, with a 1.5 s MCP server',
        unit: 'ms',
        samples: coldAskSamples,
        baseline: { label: 'a spawn per message', samples: serverSpawnSamples },
      },
    ]
  } finally {
    await sandbox.close()
  }
}
