import { createConnectorStore } from '../src/host/features/connectors/store.ts'
import type { connectorsService } from '../src/protocol/connectors.ts'
import { startHttpMcpServer } from '../tests/connectors/notes.ts'
import { startHost } from '../tests/kit/bori.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { type BenchmarkRow, measureMs } from './report.ts'

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    const httpServer = await startHttpMcpServer('')
    sandbox.onClose(httpServer.close)
    const connectors = (await startHost(sandbox)).page.getService<typeof connectorsService>('connectors')
    const rows: BenchmarkRow[] = []
    for (const count of [1, 20]) {
      const samples: number[] = []
      for (let run = 0; run < 4; run++) {
        const newConnectors = Array.from({ length: count }, (_, index) => ({
          name: `s${count}-${run}-${index}`,
          server: { url: httpServer.url },
        }))
        createConnectorStore(sandbox.paths).write({ connectors: newConnectors })
        samples.push(await measureMs(() => connectors.call('test', {})))
      }
      rows.push({
        label: `test ${count} HTTP connector${count > 1 ? 's' : ''}, while the chat’s process is refreshed`,
        unit: 'ms',
        samples,
      })
    }
    return rows
  } finally {
    await sandbox.close()
  }
}
