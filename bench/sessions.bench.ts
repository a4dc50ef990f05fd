import { execFile } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { getPackagePath } from '../src/platform/paths.ts'
import { listTranscripts, type TranscriptFile } from '../src/session/agents/claude/transcripts/files.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { waitUntil } from '../tests/kit/processes.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { getHookCommand, isHookListenerReady, runHookCommand, sendHook } from '../tests/sessions/hook-command.ts'
import { createLineFactory, toJsonl, writeSession } from '../tests/sessions/lines.ts'
import { type BenchmarkRow, collectSamples, getMedian, getP95, measureMs } from './report.ts'
import { writeTranscripts } from './sessions/corpus.ts'
import { createPaintScript } from './sessions/paint.ts'

const execFileAsync = promisify(execFile)

async function withSandbox(measure: (sandbox: Sandbox) => Promise<BenchmarkRow[]>) {
  const sandbox = await createSandbox()
  return measure(sandbox).finally(() => sandbox.close())
}

async function runFirstList(sandbox: Sandbox, mode: 'list' | 'parse', expected: number) {
  const args = [getPackagePath('bench', 'sessions', 'first-list.ts'), mode, sandbox.paths.claudeConfig]
  const result = JSON.parse(
    (await execFileAsync(process.execPath, args, { env: sandbox.env, cwd: getPackagePath() })).stdout,
  )
  if (result.sessions !== expected) throw new Error(`Listed ${result.sessions} sessions of ${expected}.`)
  return result as { milliseconds: number; megabytes: number }
}

async function measureManyTranscripts(sandbox: Sandbox): Promise<BenchmarkRow[]> {
  const measureCommand = () => collectSamples(5, () => measureMs(() => runBori(sandbox, ['sessions', '--json'])))
  const baselineSamples = await measureCommand()
  writeTranscripts(sandbox.paths.claudeConfig, 500, 400_000)
  const samples = await collectSamples(5, async () => (await runFirstList(sandbox, 'list', 500)).milliseconds)
  const parseSamples = await collectSamples(3, async () => (await runFirstList(sandbox, 'parse', 500)).milliseconds)
  return [
    {
      label: 'first list of 500 recent sessions, 200 MB',
      unit: 'ms',
      samples,
      baseline: { label: 'parsing every line', samples: parseSamples },
      budget: '≥ 20× faster',
      meetsBudget: getMedian(samples) * 20 <= getMedian(parseSamples),
    },
    {
      label: '`bori sessions`, the same 500, pet off',
      unit: 'ms',
      samples: await measureCommand(),
      baseline: { label: 'no sessions', samples: baselineSamples },
    },
  ]
}

async function measureLargeTranscript(sandbox: Sandbox): Promise<BenchmarkRow[]> {
  writeTranscripts(sandbox.paths.claudeConfig, 1, 90_000_000)
  const [{ path, sessionId }] = listTranscripts(sandbox.paths.claudeConfig) as [TranscriptFile]
  const line = createLineFactory(sessionId)
  appendFileSync(path, toJsonl(line.toolResult('t2', '한'.repeat(3_400_000)), line.title('Fix it'), line.reply('ok')))
  const samples = await collectSamples(3, async () => (await runFirstList(sandbox, 'list', 1)).megabytes)
  return [
    {
      label: 'memory added by a 100 MB transcript that ends on a 10 MB line',
      unit: 'MB',
      samples,
      budget: '≤ 30 MB',
      meetsBudget: getP95(samples) <= 30,
    },
  ]
}

async function measureHookProcess(sandbox: Sandbox, pet: 'on' | 'off'): Promise<BenchmarkRow> {
  const command = getHookCommand(sandbox.paths.claudeConfig, 'PostToolUse')
  const payload = { hook_event_name: 'PostToolUse', session_id: 's0', tool_name: 'Read', tool_use_id: 'read' }
  const pairs = await collectSamples(25, async () => ({
    hook: await measureMs(() => runHookCommand(sandbox, command, payload)),
    node: await measureMs(() => execFileAsync(process.execPath, ['-e', ''], { env: sandbox.env })),
  }))
  const [samples, node] = [pairs.map(({ hook }) => hook), pairs.map((pair) => pair.node)]
  const baseline = { label: 'an empty Node script', samples: node }
  const meetsBudget = getMedian(samples) <= 0.35 * getMedian(node)
  return { label: `one hook's process, pet ${pet}`, unit: 'ms', samples, baseline, budget: '≤ 0.35×', meetsBudget }
}

async function measureWithHost(sandbox: Sandbox): Promise<BenchmarkRow[]> {
  await runBori(sandbox, ['connect'])
  const hostOffRow = await measureHookProcess(sandbox, 'off')
  const desktop = await startDesktop(sandbox)
  const bubbles = await desktop.getPage('bubbles')
  await waitUntil('the listener', () => isHookListenerReady(sandbox))
  const pids = Array.from({ length: 50 }, (_, index) => {
    const line = createLineFactory(`s${index}`)
    const pid = desktop.display.start('sleep', ['600']).pid!
    const lines = [line.title(`Task ${index}`), line.prompt('go'), line.blob(100_000)]
    writeSession(sandbox.paths.claudeConfig, `s${index}`, lines, { pid, status: 'busy' })
    return pid
  })
  await bubbles.getByRole('button', { name: '42 more' }).waitFor()
  await sleep(2_000)
  const hostOnRow = await measureHookProcess(sandbox, 'on')

  const samples = await collectSamples(25, async (index) => {
    const turn = { session_id: `s${index}`, prompt_id: 'p' }
    const command = `make target-${index}-only`
    const painted = bubbles.evaluate<number>(createPaintScript(command))
    await sleep(50)
    const start = Date.now()
    const hookResult = sendHook(
      sandbox,
      'PermissionRequest',
      { ...turn, tool_name: 'Bash', tool_input: { command } },
      pids[index],
    )
    const elapsedMs = (await painted) - start
    await sendHook(sandbox, 'Interrupt', turn, pids[index])
    await hookResult
    await sleep(200)
    return elapsedMs
  })

  writeTranscripts(sandbox.paths.claudeConfig, 450, 10_000)
  const panel = await desktop.openPanel()
  const showPage = (name: string) =>
    panel.getByRole('navigation').getByRole('button', { name, exact: true }).dispatchEvent('click')
  const pageSamples = await collectSamples(5, async () => {
    await showPage('Settings')
    await sleep(300)
    return measureMs(() => showPage('Sessions').then(() => panel.locator('button.session').nth(39).waitFor()))
  })
  const label = "a terminal's permission request → bubble painted, 50 sessions live, the hook's start included"
  return [
    hostOffRow,
    hostOnRow,
    { label, unit: 'ms', samples, budget: 'p95 ≤ 40 ms', meetsBudget: getP95(samples) <= 40 },
    { label: 'opening the Sessions page, 500 sessions', unit: 'ms', samples: pageSamples },
  ]
}

export default async function (): Promise<BenchmarkRow[]> {
  return [
    ...(await withSandbox(measureWithHost)),
    ...(await withSandbox(measureManyTranscripts)),
    ...(await withSandbox(measureLargeTranscript)),
  ]
}
