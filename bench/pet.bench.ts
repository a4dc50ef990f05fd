import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { createSpriteSheet, writePack } from '../tests/pet/packs.ts'
import { createPetDriver } from '../tests/pet/pet-driver.ts'
import { measureCpuUsage } from './cpu.ts'
import { type BenchmarkRow, measureMs } from './report.ts'

// Whole cycles of each animation, about a minute in total. This averages in Chromium's once-a-minute tasks and the
// garbage collections after launch and after a menu closes, which a 10 s sample would include entirely or not at all.
const AWAKE_MS = 5 * 11_625
const ASLEEP_MS = 8 * 8000

async function measureCpu(
  sandbox: Sandbox,
  state: string,
  durationMs: number,
  maxPercent: number,
): Promise<BenchmarkRow> {
  const { cpuPercent, profile } = await measureCpuUsage(sandbox, () => sleep(durationMs))
  const label = `CPU ${state} for ${Math.round(durationMs / 1000)} s, all but claude, software rendering (${profile})`
  return {
    label,
    unit: '% of a core',
    samples: [cpuPercent],
    budget: `≤ ${maxPercent}%`,
    meetsBudget: cpuPercent <= maxPercent,
  }
}

async function measurePackListing(sandbox: Sandbox, count: number): Promise<BenchmarkRow> {
  const files = { 'pet.json': '{}', 'spritesheet.png': await createSpriteSheet() }
  for (let index = 0; index < count; index++)
    writePack(join(sandbox.env.HOME!, '.codex', 'pets', `pet-${index}`), files)
  const samples = []
  for (let run = 0; run < 3; run++) samples.push(await measureMs(() => runBori(sandbox, ['pets'])))
  return { label: `\`bori pets\` with ${count} Codex packs`, unit: 'ms', samples }
}

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    sandbox.writeSettings({ pet: { pinned: true } })
    const desktop = await startDesktop(sandbox)
    const petDriver = await createPetDriver(desktop)
    const movePointerAway = () => desktop.display.xdotool('mousemove', 5, 5)
    await sleep(5000)
    const rows = [await measureCpu(sandbox, 'idling awake', AWAKE_MS, 0.6)]

    await petDriver.selectMenuItem('Stay in place')
    await petDriver.selectMenuItem('Go for a walk')
    await movePointerAway()
    await petDriver.waitForAnimation('walk')
    await sleep(2000)
    rows.push(await measureCpu(sandbox, 'walking', 8000, 3))

    await petDriver.selectMenuItem('Take a nap')
    await movePointerAway()
    await petDriver.waitForAnimation('sleep')
    await sleep(3000)
    rows.push(await measureCpu(sandbox, 'asleep', ASLEEP_MS, 0.15))
    return [...rows, await measurePackListing(sandbox, 1), await measurePackListing(sandbox, 200)]
  } finally {
    await sandbox.close()
  }
}
