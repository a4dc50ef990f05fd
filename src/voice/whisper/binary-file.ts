import { closeSync, openSync, readSync } from 'node:fs'

/** Reads byte ranges, so a multi-gigabyte model is never fully loaded into memory. */
export class BinaryFile implements Disposable {
  readonly #descriptor: number

  constructor(path: string) {
    this.#descriptor = openSync(path, 'r')
  }

  readBytes(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length)
    if (readSync(this.#descriptor, bytes, 0, length, position) < length) throw new Error('unexpected end of file')
    return bytes.buffer
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor)
  }
}
