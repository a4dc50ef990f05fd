import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import x11 from 'x11'
import { spawnChild, stopChild } from '../src/platform/child-process.ts'
import type { Size } from '../src/protocol/shell.ts'
import { runBori, spawnBori } from '../tests/kit/bori.ts'
import { createAppDirectory, fetchTestRuntime, startDesktop } from '../tests/kit/desktop.ts'
import { startDisplay } from '../tests/kit/display.ts'
import { getPssMegabytes, listSandboxProcesses } from '../tests/kit/processes.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { type BenchmarkRow, getMedian, measureMs } from './report.ts'

const LAUNCH_COUNT = 7
const SETTLE_MS = 6000

/**
 * Writes an NW.js app with one transparent window that contains a colored square. It opens in the corner of the screen.
 */
function writeEmptyApp(sandbox: Sandbox, { width, height }: Size): string {
  const directory = sandbox.createDirectory('empty-app')
  const flags = '--disable-background-networking --disable-component-update --disable-sync --no-first-run'
  const window = { width, height, frame: false, transparent: true, always_on_top: true }
  writeFileSync(
    join(directory, 'package.json'),
    JSON.stringify({ name: 'empty', main: 'index.html', window, 'chromium-args': flags }),
  )
  writeFileSync(join(directory, 'index.html'), '<div style="position:fixed;inset:20%;background:#c00"></div>')
  return directory
}

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    sandbox.writeSettings({ pet: { pinned: true } })
    const display = await startDisplay(sandbox)
    const probe = await startDesktop(sandbox, { display })
    const bounds = await probe.getWindowBounds('pet')
    await runBori(sandbox, ['quit'])
    await probe.bori.finished

    const { client, screen }: any = await promisify(x11.createClient)({ display: display.name })
    sandbox.onClose(() => client.terminate())
    const readPixel = async ([x, y]: number[]) =>
      (await promisify(client.GetImage).call(client, 2, screen[0].root, x, y, 1, 1, 0xffffff)).data.toString('hex')
    const [petPoint, emptyAppPoint] = [
      [bounds.x + bounds.width / 2, bounds.y + bounds.height * 0.6].map(Math.round),
      [60, 60],
    ]
    await sleep(500)
    const backgroundPixel = await readPixel(petPoint)
    const waitForVisibility = async (point: number[], isExpectedVisible = true) => {
      for (
        const deadline = Date.now() + 20_000;
        ((await readPixel(point)) !== backgroundPixel) !== isExpectedVisible;
        await sleep(4)
      ) {
        if (Date.now() > deadline) throw new Error('Timed out waiting for the window to appear or disappear.')
      }
    }

    const runtime = await fetchTestRuntime()
    const spawnApp = (app: string, profile: string, flags: string[]) =>
      spawnChild(
        runtime,
        [
          `--user-data-dir=${join(sandbox.paths.home, profile)}`,
          ...flags,
          ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
          app,
        ],
        { env: { ...sandbox.env, DISPLAY: display.name }, stdio: 'ignore' },
      )
    const [emptyAppDirectory, appDirectory] = [writeEmptyApp(sandbox, bounds), createAppDirectory(sandbox)]
    const measurePss = () =>
      getPssMegabytes(listSandboxProcesses(sandbox).filter(({ command }) => !/^\S*claude/.test(command)))
    const launch = { bori: [] as number[], app: [] as number[], empty: [] as number[] }
    const pss = { bori: 0, chat: 0, app: 0, empty: 0 }
    for (let round = 0; round <= LAUNCH_COUNT; round++) {
      const isLastRound = round === LAUNCH_COUNT
      const empty = spawnApp(emptyAppDirectory, 'empty', ['--enable-transparent-visuals', '--disable-gpu'])
      launch.empty.push(await measureMs(() => waitForVisibility(emptyAppPoint)))
      await sleep(isLastRound ? SETTLE_MS : 300)
      pss.empty = measurePss()
      await Promise.all([stopChild(empty), waitForVisibility(emptyAppPoint, false), sleep(500)])

      const bori = spawnBori(sandbox, ['start'], { env: { DISPLAY: display.name, BORI_NW: runtime } })
      launch.bori.push(await measureMs(() => waitForVisibility(petPoint)))
      await sleep(isLastRound ? SETTLE_MS : 1000)
      if (isLastRound) {
        pss.bori = measurePss()
        if (process.argv.includes('--detail'))
          for (const processInfo of listSandboxProcesses(sandbox))
            console.error(getPssMegabytes([processInfo]).toFixed(0), processInfo.command.slice(0, 110))
        await runBori(sandbox, ['start'])
        await runBori(sandbox, ['ask', 'hello'])
        await sleep(SETTLE_MS)
        pss.chat = measurePss()
      }
      await runBori(sandbox, ['quit'])
      await Promise.all([bori.finished, waitForVisibility(petPoint, false), sleep(500)])

      const app = spawnApp(appDirectory, 'app', [])
      launch.app.push(await measureMs(() => waitForVisibility(petPoint)))
      await sleep(isLastRound ? SETTLE_MS : 1000)
      pss.app = measurePss()
      await Promise.all([once(app, 'exit'), runBori(sandbox, ['quit'])])
      await Promise.all([waitForVisibility(petPoint, false), sleep(500)])
    }
    const version: number[] = []
    const node: number[] = []
    for (let round = 0; round < 15; round++) {
      version.push(await measureMs(() => runBori(sandbox, ['--version'])))
      node.push(await measureMs(() => once(spawn(process.execPath, ['-e', ''], { env: sandbox.env }), 'close')))
    }

    // The first round is excluded, since it creates the empty app's profile.
    const empty = launch.empty.slice(1)
    const window = 'an empty NW.js window'
    const createMemoryRow = (label: string, megabytes: number): BenchmarkRow => ({
      label,
      unit: 'MB',
      samples: [megabytes],
      baseline: { label: window, samples: [pss.empty] },
      budget: '≤ 1.2×',
      meetsBudget: megabytes <= 1.2 * pss.empty,
    })
    const createLaunchRow = (label: string, [, ...samples]: number[]): BenchmarkRow => ({
      label,
      unit: 'ms',
      samples,
      baseline: { label: window, samples: empty },
      budget: '≤ 1.3×',
      meetsBudget: getMedian(samples) <= 1.3 * getMedian(empty),
    })
    return [
      createLaunchRow('`bori start` → pet visible', launch.bori),
      createLaunchRow('the same, opened as an app', launch.app),
      createMemoryRow('memory (PSS) without `claude`', pss.bori),
      createMemoryRow('the same, with the chat open', pss.chat),
      createMemoryRow('the same, opened as an app, chat closed', pss.app),
      {
        label: '`bori --version`',
        unit: 'ms',
        samples: version,
        baseline: { label: 'an empty Node script', samples: node },
      },
    ]
  } finally {
    await sandbox.close()
  }
}
