import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { scanInbox } from '../src/phone/inbox/scan.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { createBackupXml, createSmsXml, writeMessagesDatabase } from '../tests/phone/inbox-fixtures.ts'
import { decodeThenMatch, generateInbox } from './phone/inbox.ts'
import { measureLedger } from './phone/ledger.ts'
import { type BenchmarkRow, collectTimingsMs, getMedian, measureMs } from './report.ts'

const MESSAGE_COUNT = 88_161

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    const databasePath = writeMessagesDatabase(
      join(sandbox.createDirectory('home/Library/Messages'), 'chat.db'),
      generateInbox(MESSAGE_COUNT),
    )
    const largeDatabasePath = writeMessagesDatabase(join(sandbox.root, 'large.db'), generateInbox(MESSAGE_COUNT * 10))
    const xml = join(sandbox.root, 'sms.xml')
    writeFileSync(xml, createBackupXml([...generateInbox(MESSAGE_COUNT)].map(createSmsXml)))
    const scanFile = (file: string) => scanInbox({ file }, Date.now())
    const runCommand = async (args: string[], input?: string) => {
      const { code, stderr } = await runBori(sandbox, args, { input })
      if (code !== 0) throw new Error(stderr)
    }

    const [scanResult, baselineResult] = [await scanFile(databasePath), decodeThenMatch(databasePath)]
    if (JSON.stringify(scanResult.targets) !== JSON.stringify(baselineResult.targets))
      throw new Error('The scan and the baseline returned different targets.')
    const scanSamples = await collectTimingsMs(5, () => scanFile(databasePath))
    const baselineSamples = await collectTimingsMs(3, () => decodeThenMatch(databasePath))
    const largeScanSamples = await collectTimingsMs(2, () => scanFile(largeDatabasePath))
    const rows: BenchmarkRow[] = [
      {
        label: 'scan of 88,161 messages in chat.db',
        unit: 'ms',
        samples: scanSamples,
        baseline: { label: 'decoding every row, then matching', samples: baselineSamples },
        budget: '≥ 10× faster',
        meetsBudget: getMedian(scanSamples) * 10 <= getMedian(baselineSamples),
      },
      {
        label: 'scan of 881,610 messages',
        unit: 'ms',
        samples: largeScanSamples,
        baseline: { label: 'a tenth of them', samples: scanSamples },
        budget: 'linear (≤ 12×)',
        meetsBudget: getMedian(largeScanSamples) <= getMedian(scanSamples) * 12,
      },
      {
        label: '`bori ads scan`, chat.db of 88,161',
        unit: 'ms',
        samples: await collectTimingsMs(3, () => runCommand(['ads', 'scan', '--json'])),
      },
      {
        label: '`bori ads scan`, Android XML of 88,161',
        unit: 'ms',
        samples: await collectTimingsMs(3, () => runCommand(['ads', 'scan', xml, '--json'])),
      },
      {
        label: '`bori ads scan`, one pasted ad',
        unit: 'ms',
        samples: await collectTimingsMs(5, () =>
          runCommand(['ads', 'scan', '-'], '(광고)다라몰 무료거부 080-000-0101'),
        ),
      },
      {
        label: '`bori unsubscribe`, a practice call as text',
        unit: 'ms',
        samples: await collectTimingsMs(5, () =>
          runCommand(['unsubscribe', '0800000101', '--line', 'practice', '--text', '--yes']),
        ),
      },
    ]

    for (const callCount of [2000, 20_000])
      rows.push(...(await measureLedger(sandbox.createDirectory(`ledger-${callCount}`), scanResult, callCount)))

    sandbox.writeSettings({ lines: { use: 'off' } })
    const desktop = await startDesktop(sandbox)
    const [panel, bubbles] = [await desktop.openPanel('Ads'), await desktop.getPage('bubbles')]
    const listMs = await measureMs(async () => {
      await panel.getByRole('button', { name: 'Scan Messages' }).click()
      await panel.locator('bori-ads li').first().waitFor()
    })
    const consentMs = await measureMs(async () => {
      await panel.locator('bori-ads button.primary', { hasText: 'Stop the ads' }).click()
      await bubbles.locator('input[type=checkbox]').first().waitFor()
    })
    const requestCount = sandbox.model.turns.length
    return [
      ...rows,
      { label: 'Ads page: click → 88,161 messages scanned and listed', unit: 'ms', samples: [listMs] },
      {
        label: `Ads page: click → consent bubble of ${scanResult.targets.length} rows`,
        unit: 'ms',
        samples: [consentMs],
      },
      {
        label: 'model requests made by all these scans',
        unit: 'requests',
        samples: [requestCount],
        budget: '0 tokens',
        meetsBudget: requestCount === 0,
      },
    ]
  } finally {
    await sandbox.close()
  }
}
