import { setTimeout as sleep } from 'node:timers/promises'
import type { sessionsService } from '../src/protocol/sessions.ts'
import { findTranscript } from '../src/session/agents/claude/transcripts/files.ts'
import { withTranscript } from '../src/session/agents/claude/transcripts/reader.ts'
import { runBori, startHost } from '../tests/kit/bori.ts'
import { waitUntil } from '../tests/kit/processes.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { openTerminal } from '../tests/sessions/terminal.ts'
import { type BenchmarkRow, collectSamples, getP95, measureMs } from './report.ts'

const SAMPLE_COUNT = 20
const POLL_INTERVAL_MS = 5
const TURN_PAUSE_MS = 700

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    const directory = sandbox.createTrustedProject('shop')
    await runBori(sandbox, ['connect'])
    const sessions = (await startHost(sandbox)).page.getService<typeof sessionsService>('sessions')
    const terminal = await openTerminal(sandbox, directory)
    const waitUntilIdle = async (text: string) => {
      await waitUntil('the reply', async () => {
        const [card] = (await sessions.call('list')).sessions
        return card?.status === 'done' && card.messaging === 'ready' && card.reply === `echo: ${text}`
      })
      await sleep(TURN_PAUSE_MS)
    }
    await terminal.send('warm up')
    await waitUntilIdle('warm up')
    const { path } = findTranscript(sandbox.paths.claudeConfig, terminal.id)!

    /** Returns the time from `submit` until the transcript has `text` as a prompt. */
    const measureSubmission = async (text: string, submit: () => unknown) => {
      const offset = withTranscript(path, (reader) => reader.getEndOffset())
      const isRecorded = () =>
        withTranscript(path, (reader) =>
          reader.readForward(offset).some((line) => line.kind === 'prompt' && line.text === text),
        )
      const elapsedMs = await measureMs(async () => {
        void submit()
        while (!isRecorded()) await sleep(POLL_INTERVAL_MS)
      })
      await waitUntilIdle(text)
      return elapsedMs
    }
    const pairs = await collectSamples(SAMPLE_COUNT, async (index) => {
      const [text, typedText] = [`sent ${index}`, `typed ${index}`]
      const key = { host: null, agent: 'claude', id: terminal.id }
      const sent = await measureSubmission(text, () => sessions.call('sendMessage', { ...key, text }))
      await terminal.type(typedText)
      return { sent, typed: await measureSubmission(typedText, terminal.pressEnter) }
    })
    const samples = pairs.map(({ sent }) => sent)
    return [
      {
        label: "reply sent → in the terminal session's transcript",
        unit: 'ms',
        samples,
        baseline: { label: 'Enter in the terminal', samples: pairs.map(({ typed }) => typed) },
        budget: 'p95 ≤ 300 ms',
        meetsBudget: getP95(samples) <= 300,
      },
    ]
  } finally {
    await sandbox.close()
  }
}
