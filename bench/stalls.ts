import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { readTextIfPresent } from '../src/platform/files.ts'
import { waitUntil } from '../tests/kit/processes.ts'
import type { Sandbox } from '../tests/kit/sandbox.ts'
import type { BenchmarkRow } from './report.ts'

const MAX_STALL_MS = 50

/** The longest iteration of the host's event loop. `wallMs` includes the time for which other processes had the CPU. */
export interface Stall {
  wallMs: number
  cpuMs: number
}

/** Pass `env` to `startHost` or `startDesktop`; `measureStall` then returns the host's longest stall during `action`. */
export function createStallProbe(sandbox: Sandbox) {
  const stallPath = join(sandbox.root, 'stall.json')
  async function takeStall(): Promise<Stall> {
    rmSync(stallPath, { force: true })
    process.kill(getHostPid(sandbox), 'SIGUSR2')
    return JSON.parse(await waitUntil('the stall probe', () => readTextIfPresent(stallPath)))
  }
  return {
    env: { NODE_OPTIONS: `--require "${join(import.meta.dirname, 'stall-probe.cjs')}"`, STALL_PATH: stallPath },
    async measureStall(action: () => unknown): Promise<Stall> {
      await takeStall()
      await action()
      return takeStall()
    },
  }
}

export const getHostPid = (sandbox: Sandbox): number =>
  JSON.parse(readFileSync(join(sandbox.paths.run, 'host.json'), 'utf8')).pid

/** The budget applies to the longest of `stalls`, in wall time. */
export function createStallRow(situation: string, stalls: Stall[]): BenchmarkRow {
  const samples = stalls.map(({ wallMs }) => wallMs)
  const cpuMs = Math.max(...stalls.map((stall) => stall.cpuMs))
  return {
    label: `the host's longest stall: ${situation} (at most ${Math.round(cpuMs)} ms of CPU)`,
    unit: 'ms',
    samples,
    budget: `≤ ${MAX_STALL_MS} ms`,
    meetsBudget: Math.max(...samples) <= MAX_STALL_MS,
  }
}
