import { randomBytes } from 'node:crypto'
import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { dragFilesOver } from '../tests/attachments/drop.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { type BenchmarkRow, collectSamples, measureMs } from './report.ts'

const RUN_COUNT = 4

/** Returns blurred noise, whose compression ratio is close to a photograph's. */
const createNoiseImage = (width: number, height: number) =>
  sharp(randomBytes(400 * 300 * 3), { raw: { width: 400, height: 300, channels: 3 } }).resize(width, height)

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox(() => 'seen')
  try {
    sandbox.writeSettings({ language: 'en' })
    const inputs = {
      'a 2 KB text': 'Bori 보리\n'.repeat(170),
      'an 800 × 600 PNG': await createNoiseImage(800, 600).png().toBuffer(),
      'a 12-megapixel JPEG': await createNoiseImage(4000, 3000).jpeg({ quality: 92 }).toBuffer(),
      'a 20 MB archive': Buffer.concat([Buffer.from([0]), randomBytes(20 * 2 ** 20 - 1)]),
    }
    const desktop = await startDesktop(sandbox)
    const panel = await desktop.openPanel()
    const chip = panel.locator('bori-attachments li[aria-busy=false]')
    const measureAsk = (...args: string[]) => measureMs(() => runBori(sandbox, ['ask', 'look', ...args]))
    await measureAsk()
    const baseline = { label: 'with no file', samples: await collectSamples(RUN_COUNT, () => measureAsk()) }
    const rows: BenchmarkRow[] = []
    for (const [name, content] of Object.entries(inputs)) {
      const path = join(sandbox.root, 'file')
      writeFileSync(path, content)
      const dropSamples = await collectSamples(RUN_COUNT, async () => {
        const releaseDrag = await dragFilesOver(panel, [path])
        const ready = panel.waitForFunction(
          (list: any) => list.shadowRoot.querySelector('li[aria-busy=false]'),
          await panel.locator('bori-attachments').elementHandle(),
        )
        const elapsedMs = await measureMs(() => Promise.all([releaseDrag(), ready]))
        await chip.getByRole('button').click()
        await chip.waitFor({ state: 'detached' })
        return elapsedMs
      })
      rows.push({ label: `drop → chip ready, ${name}`, unit: 'ms', samples: dropSamples })
      rows.push({
        label: `\`bori ask --attach\`, ${name}`,
        unit: 'ms',
        samples: await collectSamples(RUN_COUNT, () => measureAsk('--attach', path)),
        baseline,
      })
      await runBori(sandbox, ['ask', '--new', 'hello'])
    }
    truncateSync(join(sandbox.root, 'file'), 2 ** 33)
    const rejectionSamples = await collectSamples(RUN_COUNT, () => measureAsk('--attach', join(sandbox.root, 'file')))
    return [...rows, { label: '`bori ask --attach`, refusing 8 GB', unit: 'ms', samples: rejectionSamples, baseline }]
  } finally {
    await sandbox.close()
  }
}
