import { encodeG711, G711_SAMPLE_RATE, type G711Codec } from './g711.ts'

export const RTP_FRAME_MS = 20
export const RTP_FRAME_SAMPLES = (G711_SAMPLE_RATE * RTP_FRAME_MS) / 1000
const TONE_FRAMES = 7
const GAP_FRAMES = 5
const END_COPIES = 3
const VOLUME_DBM0 = 10

/** The payload sent in one frame interval. */
export type OutgoingFrame =
  | { kind: 'silence' }
  | { kind: 'audio'; payload: Buffer }
  /**
   * `frameIndex` counts frames from the start of the event; all packets of an event have the first frame's timestamp.
   */
  | { kind: 'event'; payload: Buffer; frameIndex: number }

const INTER_KEY_SILENCE: OutgoingFrame[] = Array.from({ length: GAP_FRAMES }, () => ({ kind: 'silence' }))

/**
 * Encodes `key` as RFC 4733 events. The end packet is sent three times, so that packet loss does not drop or prolong
 * the key.
 */
export function createDtmfEventFrames(key: string): OutgoingFrame[] {
  const events = Array.from({ length: TONE_FRAMES + END_COPIES - 1 }, (_, frameIndex): OutgoingFrame => {
    const payload = Buffer.from([
      '0123456789*#'.indexOf(key),
      VOLUME_DBM0 | (frameIndex >= TONE_FRAMES - 1 ? 0x80 : 0),
      0,
      0,
    ])
    payload.writeUInt16BE(Math.min(frameIndex + 1, TONE_FRAMES) * RTP_FRAME_SAMPLES, 2)
    return { kind: 'event', payload, frameIndex }
  })
  return [...events, ...INTER_KEY_SILENCE]
}

/** Encodes `key` as in-band DTMF tones, for a remote side that does not support telephone events. */
export function createDtmfToneFrames(key: string, codec: G711Codec): OutgoingFrame[] {
  const keyIndex = '123456789*0#'.indexOf(key)
  const rowHz = [697, 770, 852, 941][Math.floor(keyIndex / 3)] ?? 0
  const columnHz = [1209, 1336, 1477][keyIndex % 3] ?? 0
  const tones = Array.from({ length: TONE_FRAMES }, (_, frame): OutgoingFrame => {
    const samples = Float32Array.from({ length: RTP_FRAME_SAMPLES }, (_, index) => {
      const angle = (2 * Math.PI * (frame * RTP_FRAME_SAMPLES + index)) / G711_SAMPLE_RATE
      return 0.22 * Math.sin(rowHz * angle) + 0.28 * Math.sin(columnHz * angle)
    })
    return { kind: 'audio', payload: encodeG711(codec, samples) }
  })
  return [...tones, ...INTER_KEY_SILENCE]
}
