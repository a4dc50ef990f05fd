import { isIPv6 } from 'node:net'
import { parse, parsePayloads } from 'sdp-transform'
import type { G711Codec } from './g711.ts'

const SRTP_CRYPTO_SUITE = 'AES_CM_128_HMAC_SHA1_80'
/** An SRTP master key of 16 bytes, then its salt. */
export const SRTP_KEY_BYTES = 30

export interface MediaFormats {
  /** Payload types in order of preference. */
  codecs: { type: number; codec: G711Codec }[]
  /** The payload type of RFC 4733 telephone events, if they are supported. */
  eventPayloadType?: number
}

/** One side's audio stream. */
export interface SdpAudioStream extends MediaFormats {
  address: string
  port: number
  direction: 'sendrecv' | 'sendonly' | 'recvonly' | 'inactive'
  crypto?: { tag: number; key: Buffer }
  /** The `m=` lines that reject the session's other streams, whose order must be preserved (RFC 3264, 6). */
  rejectedMediaLines?: { before: string[]; after: string[] }
}

export const SUPPORTED_FORMATS: MediaFormats = {
  codecs: [
    { type: 0, codec: 'PCMU' },
    { type: 8, codec: 'PCMA' },
  ],
  eventPayloadType: 101,
}

export const OPPOSITE_DIRECTION = {
  sendrecv: 'sendrecv',
  sendonly: 'recvonly',
  recvonly: 'sendonly',
  inactive: 'inactive',
} as const

export function serializeSdp(stream: SdpAudioStream, session: number, version: number): string {
  const { codecs, eventPayloadType, crypto, rejectedMediaLines } = stream
  const address = `IN ${isIPv6(stream.address) ? 'IP6' : 'IP4'} ${stream.address}`
  const types = [...codecs.map(({ type }) => type), ...(eventPayloadType === undefined ? [] : [eventPayloadType])]
  return [
    'v=0',
    `o=- ${session} ${version} ${address}`,
    's=Bori',
    `c=${address}`,
    't=0 0',
    ...(rejectedMediaLines?.before ?? []),
    `m=audio ${stream.port} ${crypto ? 'RTP/SAVP' : 'RTP/AVP'} ${types.join(' ')}`,
    ...codecs.map(({ type, codec }) => `a=rtpmap:${type} ${codec}/8000`),
    ...(eventPayloadType === undefined
      ? []
      : [`a=rtpmap:${eventPayloadType} telephone-event/8000`, `a=fmtp:${eventPayloadType} 0-15`]),
    ...(crypto ? [`a=crypto:${crypto.tag} ${SRTP_CRYPTO_SUITE} inline:${crypto.key.toString('base64')}`] : []),
    'a=ptime:20',
    `a=${stream.direction}`,
    ...(rejectedMediaLines?.after ?? []),
    '',
  ].join('\r\n')
}

/** Returns the audio stream of `body`, or undefined if it has none with G.711. */
export function parseSdp(body: string): SdpAudioStream | undefined {
  const session = parse(body)
  const audio = session.media.find(({ type, port }) => type === 'audio' && port > 0 && port <= 65_535)
  const address = (audio?.connection ?? session.connection)?.ip
  if (!audio || !address) return undefined
  const formats = parsePayloads(String(audio.payloads ?? ''))
    .filter((type) => Number.isInteger(type) && type >= 0 && type < 128)
    .map((type) => {
      const mapped = audio.rtp.find(({ payload }) => payload === type)
      const staticCodec = SUPPORTED_FORMATS.codecs.find((format) => format.type === type)?.codec
      return { type, name: mapped ? `${mapped.codec}/${mapped.rate}`.toUpperCase() : `${staticCodec}/8000` }
    })
  const codecs = formats.flatMap(({ type, name }) =>
    SUPPORTED_FORMATS.codecs.filter(({ codec }) => name === `${codec}/8000`).map(({ codec }) => ({ type, codec })),
  )
  if (codecs.length === 0) return undefined
  const offered = audio.crypto?.find(({ suite }) => suite === SRTP_CRYPTO_SUITE)
  const key = Buffer.from(/^inline:([^|]+)/.exec(String(offered?.config))?.[1] ?? '', 'base64')
  const rejectedLines = session.media.map(({ type, protocol, payloads }) => `m=${type} 0 ${protocol} ${payloads}`)
  const audioIndex = session.media.indexOf(audio)
  return {
    address: String(address),
    port: audio.port,
    codecs,
    eventPayloadType: formats.find(({ name }) => name === 'TELEPHONE-EVENT/8000')?.type,
    direction: audio.direction ?? session.direction ?? 'sendrecv',
    crypto: offered && key.length === SRTP_KEY_BYTES ? { tag: Number(offered.id), key } : undefined,
    rejectedMediaLines: { before: rejectedLines.slice(0, audioIndex), after: rejectedLines.slice(audioIndex + 1) },
  }
}
