import { setTimeout as sleep } from 'node:timers/promises'
import { createAgentFixture } from '../tests/agents/kit/fixture.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { getPssMegabytes, listClaudeProcesses, listSandboxProcesses, waitUntil } from '../tests/kit/processes.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import {
  addSession,
  createBridgeRequester,
  createHookRequester,
  type RaiseRequest,
  startCodexDaemon,
} from './agents/stand-ins.ts'
import { measureCpuUsage } from './cpu.ts'
import { type BenchmarkRow, collectSamples, getP95 } from './report.ts'
import { createPaintScript } from './sessions/paint.ts'

const SESSIONS_PER_AGENT = 10
const SETTLE_MS = 15_000
/** Whole cycles of the idle animation. */
const IDLE_MS = 3 * 11_625

const isHost = ({ command }: { command: string }) => command.includes('host.js')

async function measureIdle(sandbox: Sandbox) {
  await sleep(SETTLE_MS)
  const cpu = await measureCpuUsage(sandbox, () => sleep(IDLE_MS))
  const claudePids = listClaudeProcesses(sandbox).map(({ pid }) => pid)
  const processes = listSandboxProcesses(sandbox).filter(({ pid }) => !claudePids.includes(pid))
  return { ...cpu, megabytes: getPssMegabytes(processes), hostMegabytes: getPssMegabytes(processes.filter(isHost)) }
}

async function measureBaseline() {
  const sandbox = await createSandbox()
  await (await startDesktop(sandbox)).getPage('bubbles')
  return measureIdle(sandbox).finally(() => sandbox.close())
}

export default async function (): Promise<BenchmarkRow[]> {
  const baseline = await measureBaseline()
  const { sandbox, runJson } = await createAgentFixture('codex', 'gemini', 'opencode', 'copilot')
  await using resources = new AsyncDisposableStack()
  resources.defer(() => sandbox.close())
  await runBori(sandbox, ['connect'])
  const codex = await startCodexDaemon(sandbox)
  const threadIds = await collectSamples(SESSIONS_PER_AGENT, () => codex.addThread())
  const addSessions = (isWorking: boolean, count: number) =>
    (['claude', 'gemini', 'opencode', 'copilot'] as const).map(
      (agent) => Array.from({ length: count }, () => addSession(sandbox, agent, isWorking))[0]!,
    )
  const [claude, , opencode, copilot] = addSessions(false, SESSIONS_PER_AGENT)
  const bubbles = await (await startDesktop(sandbox)).getPage('bubbles')
  const countSessions = async (status: string) =>
    (await runJson('sessions')).filter((session: any) => session.live && session.status === status).length
  await waitUntil('50 idle sessions', async () => (await countSessions('done')) === 50)

  const idle = await measureIdle(sandbox)
  const compare = (label: string, unit: string, key: 'cpuPercent' | 'megabytes' | 'hostMegabytes'): BenchmarkRow => ({
    label,
    unit,
    samples: [idle[key]],
    baseline: { label: 'no other agent and no session', samples: [baseline[key]] },
  })
  const cpuRow = compare(`CPU with 50 idle sessions of five agents (${idle.profile})`, '% of a core', 'cpuPercent')
  const rows: BenchmarkRow[] = [
    { ...cpuRow, budget: '≤ 0.6%', meetsBudget: idle.cpuPercent <= 0.6 },
    compare('memory (PSS), the same', 'MB', 'megabytes'),
    compare('the host’s part of that', 'MB', 'hostMegabytes'),
  ]

  const requesters: Record<string, RaiseRequest> = {
    'Claude Code, the hook’s start included': createHookRequester(sandbox, claude!),
    Codex: codex.createRequester(threadIds[0]!),
    opencode: await createBridgeRequester(sandbox, 'opencode', opencode!.id),
    'Copilot CLI': await createBridgeRequester(sandbox, 'copilot', copilot!.id),
  }
  for (const [name, raiseRequest] of Object.entries(requesters)) {
    const samples = await collectSamples(25, async (index) => {
      const command = `make target-${rows.length}-${index}-only`
      const painted = bubbles.evaluate<number>(createPaintScript(command))
      await sleep(50)
      const { sentAt, withdraw } = await raiseRequest(command)
      const elapsedMs = (await painted) - sentAt
      await withdraw()
      await sleep(300)
      return elapsedMs
    })
    const label = `request → bubble painted, 50 sessions: ${name}`
    rows.push({ label, unit: 'ms', samples, budget: 'p95 ≤ 40 ms', meetsBudget: getP95(samples) <= 40 })
  }

  addSessions(true, SESSIONS_PER_AGENT)
  for (const threadId of threadIds) await codex.startTurn(threadId, 'hang')
  await waitUntil('50 working sessions', async () => (await countSessions('working')) >= 50)
  const { cpuPercent, profile } = await measureIdle(sandbox)
  return [
    ...rows,
    { label: `CPU with 50 sessions that wait for a model (${profile})`, unit: '% of a core', samples: [cpuPercent] },
  ]
}
