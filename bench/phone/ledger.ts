import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { scanInbox } from '../../src/phone/inbox/scan.ts'
import { getLedgerDirectory } from '../../src/phone/ledger/ledger-directory.ts'
import { PhoneStore } from '../../src/phone/store.ts'
import type { ScanResult } from '../../src/protocol/phone.ts'
import { type BenchmarkRow, measureMs } from '../report.ts'

const OWN_NUMBER = '+821000001234'
const TRANSCRIPT = Array.from({ length: 6 }, (_, index) => ({
  kind: 'heard',
  at: index * 4000,
  text: '수신거부를 원하시면 1번을 눌러 주세요.',
}))

/** Writes `callCount` calls to the targets of `scan`. It does not flush each file, as the ledger would. */
export function writeLedger(home: string, scan: ScanResult, callCount: number): void {
  mkdirSync(getLedgerDirectory(home), { recursive: true })
  for (let index = 0; index < callCount; index++) {
    const { number, code, sender, advertiser, text, fingerprints } = scan.targets[index % scan.targets.length]!
    const time = new Date(Date.now() - index * 60_000).toISOString()
    const record = {
      ...{ version: 2, number, code, senders: [sender], advertiser, line: 'sip', time, ownNumber: OWN_NUMBER },
      ...{ outcome: index % 3 ? 'unsubscribed' : 'failed', cause: 'confirmed', detail: '', keys: '1' },
      ...{ transcript: TRANSCRIPT, ads: [{ sender, advertiser, text, fingerprints, receivedAt: null }] },
    }
    writeFileSync(join(getLedgerDirectory(home), `${time.replace(/[-:.]/g, '')}-0.json`), JSON.stringify(record))
  }
}

/** Measures the host's `PhoneStore` in this process: opening the Ads page, before and after adding a paste. */
export async function measureLedger(home: string, scan: ScanResult, callCount: number): Promise<BenchmarkRow[]> {
  await new PhoneStore(home, () => OWN_NUMBER).addScan(scan)
  writeLedger(home, scan, callCount)
  const paste = await scanInbox({ text: '(광고)다라몰 무료거부 080-000-0101' }, Date.now())
  const store = new PhoneStore(home, () => OWN_NUMBER)
  const loadOverview = async () => JSON.stringify(await store.getOverview(60))
  const firstMs = await measureMs(loadOverview)
  await store.addScan(paste)
  const laterMs = await measureMs(loadOverview)
  const label = `ledger of ${callCount.toLocaleString('en')} calls`
  return [
    { label: `${label}: first overview`, unit: 'ms', samples: [firstMs] },
    { label: `${label}: later overview`, unit: 'ms', samples: [laterMs] },
  ]
}
