import { open, readFile, stat } from 'node:fs/promises'
import { decodeText } from '../../platform/text-encoding.ts'
import type { CheckResult } from '../../protocol/doctor.ts'
import type { ScanRequest } from '../../protocol/phone.ts'
import type { AdAggregator } from './aggregator.ts'
import { createScanError } from './errors.ts'

const HEADER_BYTES = 4096

export interface InboxFile {
  path: string
  size: number
  /** The first `HEADER_BYTES` bytes. */
  header: Buffer
}

/** One source of text messages. Every scan loads every provider, so each imports its parser lazily. */
export interface InboxProvider {
  /** Defined if the provider can read a file. */
  format?: {
    matches(file: InboxFile): boolean
    read(file: InboxFile, aggregator: AdAggregator, now: number): Promise<void>
  }
}

/** An inbox that Bori reads directly from the device, without a user-supplied file. */
export interface DeviceInboxProvider extends InboxProvider {
  device: {
    /** The inbox name in error messages. */
    name: string
    /** Whether the Ads page lists this inbox. */
    isAvailable(): boolean
    /** Returns the inbox's row of `bori doctor`. Undefined if the device's line reports it. */
    runCheck?(): Promise<CheckResult>
    /** Resolves to the path or the name of what was read. Rejects with a UserError. */
    read(aggregator: AdAggregator, request: ScanRequest): Promise<string | null>
  }
}

/** Throws a UserError if `path` is not a regular file, is empty or is an archive. */
export async function inspectFile(path: string): Promise<InboxFile> {
  const stats = await stat(path)
  if (!stats.isFile()) throw createScanError('wrong_file', { path })
  await using file = await open(path)
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0)
  if (bytesRead === 0) throw createScanError('empty', { path })
  const inspected = { path, size: stats.size, header: buffer.subarray(0, bytesRead) }
  if (hasSignature(inspected, 'PK\x03\x04') || hasSignature(inspected, '\x1f\x8b'))
    throw createScanError('archive', { path })
  return inspected
}

/** Whether the file starts with the Latin-1 bytes of `signature`. */
export function hasSignature({ header }: InboxFile, signature: string): boolean {
  return header.toString('latin1', 0, signature.length) === signature
}

/** Returns the encoding that the byte order mark names, or UTF-8. */
export function getBomEncoding(file: InboxFile): string {
  return hasSignature(file, '\xff\xfe') ? 'utf-16le' : hasSignature(file, '\xfe\xff') ? 'utf-16be' : 'utf-8'
}

export const decodeHeader = (file: InboxFile): string => new TextDecoder(getBomEncoding(file)).decode(file.header)

/** Throws a UserError if `file` is binary, or invalid in its encoding. */
export async function readTextFile(file: InboxFile): Promise<string> {
  const decoded = decodeText(await readFile(file.path))
  if (decoded && !decoded.text.includes('\0')) return decoded.text
  throw createScanError(decodeHeader(file).includes('\0') ? 'wrong_file' : 'encoding', { path: file.path })
}
