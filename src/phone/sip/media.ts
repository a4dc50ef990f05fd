import { randomBytes, randomInt } from 'node:crypto'
import { createSocket, type Socket } from 'node:dgram'
import { once } from 'node:events'
import { isIPv6 } from 'node:net'
import { RtpHeader, RtpPacket, SrtpSession } from 'werift-rtp'
import { createKeyNotSentError, isDtmfKey } from '../dialling.ts'
import type { AudioListener } from '../line.ts'
import {
  createDtmfEventFrames,
  createDtmfToneFrames,
  type OutgoingFrame,
  RTP_FRAME_MS,
  RTP_FRAME_SAMPLES,
} from './dtmf.ts'
import { decodeG711, encodeG711, G711_SAMPLE_RATE } from './g711.ts'
import { JitterBuffer } from './jitter-buffer.ts'
import {
  OPPOSITE_DIRECTION,
  parseSdp,
  type SdpAudioStream,
  SRTP_KEY_BYTES,
  SUPPORTED_FORMATS,
  serializeSdp,
} from './sdp.ts'
import { SendBuffer } from './send-buffer.ts'
import type { SipTransport } from './transport.ts'

const AES_CM_128_HMAC_SHA1_80 = 1
/**
 * 200 ms of G.711 plus headers (RFC 3551, 4.2). Loss concealment would repeat a larger packet for every gap after it.
 */
const MAX_PACKET_BYTES = 1700
const SILENCE_PAYLOADS = {
  PCMU: Buffer.alloc(RTP_FRAME_SAMPLES, encodeG711('PCMU', new Float32Array(1))),
  PCMA: Buffer.alloc(RTP_FRAME_SAMPLES, encodeG711('PCMA', new Float32Array(1))),
}

/** RTP uses even ports, and some gateways round an odd one down. */
async function bindEvenPort(address: string, remainingAttempts = 32): Promise<Socket> {
  const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4').bind(0, address)
  await once(socket, 'listening')
  if (socket.address().port % 2 === 0 || remainingAttempts === 1) return socket
  socket.close()
  return bindEvenPort(address, remainingAttempts - 1)
}

/** The RTP session of a call: receives G.711, and sends silence, DTMF and the audio passed to `sendAudio`. */
export class MediaSession implements Disposable {
  readonly #jitterBuffer = new JitterBuffer()
  readonly #sendBuffer = new SendBuffer()
  readonly #sessionId = randomInt(2 ** 31)
  readonly #ssrc = randomInt(2 ** 31)
  readonly #pendingKeys: { frames: OutgoingFrame[]; resolve(): void; reject(error: Error): void }[] = []
  #sequence = randomInt(2 ** 15)
  #timestamp = randomInt(2 ** 30)
  #sdpVersion = 0
  #lastSdp = ''
  #remoteStream: SdpAudioStream | undefined
  #srtp: SrtpSession | undefined
  #frameTimer: NodeJS.Timeout | undefined
  #isClosed = false

  static async open(transport: SipTransport, isEncrypted: boolean, onAudio: AudioListener): Promise<MediaSession> {
    const socket = await bindEvenPort(transport.localAddress)
    return new MediaSession(
      socket,
      transport.remoteAddress,
      isEncrypted ? randomBytes(SRTP_KEY_BYTES) : undefined,
      onAudio,
    )
  }
  readonly #socket: Socket
  readonly #key: Buffer | undefined
  readonly #onAudio: AudioListener

  private constructor(socket: Socket, serverAddress: string, key: Buffer | undefined, onAudio: AudioListener) {
    this.#socket = socket
    this.#key = key
    this.#onAudio = onAudio
    // A send error is treated as packet loss.
    socket.on('error', () => {})
    socket.on('message', (packet, { address }) => {
      // Packets from other addresses are dropped, since they could contain a forged confirmation.
      if (address === this.#remoteStream?.address || address === serverAddress) this.#handlePacket(packet)
    })
  }

  get isConnected(): boolean {
    return this.#remoteStream !== undefined && !this.#isClosed
  }

  /**
   * Returns the local SDP: an offer of all supported formats, or the answer to the last offer passed to
   * `applyRemoteSdp`.
   */
  createSdp(role: 'offer' | 'answer'): string {
    const offer = role === 'answer' ? this.#remoteStream : undefined
    const stream: SdpAudioStream = {
      ...this.#socket.address(),
      ...(offer ? { codecs: offer.codecs.slice(0, 1), eventPayloadType: offer.eventPayloadType } : SUPPORTED_FORMATS),
      direction: OPPOSITE_DIRECTION[offer?.direction ?? 'sendrecv'],
      crypto: this.#key && { tag: offer?.crypto?.tag ?? 1, key: this.#key },
      rejectedMediaLines: this.#remoteStream?.rejectedMediaLines,
    }
    // In a session refresh, an unchanged version indicates an unchanged description (RFC 4028, 7.4).
    if (serializeSdp(stream, this.#sessionId, this.#sdpVersion) !== this.#lastSdp) {
      this.#lastSdp = serializeSdp(stream, this.#sessionId, ++this.#sdpVersion)
    }
    return this.#lastSdp
  }

  /**
   * Applies the remote SDP. Returns false if it is unusable, or if it has no SRTP key although encryption is enabled.
   */
  applyRemoteSdp(sdp: string): boolean {
    const remote = parseSdp(sdp)
    if (!remote || this.#isClosed || (this.#key && !remote.crypto)) return false
    const remoteKey = remote.crypto?.key
    if (this.#key && remoteKey && !this.#remoteStream?.crypto?.key.equals(remoteKey)) {
      const keys = {
        localMasterKey: this.#key.subarray(0, 16),
        localMasterSalt: this.#key.subarray(16),
        remoteMasterKey: remoteKey.subarray(0, 16),
        remoteMasterSalt: remoteKey.subarray(16),
      }
      this.#srtp = new SrtpSession({ keys, profile: AES_CM_128_HMAC_SHA1_80 })
    }
    this.#remoteStream = remote
    // Sending immediately creates the NAT mapping for inbound packets.
    if (!this.#frameTimer) this.#processFrame(performance.now())
    return true
  }

  press(key: string): Promise<void> {
    return new Promise((resolve, reject) => {
      const [first] = this.#remoteStream?.codecs ?? []
      if (!first || this.#isClosed || !isDtmfKey(key)) throw createKeyNotSentError()
      const frames =
        this.#remoteStream?.eventPayloadType === undefined
          ? createDtmfToneFrames(key, first.codec)
          : createDtmfEventFrames(key)
      this.#pendingKeys.push({ frames, resolve, reject })
    })
  }

  /** Queues `samples` at `G711_SAMPLE_RATE`. */
  sendAudio(samples: Float32Array): void {
    this.#sendBuffer.push(samples)
  }

  [Symbol.dispose](): void {
    if (this.#isClosed) return
    this.#isClosed = true
    clearTimeout(this.#frameTimer)
    this.#socket.close()
    this.#emitAudio(this.#jitterBuffer.drain(Number.POSITIVE_INFINITY))
    // The remote side may hang up as soon as it detects a key, so the current key counts as sent.
    const [currentKey, ...queuedKeys] = this.#pendingKeys.splice(0)
    currentKey?.resolve()
    for (const { reject } of queuedKeys) reject(createKeyNotSentError())
  }

  #processFrame(dueMs: number): void {
    const now = performance.now()
    // After a stall, the schedule restarts from `now`: a burst would merge two keys.
    const nextDueMs = Math.max(dueMs, now - RTP_FRAME_MS) + RTP_FRAME_MS
    this.#frameTimer = setTimeout(() => this.#processFrame(nextDueMs), nextDueMs - now)
    const [pendingKey] = this.#pendingKeys
    const voiceFrame = this.#takeVoiceFrame()
    this.#sendFrame(pendingKey?.frames.shift() ?? voiceFrame)
    if (pendingKey?.frames.length === 0) this.#pendingKeys.shift()?.resolve()
    this.#emitAudio(this.#jitterBuffer.drain(now))
  }

  #takeVoiceFrame(): OutgoingFrame {
    const samples = this.#sendBuffer.takeFrame()
    const [format] = this.#remoteStream?.codecs ?? []
    return samples && format ? { kind: 'audio', payload: encodeG711(format.codec, samples) } : { kind: 'silence' }
  }

  #sendFrame(frame: OutgoingFrame): void {
    this.#timestamp += RTP_FRAME_SAMPLES
    const remote = this.#remoteStream
    const [format] = remote?.codecs ?? []
    // The unspecified address is the legacy signal for hold.
    if (!remote || !format || ['0.0.0.0', '::'].includes(remote.address)) return
    this.#sequence = (this.#sequence + 1) & 0xffff
    const header = new RtpHeader({
      ssrc: this.#ssrc,
      sequenceNumber: this.#sequence,
      payloadType: (frame.kind === 'event' ? remote.eventPayloadType : undefined) ?? format.type,
      marker: frame.kind === 'event' && frame.frameIndex === 0,
      timestamp: this.#timestamp - (frame.kind === 'event' ? frame.frameIndex * RTP_FRAME_SAMPLES : 0),
    })
    const payload = frame.kind === 'silence' ? SILENCE_PAYLOADS[format.codec] : frame.payload
    const packet = this.#srtp?.encrypt(payload, header) ?? new RtpPacket(header, payload).serialize()
    this.#socket.send(packet, remote.port, remote.address)
  }

  #handlePacket(bytes: Buffer): void {
    const packet = this.#parsePacket(bytes)
    // Audio may arrive before the SDP answer (RFC 3264, 5.1). Encrypted audio is dropped until the answer provides the
    // key.
    if (!packet || (this.#key && !this.#srtp)) return
    const { payloadType, ssrc, sequenceNumber } = packet.header
    const codec = [...(this.#remoteStream?.codecs ?? []), ...SUPPORTED_FORMATS.codecs].find(
      ({ type }) => type === payloadType,
    )?.codec
    const samples = codec ? decodeG711(codec, packet.payload) : new Float32Array(0)
    this.#emitAudio(this.#jitterBuffer.push({ ssrc, sequence: sequenceNumber, samples }, performance.now()))
  }

  #parsePacket(bytes: Buffer): RtpPacket | undefined {
    const [first = 0, second = 0] = bytes
    const isRtcp = second >= 192 && second <= 223
    if (first >> 6 !== 2 || isRtcp || bytes.length > MAX_PACKET_BYTES) return undefined
    try {
      return RtpPacket.deSerialize(this.#srtp?.decrypt(bytes) ?? bytes)
    } catch {
      return undefined
    }
  }

  #emitAudio(frames: Float32Array[]): void {
    for (const samples of frames) this.#onAudio(samples, G711_SAMPLE_RATE)
  }
}
