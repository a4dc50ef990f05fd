import type { OptOutTarget, ScanRequest, ScanResult, ScanView, TargetStatus } from '../../../protocol/phone.ts'

export interface ScanServiceDependencies {
  /** The host scans in a child process, to keep its event loop responsive. A CLI command scans in process. */
  runScan(request: ScanRequest, now: number): Promise<ScanResult>
  /** Undefined in a CLI command, since only the host writes. */
  addScan?(scan: ScanResult): Promise<void>
  trackTargets(targets: OptOutTarget[]): Promise<(OptOutTarget & TargetStatus)[]>
}

/**
 * Runs scans for the Ads page, the `scan_ads` tool and `bori ads scan`. Imports no schema, which would slow the
 * command's startup.
 */
export class ScanService {
  readonly #dependencies: ScanServiceDependencies

  constructor(dependencies: ScanServiceDependencies) {
    this.#dependencies = dependencies
  }

  /** `fileName` replaces the source's path, for an upload in a temporary file. */
  async scan(request: ScanRequest, fileName?: string): Promise<ScanResult> {
    const result = await this.#dependencies.runScan(request, Date.now())
    const scan = { ...result, source: { ...result.source, path: fileName ?? result.source.path } }
    await this.#dependencies.addScan?.(scan)
    return scan
  }

  /** Scans, and adds to each target its status in the ledger. */
  async scanWithStatuses(request: ScanRequest): Promise<ScanView> {
    const scan = await this.scan(request)
    return { ...scan, targets: await this.#dependencies.trackTargets(scan.targets) }
  }
}
