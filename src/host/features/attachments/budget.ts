import type { AttachmentKind, AttachmentReduction } from '../../../protocol/attachments.ts'
import type { FileInspection } from './inspect.ts'

/** The API limits a request to 32 MB, including the earlier turns. */
const MAX_BASE64_BYTES = 16 * 1024 * 1024
const MAX_TEXT_LENGTH = 300_000

export interface AttachmentPayload {
  kind: AttachmentKind
  /** Characters of text, or bytes of base64. */
  payloadSize: number
  /** The reduction that applies even if the file is within the message's budget. */
  reduction?: Exclude<AttachmentReduction, 'pathOnly' | 'overBudget'>
}

export function getPayload(inspection: FileInspection): AttachmentPayload {
  const { kind } = inspection
  const getBase64Size = (bytes: Buffer): number => Math.ceil(bytes.length / 3) * 4
  if (kind === 'image')
    return { kind, payloadSize: getBase64Size(inspection.encoded.bytes), reduction: inspection.reduction }
  if (kind === 'pdf') return { kind, payloadSize: getBase64Size(inspection.bytes) }
  return { kind, payloadSize: kind === 'text' ? inspection.text.length : 0 }
}

/** Returns the reduction for each of one message's `payloads`. The budget is allocated in order. */
export function getReductions(payloads: AttachmentPayload[]): (AttachmentReduction | undefined)[] {
  const remaining = { base64: MAX_BASE64_BYTES, text: MAX_TEXT_LENGTH }
  return payloads.map(({ kind, payloadSize, reduction }) => {
    if (kind === 'file') return 'pathOnly'
    const budget = kind === 'text' ? 'text' : 'base64'
    if (payloadSize > remaining[budget]) return 'overBudget'
    remaining[budget] -= payloadSize
    return reduction
  })
}
