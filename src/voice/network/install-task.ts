import { join } from 'node:path'
import type { InstallProgress } from '../../protocol/voice-providers.ts'
import { type DownloadOptions, downloadFile, type RemoteFile } from './download.ts'

export function sumSizes(files: readonly { size: number }[]): number {
  return files.reduce((total, { size }) => total + size, 0)
}

/** The abort signal and cumulative progress of one install, across all of its files. */
export class InstallTask {
  totalBytes = 0
  #completedBytes = 0
  #currentBytes = 0
  readonly #onProgress?: (progress: InstallProgress) => void
  readonly signal?: AbortSignal

  constructor(onProgress?: (progress: InstallProgress) => void, signal?: AbortSignal) {
    this.#onProgress = onProgress
    this.signal = signal
  }

  /** Returns `options` with this task's signal and progress callbacks. */
  getDownloadOptions(options: DownloadOptions): DownloadOptions {
    return {
      ...options,
      signal: this.signal,
      onDelay: () => this.reportProgress('waiting'),
      onProgress: (receivedBytes) => {
        this.#currentBytes = receivedBytes
        this.reportProgress('downloading')
      },
    }
  }

  async download(files: readonly RemoteFile[], directory: string, options: DownloadOptions): Promise<void> {
    for (const file of files) {
      await downloadFile(file, join(directory, file.name), this.getDownloadOptions(options))
      this.#completedBytes += file.size
      this.#currentBytes = 0
    }
  }

  reportProgress(phase: InstallProgress['phase']): void {
    this.#onProgress?.({ phase, receivedBytes: this.#completedBytes + this.#currentBytes, totalBytes: this.totalBytes })
  }
}
